"""Page content as harmless text, and single lines for the terminal."""

import re
import sys

_ESCAPE_CODE = r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)"
_UNPRINTABLE = re.compile(
    rf"{_ESCAPE_CODE}|[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_BREAK = re.compile(r"[\t-\r\x85\u2028\u2029]+")


def printable(text: str) -> str:
    """One line with no escape codes, control characters or changes of writing direction."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", _BREAK.sub(" ", text))


def say(line: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(printable(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def complain(line: object) -> None:
    print(printable(f"schulcrawler: {line}"), file=sys.stderr, flush=True)
