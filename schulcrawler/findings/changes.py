"""Compares an audit with what the owner has been told before."""

import sqlite3
from collections.abc import Iterator
from typing import Literal, NamedTuple

from schulcrawler.findings.records import KIND_ORDER
from schulcrawler.model import Confidence, Kind

_HAS_HIT = "EXISTS (SELECT 1 FROM hits WHERE hits.kind = reported.kind AND hits.value = reported.value{})"
_IS_STORED = _HAS_HIT.format("")
_IS_CURRENT = _HAS_HIT.format(" AND hits.audit = :audit")


class Missing(NamedTuple):
    kind: Kind
    value: str
    change: Literal["fixed", "not_rechecked"]
    confidence: Confidence
    is_contact: bool


class Ledger:
    """The `reported` table during one report. The caller commits once that report is on disk."""

    def __init__(self, db: sqlite3.Connection, audit: int) -> None:
        self._db = db
        self._audit = audit
        # A fixed contact is as new as an unknown one when it returns, so nothing of it needs keeping.
        db.execute("DELETE FROM reported WHERE audit != ? AND confidence IS NULL", (audit,))
        db.execute("UPDATE reported SET audit = ?1, earlier = confidence WHERE audit != ?1", (audit,))

    def record(
        self, kind: Kind, value: str, confidence: Confidence, *, is_contact: bool, was_certain_elsewhere: bool
    ) -> Literal["new", "known"]:
        """Note a current finding. `was_certain_elsewhere`: with high confidence, on a page not read this time."""
        row = self._db.execute("SELECT earlier FROM reported WHERE kind = ? AND value = ?", (kind, value)).fetchone()
        earlier = row[0] if row else None
        # Otherwise that page's return would raise the confidence, and so count as news.
        kept = "high" if earlier == "high" and was_certain_elsewhere else confidence
        self._db.execute(
            "INSERT OR REPLACE INTO reported VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?4)",
            (kind, value, is_contact, self._audit, earlier, kept),
        )
        return "known" if earlier in ("high", confidence) else "new"

    def missing(self, *, trust_absence: bool) -> Iterator[Missing]:
        """What was reported before and has no current hit. Without `trust_absence` nothing counts as fixed."""
        self._db.execute(
            f"UPDATE reported SET confidence = CASE WHEN :trust AND NOT {_IS_STORED} THEN NULL ELSE earlier END"
            f" WHERE NOT {_IS_CURRENT}",
            {"audit": self._audit, "trust": trust_absence},
        )
        for kind in KIND_ORDER:
            rows = self._db.execute(
                "SELECT value, confidence, earlier, is_contact FROM reported"
                f" WHERE kind = :kind AND earlier IS NOT NULL AND NOT {_IS_CURRENT} ORDER BY value",
                {"audit": self._audit, "kind": kind},
            )
            for value, confidence, earlier, is_contact in rows:
                yield Missing(kind, value, "not_rechecked" if confidence else "fixed", earlier, bool(is_contact))
