"""Splits JavaScript or JSON into string literals, comments and the code between them. Nothing is run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from schulcrawler.model import Disguise
from schulcrawler.readers.web import marks
from schulcrawler.readers.web.disguises import escapes
from schulcrawler.readers.web.disguises.decoder import LITERAL
from schulcrawler.readers.web.shapes import COMMON_SUFFIXES

# In `Script.code`, each literal is replaced by its number between two control characters.
_LITERAL = re.compile(r"\x00(\d+)\x01")
# A missing closing quote ends a string at the end of its line, so no text is scanned twice.
_TOKEN = re.compile(
    r"""  "(?P<double>(?:[^"\\\r\n]++|\\\r\n|\\.)*+)"?
        | '(?P<single>(?:[^'\\\r\n]++|\\\r\n|\\.)*+)'?
        | `(?P<template>(?:[^`\\]++|\\.)*+)`?
        | <!--(?P<markup>[^\r\n"']{0,300}?)-->
        | /(?: \*(?P<block>.*?)(?:\*/|\Z)
             | /(?P<line>[^\r\n]*)
             | (?:(?<=[(,=:\[!&|?{};]/)|(?<=[(,=:!&|?]\ /)|(?<=return/)|(?<=return\ /))
               (?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,400}+/ )""",
    re.DOTALL | re.VERBOSE,
)
_TEMPLATE_VARIABLE = re.compile(r"\$\{\s*([\w$.]+)\s*\}")
_NAME_BACKWARDS = re.compile(r"[\s\[]*[:=(]\s*\]?([\w$]*)(.?)", re.DOTALL)
_VAGUE_KEYS = frozenset(("value", "number", "nummer", "text", "content"))
_KEY_REACH = 60

OBJECT_KEY = ":"  # the key of a literal that is itself a key


class Literal(NamedTuple):
    """A string in a script: its value, and how it was written."""

    text: str
    raw: str
    disguise: Disguise | None = None


class Script:
    """Code whose string literals can be combined and decoded in place."""

    def __init__(self, source: str) -> None:
        self.literals: list[Literal] = []
        self.comments: list[str] = []
        self.code = _TOKEN.sub(self._take_token, source.replace("\x00", " ").replace("\x01", " "))

    def add(self, literal: Literal) -> str:
        """Keep a literal, and return what stands for it in the code."""
        self.literals.append(literal)
        return f"\x00{len(self.literals) - 1}\x01"

    def forget(self, code: str) -> None:
        """Empty the literals in a piece of the code."""
        for number in _LITERAL.findall(code):
            self.literals[int(number)] = Literal("", "")

    def literals_in(self, code: str) -> list[Literal]:
        return [self.literals[int(number)] for number in _LITERAL.findall(code)]

    def source_of(self, code: str) -> str:
        """A piece of the code, with its literals as they were written."""
        return _LITERAL.sub(lambda number: self.literals[int(number[1])].raw, code)

    def keyed_literals(self) -> Iterator[tuple[str, Literal]]:
        """Each literal that is still in the code, with the key, variable or function that it stands under."""
        pieces = _LITERAL.split(self.code)
        literals = [self.literals[int(number)] for number in pieces[1::2]]
        key = ""
        in_list = False
        for index, literal in enumerate(literals):
            before = pieces[2 * index][-_KEY_REACH:].strip()
            if not (in_list and before == ","):
                key = _key(before, literals[index - 1].text if index else "")
                in_list = before.endswith("[")
            if before[-1:] in ("{", ",") and pieces[2 * index + 2].startswith(":"):
                yield OBJECT_KEY, literal
            elif key in _VAGUE_KEYS:  # {"type": "phone", "value": "…"}
                yield " ".join(near.text[:_KEY_REACH] for near in literals[max(0, index - 2) : index]), literal
            else:
                yield key, literal

    def _take_token(self, token: re.Match[str]) -> str:
        kind = token.lastgroup
        if kind is None:  # a regular expression, whose quotes open no string
            return token[0]
        if kind in ("block", "line", "markup"):
            self.comments.append(token[kind])
            return " "
        if kind == "template" and "${" in token[kind]:
            pieces = _TEMPLATE_VARIABLE.split(token[kind])
            pieces[::2] = [self._add_written(piece, f"`{piece}`") for piece in pieces[::2]]
            return "+".join(pieces)
        return self._add_written(token[kind], token[0])

    def _add_written(self, written: str, raw: str) -> str:
        if "\\" not in written:
            return self.add(Literal(written, raw))
        return self.add(Literal(escapes.undo_script(written), raw, "escapes" if escapes.hides_text(written) else None))


def _key(before: str, previous_literal: str) -> str:
    """The name in `name = `, `name: `, `name(` or `"name": `, given the code since the previous literal."""
    name = _NAME_BACKWARDS.match(before[::-1])
    if name is None:
        return "import" if before.endswith(("import", "from")) else ""
    return name[1][::-1] if name[1] or name[2] else previous_literal[:_KEY_REACH]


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
