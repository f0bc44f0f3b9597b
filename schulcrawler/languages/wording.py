"""Sentences, numbers and dates in each language.

A language is a folder of TOML files in languages/, one for each topic. Several files may add to one table.
"""

import re
import tomllib
from collections.abc import Iterable
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any, Self

_FOLDER = Path(__file__).parent
DEFAULT_LANGUAGE = "en"  # of the terminal, logs and report.json
_FOUND = {path.parent.name for path in _FOLDER.glob("*/formats.toml")}
LANGUAGES = (DEFAULT_LANGUAGE, *sorted(_FOUND - {DEFAULT_LANGUAGE}))


class Message(str):
    """An English sentence that keeps its code and fields, so that any language can word it.

    The code is a key of the table `message`. A field is a text or another message.
    """

    __slots__ = ("code", "fields")
    code: str
    fields: dict[str, str]

    def __new__(cls, code: str, /, **fields: object) -> Self:
        texts = {name: value if isinstance(value, str) else str(value) for name, value in fields.items()}
        message = super().__new__(cls, english().fill(code, texts))
        message.code, message.fields = str(code), texts
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, str]]:
        return (self.code,), self.fields

    @staticmethod
    def of(text: str) -> "Message":
        """Return a message as it is, and any other text as a message that needs no translation."""
        return text if isinstance(text, Message) else Message("text", text=text)

    @property
    def codes(self) -> set[str]:
        """Its own code, and those of the messages inside it."""
        return {self.code}.union(*(part.codes for part in self.fields.values() if isinstance(part, Message)))

    def as_stored(self) -> dict[str, Any]:
        """Return the code and the fields as plain data."""
        fields = self.fields.items()
        return {"code": self.code} | {
            name: part.as_stored() if isinstance(part, Message) else str(part) for name, part in fields
        }

    @staticmethod
    def from_stored(stored: dict[str, Any]) -> "Message":
        """Undo `as_stored`."""
        fields = {name: Message.from_stored(part) if isinstance(part, dict) else part for name, part in stored.items()}
        return Message(fields.pop("code"), **fields)


def _tables_of(language: str) -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = {}
    for topic in sorted((_FOLDER / language).glob("*.toml")):
        for name, entries in tomllib.loads(topic.read_text(encoding="utf-8")).items():
            table = tables.setdefault(name, {})
            if repeated := table.keys() & entries.keys():
                raise ValueError(f"{language}/{topic.name} repeats {name}.{min(repeated)}")
            table.update(entries)
    return tables


class Wording:
    """The texts of one language."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.tables = _tables_of(language)
        self._formats = self.tables["formats"]

    def __call__(self, key: str, n: int | None = None, **fields: object) -> str:
        """Return the text under "table.name". A pair of texts is the singular and the plural for `n`."""
        table, _, name = key.partition(".")
        entry = self.tables[table][name]
        text: str = entry if isinstance(entry, str) else entry[n != 1]
        return text if n is None and not fields else text.format(n=self.number(n or 0), **fields)

    def message(self, text: str) -> str:
        """Word a `Message` in this language. Any other text comes back as it is."""
        return self.fill(text.code, text.fields) if isinstance(text, Message) else text

    def sentence(self, text: str) -> str:
        """Like `message`, with a capital letter and a full stop."""
        worded = self.message(text)
        return f"{worded[:1].upper()}{worded[1:].removesuffix('.')}."

    def fill(self, code: str, fields: dict[str, str]) -> str:
        """Return the message with this code and these fields."""
        pattern: str = self.tables["message"][code]
        return pattern.format(**{name: self._field(name, text) for name, text in fields.items()})

    def _field(self, name: str, text: str) -> str:
        if isinstance(text, Message):
            return self.message(text)
        if name == "why":
            return str(self.tables["why"].get(text.partition(",")[0], text))
        # A skip with no detail of its own is described by its reason's name.
        return str(self.tables["reason"].get(text, text)) if name == "text" else text

    def location(self, written: str) -> str:
        """Translate the words that readers put before a page number or a sheet's name."""
        if not (words := self.tables["location"]):
            return written
        return re.sub(rf"(?:^|(?<=, ))(?:{'|'.join(words)})(?=$|,| \d)", lambda word: str(words[word[0]]), written)

    def joined(self, parts: Iterable[str]) -> str:
        """Return "a, b and c"."""
        *first, last = parts
        return self("tasks.and", first=", ".join(first), last=last) if first else last

    def number(self, number: int) -> str:
        """Return a number with this language's separator of thousands."""
        return f"{number:,}".replace(",", self._formats["thousands"])

    def date(self, when: str | date, style: str = "date") -> str:
        """Return a timestamp in this machine's time zone, or a day, in the style "date", "moment" or "short"."""
        moment = datetime.fromisoformat(when).astimezone() if isinstance(when, str) else when
        return str(self._formats[style].format(moment, month=self._formats["months"][moment.month - 1])).strip()


wording = cache(Wording)


def english() -> Wording:
    """Return the wording of the terminal, logs and report.json."""
    return wording(DEFAULT_LANGUAGE)
