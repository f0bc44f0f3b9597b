"""The four forms that a decoder can take."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from schulcrawler.model import Disguise

# In the code that a `CodeDecoder` sees, each string literal is a number between two control characters.
LITERAL = r"\x00\d+\x01"
STRING = rf"\s*+{LITERAL}\s*+"

Spelling = tuple[str, Disguise, str]  # the plain text, its disguise, and how it was written


@dataclass(frozen=True, slots=True)
class ValueDecoder:
    """A decoder for a whole value: an attribute, a link's target or a string literal."""

    disguise: Disguise
    decode: Callable[[str, str], str | None]  # takes the value, and the name that it stands under


@dataclass(frozen=True, slots=True)
class ElementDecoder:
    """A decoder for an element, which is then replaced by the plain text."""

    disguise: Disguise
    clue: str  # only markup that holds this is searched
    selector: str
    decode: Callable[[LexborNode], str | None]


@dataclass(frozen=True, slots=True)
class CodeDecoder:
    """A decoder for an expression in a script, which is then replaced by a string literal."""

    disguise: Disguise
    clue: str  # only code that holds this is searched
    pattern: re.Pattern[str]
    decode: Callable[[str, list[str]], str | None]  # takes the matched code, and the texts of the literals in it


@dataclass(frozen=True, slots=True)
class ClickDecoder:
    """A decoder for the call that a click on a link runs, as it is written. It gives an address or a link's target."""

    disguise: Disguise
    clue: str  # only markup that holds this is searched
    pattern: re.Pattern[str]
    decode: Callable[[re.Match[str]], str]
