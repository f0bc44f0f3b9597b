"""Removes the passwords that release 0.1.0 kept in the context and the spelling of some hits.

It took the "password@host" of a login for an address, and made that the context of the host's domain. The rest of the
login is not stored, so such a context is told by there being no such address on the page.
"""

import json
import sqlite3
from pathlib import Path
from typing import Any

_SUSPECT_PAGES = """
    SELECT DISTINCT page FROM hits
    WHERE instr(CAST(hit AS TEXT), '***') OR (kind = 'domain' AND instr(CAST(hit AS TEXT), '@'))
"""


def migrate(db: sqlite3.Connection, folder: Path) -> None:
    for (page,) in db.execute(_SUSPECT_PAGES).fetchall():
        hits = {row: json.loads(hit) for row, hit in db.execute("SELECT rowid, hit FROM hits WHERE page = ?", (page,))}
        addresses = {hit["value"].lower() for hit in hits.values() if hit["kind"] == "email"}
        leaking = {row for row, hit in hits.items() if _is_piece_of_login(hit, addresses)}
        if not leaking and not any("***" in hit["context"] for hit in hits.values()):
            continue
        for row, hit in hits.items():
            # The disguised spelling of any contact on the page may take in a login beside it.
            if row in leaking or (hit.get("disguise") and hit["raw"] not in hit["context"]):
                hit |= {"raw": hit["value"], "context": hit["value"] if row in leaking else hit["context"]}
                stored = json.dumps(hit, ensure_ascii=False, separators=(",", ":")).encode()
                db.execute("UPDATE hits SET hit = ? WHERE rowid = ?", (stored, row))


def _is_piece_of_login(hit: dict[str, Any], addresses: set[str]) -> bool:
    context = hit["context"].lower()
    return hit["kind"] == "domain" and hit["place"] != "text" and "@" in context and context not in addresses
