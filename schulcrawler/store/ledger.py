"""Settles an audit's changes in the table `reported`, which holds what the owner has been told."""

import json
import sqlite3
from collections.abc import Collection

from schulcrawler.model import Kind

_HAS_HIT = "EXISTS (SELECT 1 FROM hits WHERE hits.kind = reported.kind AND hits.value = reported.value{})"
HAS_CURRENT_HIT = _HAS_HIT.format(" AND hits.audit = :audit")
_HAS_ANY_HIT = _HAS_HIT.format("")
_HAS_CERTAIN_HIT = _HAS_HIT.format(" AND json_extract(CAST(hit AS TEXT), '$.doubt') IS NULL")

_RECORD_CURRENT = """
    INSERT INTO reported (kind, value, is_contact, audit, confidence, seen_in)
    SELECT
        kind,
        value,
        CASE WHEN kind IN (SELECT value FROM json_each(:personal)) THEN 1
            ELSE max(CASE WHEN kind = 'url' AND json_extract(CAST(hit AS TEXT), '$.has_password') THEN 1 ELSE 0 END)
        END,
        :audit,
        iif(max(json_extract(CAST(hit AS TEXT), '$.doubt') IS NULL), 'high', 'low'),
        :audit
    FROM hits INDEXED BY hits_by_value WHERE audit = :audit GROUP BY kind, value
    ON CONFLICT DO UPDATE SET is_contact = excluded.is_contact, confidence = excluded.confidence, seen_in = :audit
"""


def settle(db: sqlite3.Connection, audit: int, personal: Collection[Kind], *, fixable: Collection[Kind]) -> None:
    """Decide what is new, known, fixed and not rechecked. Only a value of a `fixable` kind can be fixed.

    A resumed audit settles twice, each time against the audit before it. The caller commits.
    """
    given = {"audit": audit, "personal": json.dumps(list(personal)), "fixable": json.dumps(list(fixable))}
    # A fixed contact is as new as an unknown one when it returns, so nothing of it needs keeping.
    db.execute("DELETE FROM reported WHERE audit != :audit AND confidence IS NULL", given)
    db.execute("UPDATE reported SET audit = :audit, earlier = confidence WHERE audit != :audit", given)
    db.execute(_RECORD_CURRENT, given)
    # A value stays certain while an unread page holds it for certain. Otherwise that page's return would be news.
    db.execute(
        f"UPDATE reported SET confidence = 'high' WHERE earlier = 'high' AND confidence = 'low' AND {_HAS_CERTAIN_HIT}"
    )
    db.execute(
        f"UPDATE reported SET confidence = CASE WHEN kind IN (SELECT value FROM json_each(:fixable))"
        f" AND NOT {_HAS_ANY_HIT} THEN NULL ELSE earlier END WHERE NOT {HAS_CURRENT_HIT}",
        given,
    )
