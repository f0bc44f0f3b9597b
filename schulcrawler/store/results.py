"""What an audit found, read from the store."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace

from schulcrawler.finders.full_names.name import FullName
from schulcrawler.languages.wording import Message
from schulcrawler.model import GONE, Confidence, Hit, Kind, OnlyIn, Reason
from schulcrawler.store.audits import AuditQueries
from schulcrawler.store.hits import IS_UP_TO_DATE, LAST_SEEN, STANDS, WAS_JUDGED, Hits, decode_hit
from schulcrawler.store.messages import from_column
from schulcrawler.store.reported import HAS_UP_TO_DATE_HIT
from schulcrawler.store.sightings import Sightings
from schulcrawler.store.texts import unpacked
from schulcrawler.store.unread_pages import UncheckedUrl, UncheckedUrls
from schulcrawler.system.clock import from_http

_HITS = "FROM hits INDEXED BY hits_by_value JOIN pages ON pages.id = page"
_BY_PAGE = "coalesce(copy_of, url), copy_of IS NOT NULL, url, hits.rowid"  # each page, and then its copies

_LAST_SEEN = LAST_SEEN.format("hits")
_REPORTED = "LEFT JOIN reported USING (kind, value)"
_IS_TOLD = f"({IS_UP_TO_DATE} OR {WAS_JUDGED} OR earlier NOTNULL)"
# A reading of an earlier release has only the header.
_MODIFIED = ", ".join(f"json_extract(CAST(reading AS TEXT), '$.{name}')" for name in ("modified_at", "last_modified"))
_FRONT_PAGES = 4
_LISTED_URLS = 20  # of a value that was not rechecked


class HitRow(NamedTuple):
    """A hit that stands, with its page."""

    value: str
    url: str
    page: int
    hit: Hit
    last_seen: str | None  # set if this audit did not see it
    is_up_to_date: bool  # this audit saw it, or left its page for a later turn
    earlier: Confidence | None  # how certain the value was before this audit, if it was known
    first_seen: str | None  # since when reports have had the value without a break


def _with_original(stored: bytes, copy_of: str | None, only_in: OnlyIn | None) -> Hit:
    return replace(decode_hit(stored), copy_of=copy_of, only_in=only_in) if copy_of else decode_hit(stored)


class MissingValue(NamedTuple):
    """A value that was reported before, and that this audit did not see."""

    value: str
    change: Literal["fixed", "not_rechecked"]
    confidence: Confidence
    is_contact: bool
    first_seen: str | None
    last_seen: str | None
    fixed_at: str | None
    urls: list[str]


class Results(AuditQueries):
    """The hits, changes and URLs of the latest audit, once it is classified. Nothing here writes."""

    @property
    def id_key(self) -> bytes:
        return bytes(self._db.execute("SELECT id_key FROM site").fetchone()[0])

    @cached_property
    def started_at(self) -> str:
        return str(self._db.execute("SELECT started_at FROM audits WHERE id = ?", (self._audit,)).fetchone()[0])

    @property
    def sightings(self) -> Sightings:
        return Sightings(self._db, self._audit)

    def values(self, kind: Kind) -> list[str]:
        """Return the stored values of a kind."""
        return Hits(self._db, self._audit).values(kind)

    def values_without_hits(self) -> Iterator[tuple[Kind, str]]:
        """Yield the reported values that no page holds any more."""
        return self._db.execute(
            "SELECT kind, value FROM reported"
            " WHERE NOT EXISTS (SELECT 1 FROM hits WHERE hits.kind = reported.kind AND hits.value = reported.value)"
        )

    def file_dates(self) -> dict[str, tuple[str | None, str]]:
        """Return for each URL the date that it gives itself, and when it was last read."""
        rows = self._db.execute(f"SELECT url, {_MODIFIED}, read_at FROM current_pages")
        # Many pages share their dates, and so their memory.
        dates = lru_cache(1024)(lambda modified, header, read_at: (modified or from_http(header), read_at))
        return {url: dates(*columns) for url, *columns in rows}

    def visible_text(self, url: str) -> str:
        """Return what a page shows, as it was last read."""
        rows = self._db.execute("SELECT passages FROM texts WHERE page = ?", (self._page_ids.get(url),))
        return " ".join(one.text for (stored,) in rows for one in unpacked(stored) if one.place == "text")

    @cached_property
    def _page_ids(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT url, id FROM current_pages"))

    def outage(self) -> tuple[int, str | None]:
        """Return how many audits in a row have met an outage or a wall, up to this one, and when the first began."""
        count, since = self._db.execute(
            "SELECT count(*), min(started_at) FROM audits WHERE is_outage AND id > (SELECT coalesce(max(id), 0)"
            " FROM audits WHERE NOT is_outage AND (counts NOTNULL OR id = ?))",
            (self._audit,),
        ).fetchone()
        return count, since

    def gone_page_count(self) -> int:
        """Return how many of the pages that were not read no longer exist."""
        statement = "SELECT count(*) FROM visits WHERE reason = 'http_error' AND budget = 'page' AND status IN (?, ?)"
        return int(self._db.execute(statement, GONE).fetchone()[0])

    def watched(self) -> list[FullName]:
        """Return the watch list. "Check again" needs it, and so does a masked report that is written again."""
        return [FullName(*row) for row in self._db.execute("SELECT given, surname FROM watched")]

    def hits(self, kind: Kind, *, with_password: bool = False) -> Iterator[HitRow]:
        """Yield the hits of a kind, whichever audit saw them, sorted by value and page."""
        only = "AND value IN (SELECT value FROM hits WHERE has_password)" if with_password else ""
        rows = self._db.execute(
            f"SELECT value, url, page, hit, copy_of, only_in, {_LAST_SEEN}, {IS_UP_TO_DATE}, earlier, first_seen"
            f" {_HITS} {_REPORTED} WHERE kind = :kind {only} AND {STANDS} AND {_IS_TOLD} ORDER BY value, {_BY_PAGE}",
            {"kind": kind, "audit": self._audit},
        )
        for value, url, page, hit, copy_of, only_in, *rest in rows:
            yield HitRow._make((value, url, page, _with_original(hit, copy_of, only_in), *rest))

    def hits_of(self, kind: Kind, value: str, *, skip: int) -> Iterator[tuple[str, Hit, str | None]]:
        """Yield each hit of one value between its URL and its `last_seen`, in the order of `hits`."""
        rows = self._db.execute(
            f"SELECT url, hit, copy_of, only_in, {_LAST_SEEN} {_HITS} {_REPORTED} WHERE kind = :kind"
            f" AND value = :value AND {STANDS} AND {_IS_TOLD} ORDER BY {_BY_PAGE} LIMIT -1 OFFSET :skip",
            {"kind": kind, "value": value, "audit": self._audit, "skip": skip},
        )
        return ((url, _with_original(hit, of, only_in), last_seen) for url, hit, of, only_in, last_seen in rows)

    def hits_in_crowded_files(self, kind: Kind, least: int) -> Iterator[tuple[int, Hit]]:
        """Each hit of a kind after its page's number, where that has `least` values of the kind. Sorted by page.

        The hits that repeat one other page stand together.
        """
        crowded = self._db.execute(
            "SELECT page FROM hits INDEXED BY hits_by_value WHERE kind = ?"
            " GROUP BY page HAVING count(DISTINCT value) >= ?",
            (kind, least),
        )
        for (page,) in crowded:
            rows = self._db.execute(
                "SELECT hit, copy_of FROM hits INDEXED BY hits_by_page WHERE page = ? AND kind = ?"
                " ORDER BY copy_of, rowid",
                (page, kind),
            )
            yield from ((page, _with_original(hit, copy_of, None)) for hit, copy_of in rows)

    def reopened(self) -> dict[tuple[Kind, str], Literal["spread", "expired", "grown"]]:
        """Return the contacts that rules have ceased to cover with this audit."""
        # One that was accepted after the last audit has no earlier cover, and has spread only if it has more pages.
        rows = self._db.execute(
            "SELECT kind, value, cover FROM reported WHERE cover IN ('spread', 'expired') AND earlier = 'high'"
            " AND (earlier_cover = 'accepted'"
            "  OR (earlier_cover IS NULL AND (cover = 'expired' OR page_count > earlier_page_count)))"
            " OR (cover = 'grown' AND earlier_cover IS NOT 'grown')"
        )
        return {(kind, value): cover for kind, value, cover in rows}

    def outgrown_rules(self) -> set[tuple[str, str]]:
        """Return each list that has gained somebody or a column, with the rule that accepted it before."""
        return set(self._db.execute("SELECT value, rule FROM accepted_lists WHERE is_outgrown"))

    def web_page_count(self) -> int:
        """Return how many HTML pages this audit read."""
        statement = "SELECT count(*) FROM visits WHERE state = 'read' AND content_type LIKE '%html%'"
        return int(self._db.execute(statement).fetchone()[0])

    def front_pages(self, is_wanted: Callable[[str], bool]) -> tuple[str, list[str]]:
        """Return the site's host, and the visible texts of its start page and of a few pages with a wanted URL."""
        rows = self._db.execute("SELECT id, url, depth FROM current_pages WHERE budget = 'page'")
        wanted = sorted((depth, len(url), url, page) for page, url, depth in rows if not depth or is_wanted(url))
        texts = [
            passage.text
            for *_, page in wanted[:_FRONT_PAGES]
            for (stored,) in self._db.execute("SELECT passages FROM texts WHERE page = ?", (page,))
            for passage in unpacked(stored)
            if passage.place == "text" and passage.source != "document"
        ]
        return urlsplit(wanted[0][2]).hostname or "" if wanted else "", texts

    def missing(self, kind: Kind) -> Iterator[MissingValue]:
        """Yield the values of a kind that were reported before, and that this audit did not see."""
        rows = self._db.execute(
            "SELECT value, confidence, earlier, is_contact, first_seen, last_seen, fixed_at, urls FROM reported"
            f" WHERE kind = :kind AND earlier IS NOT NULL AND NOT {HAS_UP_TO_DATE_HIT} ORDER BY value",
            {"audit": self._audit, "kind": kind},
        )
        for value, confidence, earlier, is_contact, first_seen, seen_at, fixed_at, were in rows:
            places = self._db.execute(
                f"SELECT coalesce(copy_of, url), max({_LAST_SEEN}) {_HITS} WHERE kind = :kind AND value = :value"
                f" GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {_LISTED_URLS}",
                {"kind": kind, "value": value, "audit": self._audit},
            ).fetchall()
            last_seen = places[0][1] if places else seen_at
            urls = [url for url, _ in places] or sorted(msgspec.json.decode(were or "[]"))[:_LISTED_URLS]
            change: Literal["fixed", "not_rechecked"] = "not_rechecked" if confidence else "fixed"
            yield MissingValue(value, change, earlier, bool(is_contact), first_seen, last_seen, fixed_at, urls)

    def unchecked(self) -> list[UncheckedUrl]:
        """Return what may hold personal data, and could not be read."""
        return UncheckedUrls(self._db, self._audit).all()

    def pages(self) -> Iterator[tuple[str, int | None, str | None, bool, Reason | None, bool]]:
        """Each URL that was read: status, content type, whether it is an asset, why it is not whole, `unlinked`."""
        rows = self._db.execute(
            "SELECT url, status, content_type, budget, reason, unlinked FROM visits WHERE state = 'read' ORDER BY url"
        )
        for url, status, content_type, budget, reason, unlinked in rows:
            yield url, status, content_type, budget != "page", reason and Reason(reason), bool(unlinked)

    def unlinked(self) -> list[str]:
        """Return the URLs that are public though no page links to them, whether they could be read or not."""
        return [url for (url,) in self._db.execute("SELECT url FROM visits WHERE unlinked ORDER BY url")]

    def skipped(self) -> Iterator[tuple[str, Reason, Message | None, int | None]]:
        """Yield each URL that was not read, with its reason, detail and status."""
        rows = self._db.execute(
            "SELECT url, reason, detail, status FROM visits"
            " WHERE state = 'skipped' OR reason = 'render_failed' ORDER BY url"
        )
        for url, reason, detail, status in rows:
            yield url, Reason(reason), from_column(detail), status

    def earlier_audits(self, limit: int) -> list[tuple[str, str, str]]:
        """The start, status and counts, as JSON, of the latest audits that wrote a report before. Oldest first."""
        # An audit that was resumed and then killed has the counts of its partial report, and no status.
        return self._db.execute(
            "SELECT started_at, coalesce(status, 'partial'), counts FROM audits"
            " WHERE counts IS NOT NULL AND id < ? ORDER BY id DESC LIMIT ?",
            (self._audit, limit),
        ).fetchall()[::-1]

    def compared_with(self) -> str | None:
        """Return the start of the last earlier audit that wrote a report and did not fail."""
        started_at: str | None = self._db.execute(
            "SELECT max(started_at) FROM audits WHERE counts IS NOT NULL AND id < ? AND status IS NOT 'failed'",
            (self._audit,),
        ).fetchone()[0]
        return started_at
