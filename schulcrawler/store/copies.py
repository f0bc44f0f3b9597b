"""The queries that decide, at the end of a crawl, which hits are copies and which URLs nothing links to."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

from schulcrawler.model import LEFT_OVER, Hit, Kind
from schulcrawler.store.audits import AuditQueries
from schulcrawler.store.hits import decode_hit
from schulcrawler.store.notes import Topic

_BATCH = 1000
_ON_CURRENT_PAGES = "CROSS JOIN current_pages ON current_pages.id = page"
_CUT_BUDGETS = "SELECT DISTINCT budget FROM visits WHERE role != 'probe' AND reason IN (SELECT value FROM json_each(?))"


def _field(name: str) -> str:
    return f"json_extract(CAST(reading AS TEXT), '$.{name}')"


class CopiedHit(NamedTuple):
    """A hit that names a page of which it is a copy."""

    id: int
    hit: Hit
    is_page: bool  # its URL was requested as a page, and not as a feed or a collection


class Original(NamedTuple):
    """The page that a copy names, after its redirects."""

    key: str
    url: str
    is_known: bool  # it was read whole or is gone, so what it does not hold stands only in the copy


class Twin(NamedTuple):
    """A page that this audit read, with what says that it may be another."""

    key: str
    url: str
    canonical: str | None  # a key
    article: str | None
    is_list: bool  # it shows excerpts


class Copies(AuditQueries):
    """The copies among the hits of one audit."""

    def copied_hits(self) -> Iterator[CopiedHit]:
        """Yield this audit's hits that name another page. The caller may change them meanwhile."""
        statement = (
            f"SELECT hits.rowid, hit, budget = 'page' FROM hits {_ON_CURRENT_PAGES} WHERE hits.rowid > ?"
            f" AND hits.audit = ? AND copy_kind NOTNULL ORDER BY hits.rowid LIMIT {_BATCH}"
        )
        last = 0
        while rows := self._db.execute(statement, (last, self._audit)).fetchall():
            yield from (CopiedHit(number, decode_hit(hit), bool(is_page)) for number, hit, is_page in rows)
            last = rows[-1][0]

    def twins(self) -> list[Twin]:
        """Return the pages that may repeat another. Of those with one article, the one to name comes first."""
        rows = self._db.execute(
            f"SELECT key, pages.url, {_field('canonical')}, {_field('article')}, {_field('excerpts')} NOTNULL"
            " FROM current_pages AS pages JOIN visits USING (key)"
            " WHERE audit = ? AND pages.budget = 'page' AND state = 'read'"
            " ORDER BY instr(key, '?') > 0, unlinked, length(key), key",
            (self._audit,),
        )
        return list(map(Twin._make, rows))

    def own_hits(self, key: str) -> list[tuple[int, Hit]]:
        """Return this audit's hits on a page that belong to no other page so far, each after the number of its row."""
        rows = self._db.execute(
            "SELECT rowid, hit FROM hits INDEXED BY hits_by_page"
            " WHERE page = (SELECT id FROM current_pages WHERE key = ?) AND audit = ? AND copy_of IS NULL",
            (key, self._audit),
        )
        return [(number, decode_hit(hit)) for number, hit in rows.fetchall()]

    def share_links(self, keys: list[str]) -> None:
        """Call all these URLs of one page linked, if one of them is."""
        among = "key IN (SELECT value FROM json_each(?1))"
        has_link = f"EXISTS (SELECT 1 FROM visits WHERE {among} AND NOT unlinked)"
        statement = f"UPDATE visits SET unlinked = 0 WHERE {among} AND {has_link}"
        self._db.execute(statement, (msgspec.json.encode(keys).decode(),))

    def original(self, key: str) -> Original | None:
        """Return the page at which this key's redirects ended, if the audit knows it."""
        row = self._db.execute(
            "SELECT key, url, (state = 'read' AND reason IS NULL) OR coalesce(status, 0) IN (404, 410) FROM visits"
            " WHERE key = (SELECT coalesce(leads_to, key) FROM visits WHERE key = ?)",
            (key,),
        ).fetchone()
        return Original(row[0], row[1], bool(row[2])) if row else None

    def key_ending_in(self, path: str) -> str | None:
        """Return the shortest such key among the pages that were read."""
        row = self._db.execute(
            "SELECT key FROM visits WHERE state = 'read' AND substr(key, -length(?1)) = ?1 ORDER BY length(key)",
            (path,),
        ).fetchone()
        return str(row[0]) if row else None

    def key_beginning_with(self, start: str) -> str | None:
        """Return the shortest such key among the pages that were read."""
        row = self._db.execute(
            "SELECT key FROM visits WHERE key BETWEEN ?1 AND ?1 || '~' AND state = 'read' ORDER BY length(key)",
            (start,),
        ).fetchone()
        return str(row[0]) if row else None

    def hits_on(self, key: str) -> list[Hit]:
        """Return what this audit found on a page."""
        rows = self._db.execute(
            "SELECT hit FROM hits INDEXED BY hits_by_page"
            " WHERE page = (SELECT id FROM current_pages WHERE key = ?) AND audit = ?",
            (key, self._audit),
        )
        return [decode_hit(hit) for (hit,) in rows]

    def pages_holding(self, kind: Kind, value: str, prefix: str) -> list[str]:
        """Return the URLs with this value that begin with `prefix`, less those that are copies as a whole."""
        rows = self._db.execute(
            f"SELECT url FROM hits INDEXED BY hits_by_value {_ON_CURRENT_PAGES} WHERE kind = ? AND value = ?"
            " AND hits.audit = ? AND instr(url, ?) = 1 AND coalesce(copy_kind, 'claimed') IN ('claimed', 'part')"
            " ORDER BY length(url), url",
            (kind, value, self._audit, prefix),
        )
        return [url for (url,) in rows]

    def hits_in_copies_of(self, url: str) -> list[Hit]:
        """Return the hits that have been given this page as their original."""
        statement = f"SELECT hit FROM hits {_ON_CURRENT_PAGES} WHERE copy_of = ? AND hits.audit = ?"
        rows = self._db.execute(statement, (url, self._audit))
        return [decode_hit(hit) for (hit,) in rows]

    def url_of(self, number: int) -> str:
        """Return the URL at which the hit in this row was read."""
        statement = "SELECT url FROM hits JOIN pages ON pages.id = page WHERE hits.rowid = ?"
        return str(self._db.execute(statement, (number,)).fetchone()[0])

    def resolve_unlinked(self, original_picture: Callable[[str], str]) -> None:
        """Keep `unlinked` only where it is certain. A page that was not read may hold the link.

        If an API has given the text of all pages, it is certain for documents anyway.
        """
        db = self._db
        cut_budgets = {budget for (budget,) in db.execute(_CUT_BUDGETS, (msgspec.json.encode(LEFT_OVER).decode(),))}
        has_posts, has_failed, has_unread_list = (
            db.execute("SELECT 1 FROM notes WHERE topic = ?", (topic,)).fetchone() is not None
            for topic in (Topic.GIVEN_POST, Topic.FAILED_IN_API, Topic.UNREAD_LIST)
        )
        db.execute("UPDATE visits SET unlinked = 0 WHERE key IN (SELECT leads_to FROM visits WHERE NOT unlinked)")
        # A page shows a picture in one of its sizes.
        db.create_function("original_picture", 1, original_picture)
        db.execute(
            "UPDATE visits SET unlinked = 0 WHERE unlinked AND budget = 'image' AND original_picture(key) IN"
            " (SELECT original_picture(key) FROM visits WHERE budget = 'image' AND NOT unlinked)"
        )
        db.execute(
            "UPDATE visits SET unlinked = 0 WHERE unlinked AND NOT (role = 'content' AND budget IN ('page', 'image')"
            " AND (state = 'read' OR coalesce(reason, '') IN ('unreadable', 'too_large'))"
            f" AND url NOT IN (SELECT note FROM notes WHERE topic = '{Topic.LISTING}')"
            " AND (? OR (? AND coalesce(content_type, '') NOT LIKE '%html%')))",
            (
                "page" not in cut_budgets and not has_unread_list,
                has_posts and not has_failed and "api" not in cut_budgets,
            ),
        )
