"""Renames the queue's `turn` to `priority`, and stores obstacles and details as codes."""

import json
import sqlite3
from pathlib import Path

_OBSTACLES = {
    "A scan or picture with no text": "no_text",
    "Some pages are scans or pictures with no text": "partly_no_text",
    "The file is encrypted": "encrypted",
    "The file is damaged": "damaged",
    "The format is unsupported": "unsupported",
    "Reading it exceeds the limit on time, memory or unpacked size": "too_costly",
}


def migrate(db: sqlite3.Connection, folder: Path) -> None:
    db.create_function("code_of", 1, _OBSTACLES.get)
    db.create_function("detail_of", 1, _detail)
    db.execute("ALTER TABLE visits RENAME COLUMN turn TO priority")
    db.execute("UPDATE visits SET detail = detail_of(detail)")
    db.execute("ALTER TABLE last_report ADD COLUMN detail TEXT")
    db.execute(
        "UPDATE last_report SET detail = detail_of(json_extract(crawl, '$.detail')),"
        " crawl = json_remove(crawl, '$.detail')"
    )
    # The column holds JSON as bytes, which SQLite's JSON functions take only as text.
    code = "code_of(json_extract(CAST(reading AS TEXT), '$.obstacle'))"
    db.execute(
        f"UPDATE pages SET reading = CAST(json_set(CAST(reading AS TEXT), '$.obstacle', {code}) AS BLOB)"
        f" WHERE {code} NOTNULL"
    )


def _detail(sentence: str | None) -> str | None:
    """Any other sentence is kept as it is. The next audit replaces it."""
    if not sentence:
        return None
    return json.dumps({"code": _OBSTACLES[sentence]} if sentence in _OBSTACLES else {"code": "text", "text": sentence})
