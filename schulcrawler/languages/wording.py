"""The reports' sentences, numbers and dates in each language.

A language is a folder of TOML files in languages/, one for each topic. Several files may add to one table.
"""

import re
import tomllib
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from typing import Any

from schulcrawler.finders.kinds import all_concerns
from schulcrawler.model import Doubt, Obstacle
from schulcrawler.model.details import Detail

# These sentences are English in the code. Other languages have them under a table and a name.
_FIXED_SENTENCES = {
    **{concern.sentence: ("Concern", concern.name) for concern in all_concerns()},
    **{doubt.sentence: ("Doubt", doubt.name) for doubt in Doubt},
    **{obstacle.value: ("Obstacle", obstacle.name) for obstacle in Obstacle},
}


def _tables_of(language: str) -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = {}
    topics = files(__package__).joinpath(language).iterdir()
    for topic in sorted((file for file in topics if file.name.endswith(".toml")), key=lambda file: file.name):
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
        """The text under "table.name". A pair of texts is the singular and the plural for `n`."""
        table, _, name = key.partition(".")
        entry = self.tables[table][name]
        text: str = entry if isinstance(entry, str) else entry[n != 1]
        return text if n is None and not fields else text.format(n=self.number(n or 0), **fields)

    def sentence(self, english: str) -> str | None:
        """Translates the sentence of a concern, a doubt or an obstacle. None for any other text."""
        if english not in _FIXED_SENTENCES:
            return None
        table, name = _FIXED_SENTENCES[english]
        return str(english if self.language == "en" else self.tables[table][name])

    def detail(self, detail: str) -> str:
        """Words a `Detail` from its code and fields. Any other text comes back as it is."""
        if self.language == "en" or not isinstance(detail, Detail):
            return str(detail)
        name = detail.code.upper()
        sentence: str = self.tables["Cause"].get(name) or self.tables["Obstacle"][name]
        return sentence.format(**{field: self._field(field, text) for field, text in detail.fields.items()})

    def _field(self, name: str, text: str) -> str:
        if isinstance(text, Detail):
            return self.detail(text)
        if name == "why":
            return str(self.tables["why"].get(text.partition(",")[0], text))
        # Where a skip has no detail, its reason's name stands in.
        return str(self.tables["reason"].get(text, text)) if name == "text" else text

    def error(self, english: str) -> str:
        """What an error that stopped an audit says, in short."""
        fitting = (str(said) for part, said in self.tables.get("error", {}).items() if part in english)
        return next(fitting, "{message}").format(message=english)

    def warning(self, english: str) -> str:
        """What `extract` says about a file, as a sentence."""
        for obstacle in Obstacle:
            english = english.replace(obstacle, self.sentence(obstacle) or obstacle)
        for part, said in self.tables.get("warning", {}).items():
            english = english.replace(part, said)
        return english[:1].upper() + english[1:]

    def location(self, english: str) -> str:
        """Translates the words that readers put before a page number or a sheet's name."""
        words = self.tables.get("location")
        if not words:
            return english
        return re.sub(rf"(?:^|(?<=, ))(?:{'|'.join(words)})(?=$|,| \d)", lambda word: str(words[word[0]]), english)

    def number(self, number: int) -> str:
        return f"{number:,}".replace(",", self._formats["thousands"])

    def date(self, when: str | date, style: str = "date") -> str:
        """A timestamp in this machine's time zone, or a day, in the style "date", "moment" or "short"."""
        moment = datetime.fromisoformat(when).astimezone() if isinstance(when, str) else when
        return str(self._formats[style].format(moment, month=self._formats["months"][moment.month - 1])).strip()


wording = cache(Wording)
