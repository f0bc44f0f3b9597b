"""One audit as the store sees it: its number, and what it has learnt about the site as a whole."""

import sqlite3
from typing import NamedTuple


class SiteFacts(NamedTuple):
    """All fields are None until the start page has been read."""

    home: str | None  # the URL at which the start page answered
    region: str | None
    forwards_to: str | None  # where a start page without content sends its visitors
    platform: str | None  # the first CMS that was recognised


class AuditQueries:
    """The base of the classes that query the store for one audit. None of them commits."""

    def __init__(self, db: sqlite3.Connection, audit: int) -> None:
        self._db = db
        self._audit = audit


class AuditRow(AuditQueries):
    """One audit's row, and the region that the site keeps."""

    def facts(self) -> SiteFacts:
        """Return what has been recorded so far."""
        statement = "SELECT home, region, forwards_to, platform FROM audits WHERE id = ?"
        return SiteFacts(*self._db.execute(statement, (self._audit,)).fetchone())

    def record_start_page(self, home: str, region: str, forwards_to: str | None) -> None:
        """Record what the start page has shown."""
        statement = "UPDATE audits SET home = ?, region = ?, forwards_to = ? WHERE id = ?"
        self._db.execute(statement, (home, region, forwards_to, self._audit))

    def record_platform(self, name: str) -> None:
        """Record the CMS, unless another was recognised first."""
        self._db.execute("UPDATE audits SET platform = ? WHERE id = ? AND platform ISNULL", (name, self._audit))

    def finished_at(self) -> str | None:
        """Return when the audit wrote its report, if it has."""
        statement = "SELECT finished_at FROM audits WHERE id = ?"
        moment: str | None = self._db.execute(statement, (self._audit,)).fetchone()[0]
        return moment

    def record_outage(self, *, is_outage: bool) -> None:
        """Record whether an outage or a wall kept the audit from reading."""
        self._db.execute("UPDATE audits SET is_outage = ? WHERE id = ?", (is_outage, self._audit))

    def kept_region(self) -> str:
        """Return the region of the site's earlier audits, or nothing."""
        return str(self._db.execute("SELECT coalesce(region, '') FROM site").fetchone()[0])

    def keep_region(self, region: str) -> None:
        """Keep the region for later audits, unless the site is one page with no number, as a parked domain is."""
        self._db.execute(
            "UPDATE site SET region = ? WHERE EXISTS (SELECT 1 FROM pages WHERE budget = 'page' LIMIT 1 OFFSET 1)"
            " OR EXISTS (SELECT 1 FROM hits WHERE kind = 'phone')",
            (region,),
        )
