"""Replaces the English sentences that release 0.1.0 stored for doubts by their codes."""

import sqlite3
from pathlib import Path

_CODES = {
    "The ending is reserved for examples or internal networks": "reserved_suffix",
    "The ending is not a public top-level domain": "unknown_suffix",
    "May be a file name or program code": "file_or_code",
    "May be two words with no space after the full stop": "run_on",
    "It is unclear where it begins or ends": "unclear_bounds",
    "May be a login, a message id or another identifier": "identifier",
    "Nothing marks these digits as a phone number": "no_label",
    "The digits stand among other figures": "among_figures",
    "Labelled as a phone number, but not a valid one for the region": "invalid_number",
    "Sample text in a form": "placeholder",
}


def migrate(db: sqlite3.Connection, folder: Path) -> None:
    db.create_function("code_of", 1, _CODES.get)
    # The column holds JSON as bytes, which SQLite's JSON functions take only as text.
    code = "code_of(json_extract(CAST(hit AS TEXT), '$.doubt'))"
    db.execute(
        f"UPDATE hits SET hit = CAST(json_set(CAST(hit AS TEXT), '$.doubt', {code}) AS BLOB) WHERE {code} NOTNULL"
    )
