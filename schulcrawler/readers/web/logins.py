"""Keeps a login in one piece where a page has parted it, so that its password is not taken for an address."""

import re

from schulcrawler.readers.web import marks
from schulcrawler.readers.web.disguises.decoder import LITERAL
from schulcrawler.readers.web.literals import Literal, Script
from schulcrawler.readers.web.shapes import COMMON_SUFFIXES

_AROUND_A_VARIABLE = re.compile(rf"({LITERAL})\s*+\+[^\x00;]{{1,80}}\+\s*+(?=({LITERAL}))")
_REST_OF_LOGIN = re.compile(r":[^\s@]+@")
_NO_HOST = rf"(?![^\s/:]{{0,100}}(?:\.(?:{'|'.join(COMMON_SUFFIXES)}):|:\d))"
_EDGE_IN_LOGIN = re.compile(
    rf"(://{_NO_HOST}[\w.%@-]{{0,100}}:[!$*+=~\w.-]{{0,100}}){marks.EDGE}+(?=[\w.+-]{{1,100}}@)"
)


def join_logins(script: Script) -> None:
    """Join a login that a script adds up, as in `"ftp://" + user + ":secret@host"`."""
    if not any(_REST_OF_LOGIN.match(literal.text) for literal in script.literals):
        return
    for found in _AROUND_A_VARIABLE.finditer(script.code):
        start, rest = script.literals_in(found[1] + found[2])
        if start.text.endswith("//") and _REST_OF_LOGIN.match(rest.text):
            script.literals[int(found[2][1:-1])] = Literal(start.text + rest.text, "")


def without_edges_in_logins(text: str) -> str:
    """Remove the marks inside a login. Editors and Cloudflare make a link of its "secret@host"."""
    return _EDGE_IN_LOGIN.sub(r"\1", text) if "@" in text else text
