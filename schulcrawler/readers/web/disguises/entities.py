"""Character references for plain characters, as WordPress's `antispambot` and Contao write them.

The parser undoes them. This module only finds out which addresses were written so.
"""

import html
import re
from urllib.parse import unquote

from schulcrawler.model import Place
from schulcrawler.readers.web.collector import Collector
from schulcrawler.readers.web.shapes import grow, has_address

DISGUISE = "entities"
EXAMPLES = {
    "<p>&#105;n&#x66;o&#64;ex&#97;mple&#46;org</p>": "info@example.org",
    "<p>info&commat;example&period;org</p>": "info@example.org",
    '<a href="&#109;&#97;&#105;&#108;&#116;&#111;&#58;i%6e&#102;o&#64;example.org">Mail</a>': "info@example.org",
}

_NEEDLESS_ENTITY = re.compile(
    r"&(?:#0*(?:46|6[4-9]|[78]\d|9[07-9]|1[01]\d|12[0-2])(?!\d)|#[xX]0*(?:2[eE]|[46][0-9a-fA-F]|[57][0-9aA])(?![0-9a-fA-F])"
    r"|commat;|period;)"
)
_RUN = re.compile(r"[\w&#;%@.+:-]*")
_OTHER_PLACES: tuple[Place, ...] = ("text", "hidden", "attribute", "metadata")
_ENTITY = re.compile(r"&#\d{1,7}(?!\d);?|&#[xX][0-9a-fA-F]{1,6}(?![0-9a-fA-F]);?|&\w{1,31};")


def undo(text: str) -> str:
    """Decode character references. Unlike `html.unescape`, leave the "&reg" of "?a=1&region=2" alone."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def note_spellings(found: Collector, markup: str) -> None:
    """Record which addresses the markup writes with character references."""
    done = 0
    while entity := _NEEDLESS_ENTITY.search(markup, done):
        start, done = grow(markup, entity.start(), done, _RUN)
        written = markup[start:done]
        plain = unquote(undo(written))
        if has_address(plain):
            is_target = "mailto:" in plain.lower()
            found.add_spelling(plain, "entities", written, ("link",) if is_target else _OTHER_PLACES)
