"""The queries behind a search. They cover all that is stored, whichever audit saw it."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from schulcrawler.finders.full_names.finder import MAX_WORDS_APART
from schulcrawler.finders.full_names.name import NamePattern
from schulcrawler.finders.passages import Passage
from schulcrawler.model import Hit
from schulcrawler.store import last_report
from schulcrawler.store.hits import LAST_SEEN, decode_hit
from schulcrawler.store.results import Results
from schulcrawler.store.texts import unpacked

_NOT_PLAIN = "*[^ -$&-~äöüß]*"  # holds a percent sign, or anything but printable ASCII and German's small letters
_SPELLED = "replace(replace(replace(replace(lower(value), 'ß', 'ss'), 'ä', 'a{0}'), 'ö', 'o{0}'), 'ü', 'u{0}')"
# A value with its umlauts in both spellings. Folding each in Python would take most of the time of a search.
_BOTH_SPELLINGS = (
    "iif(length(value) = length(CAST(value AS BLOB)), lower(value),"
    f" {_SPELLED.format('e')} || ' ' || {_SPELLED.format('')})"
)


class StoredHit(NamedTuple):
    """A hit with its page."""

    kind: str
    value: str
    url: str
    last_seen: str | None  # set if the latest audit did not read the page
    copy_of: str | None
    hit: Hit


class StoredText(NamedTuple):
    """The text of a page."""

    url: str
    last_seen: str | None
    passages: list[Passage]


class StoredSite:
    """A site's label, the state of its latest audit, and its stored values and texts."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.label: str = db.execute("SELECT coalesce(max(label), '') FROM site").fetchone()[0]
        latest = db.execute("SELECT id, started_at, status, region FROM audits ORDER BY id DESC").fetchone()
        self._audit: int = latest[0] if latest else 0
        self.audited_at: str = latest[1] if latest else ""
        self.status: str | None = latest[2] if latest else None
        self.region: str | None = latest[3] if latest else None

    def hits(self, pieces: Collection[str], matches: Callable[[str, str], bool]) -> Iterator[StoredHit]:
        """The hits whose kind and value match. A plain value must also hold one of `pieces`."""
        holds_piece = " OR instr(spelled, ?)" * len(pieces)
        # Without the limit, SQLite would spell each value anew for each piece.
        spelled = f"SELECT kind, value, {_BOTH_SPELLINGS} AS spelled FROM hits GROUP BY kind, value LIMIT -1"
        values = self._db.execute(
            f"SELECT kind, value FROM ({spelled}) WHERE value GLOB ?{holds_piece}", (_NOT_PLAIN, *pieces)
        )
        for kind, value in sorted((row for row in values if matches(*row)), key=lambda row: (row[0] == "domain", row)):
            rows = self._db.execute(
                f"SELECT url, {LAST_SEEN.format('hits')}, copy_of, hit FROM hits JOIN pages ON pages.id = page"
                " WHERE kind = :kind AND value = :value ORDER BY hits.audit DESC, hits.rowid",
                {"kind": kind, "value": value, "audit": self._audit},
            )
            for url, last_seen, copy_of, hit in rows:
                yield StoredHit(kind, value, url, last_seen, copy_of, decode_hit(hit))

    def texts(self, patterns: Iterable[NamePattern], pairs: Iterable[tuple[str, str]]) -> Iterator[StoredText]:
        """The texts that may hold one of these names or pairs of words, or are not indexed yet. The newest first."""
        near = {f'NEAR("{one}" "{other}", {MAX_WORDS_APART})' for one, other in pairs}
        return self._texts(
            "texts.id IN (SELECT rowid FROM text_index(:query)"
            " UNION SELECT id FROM texts WHERE id > (SELECT indexed_to FROM text_index_state))",
            query=" OR ".join(sorted(near | {term for name in patterns for term in _terms(name)})),
        )

    def all_texts(self) -> Iterator[StoredText]:
        """Every text, the newest first. The index knows only words, and no figures."""
        return self._texts("1")

    def _texts(self, condition: str, **given: str) -> Iterator[StoredText]:
        rows = self._db.execute(
            f"SELECT url, {LAST_SEEN.format('texts')}, passages FROM texts JOIN pages ON pages.id = page"
            f" WHERE {condition} ORDER BY texts.id DESC",
            {"audit": self._audit, **given},
        )
        return (StoredText(url, last_seen, unpacked(stored)) for url, last_seen, stored in rows)

    def reported(self) -> tuple[last_report.LastReport, Results] | None:
        """Return the report of the latest audit with its results, if it has one."""
        report = last_report.load(self._db)
        return (report, Results(self._db, report.audit)) if report else None

    def has_text(self) -> bool:
        return self._db.execute("SELECT 1 FROM texts").fetchone() is not None

    def pages_without_text(self) -> int:
        """They were last read by a release that kept none."""
        statement = "SELECT (SELECT count(*) FROM pages) - (SELECT count(DISTINCT page) FROM texts)"
        return int(self._db.execute(statement).fetchone()[0])


def _terms(name: NamePattern) -> Iterator[str]:
    """FTS5 queries for a name. Folded words hold only letters, so quoting them is enough."""
    yield from (f'"{word}"' for word in name.single_words | name.local_parts)
    for anchor in name.anchors:
        if not name.cues:
            yield f'"{anchor}"'
            continue
        yield from (f'NEAR("{anchor}" "{cue}", {MAX_WORDS_APART})' for cue in name.cues)
        # Single letters are common, so an initial gets room only for particles and two more initials.
        room = len(name.surname.words) + 1
        yield from (f'NEAR("{anchor}" "{initial}", {room})' for initial in name.abbreviations)
