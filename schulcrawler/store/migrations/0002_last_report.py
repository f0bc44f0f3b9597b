"""Adds the table `last_report`, and fills it from the files that release 0.1.0 wrote beside the store."""

import hmac
import re
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

_TABLE = """
    -- One row at most: what the last report needs besides the audit's results.
    CREATE TABLE last_report (
        audit INTEGER NOT NULL,
        site TEXT NOT NULL,
        compared_with TEXT,     -- when the audit before it began, which may have been purged since
        crawl TEXT NOT NULL,    -- JSON: the verdict
        options TEXT NOT NULL,  -- JSON: those that shaped the report
        rules TEXT NOT NULL     -- JSON: the accept rules
    )
"""


class _Finding(Struct):
    """As much of a finding as says why it was accepted."""

    id: str
    accept_reason: str | None = None


class _Written(Struct):
    """The fields of report.json and summary.json that the store lacked."""

    started_at: str
    finished_at: str
    crawl: dict[str, Any]
    masked: bool = False
    is_masked: bool = False
    compared_with: str | None = None
    findings: list[_Finding] = []
    rule_warnings: list[dict[str, str]] = []


def migrate(db: sqlite3.Connection, folder: Path) -> None:
    db.execute(_TABLE)
    latest = db.execute("SELECT id, started_at, finished_at FROM audits ORDER BY id DESC").fetchone()
    if latest is None:
        return
    audit, times = latest[0], latest[1:]
    report, summary = _read(folder / "report.json", times), _read(folder / "summary.json", times)
    if not (written := report or summary):
        return
    is_masked = written.masked or written.is_masked
    (compared_with,) = db.execute(
        "SELECT max(started_at) FROM audits WHERE counts IS NOT NULL AND id < ? AND status IS NOT 'failed'", (audit,)
    ).fetchone()
    options = {"mask": is_masked, "language": _language(folder)}
    rules = _accepted(db, written) + _warned_of(written, is_masked)
    db.execute(
        "INSERT INTO last_report SELECT ?, label, ?, ?, ?, ? FROM site",
        (
            audit,
            summary.compared_with if summary else compared_with,
            *(msgspec.json.encode(part).decode() for part in (written.crawl, options, rules)),
        ),
    )


def _read(path: Path, times: tuple[str, str | None]) -> _Written | None:
    """None if the file is missing, damaged, or of another audit."""
    try:
        written = msgspec.json.decode(path.read_bytes(), type=_Written)
    except (OSError, ValueError):
        return None
    return written if (written.started_at, written.finished_at) == times else None


def _language(folder: Path) -> str:
    with suppress(OSError), (folder / "report.html").open("rb") as file:
        if re.search(rb'<html lang="de"', file.read(200)):
            return "de"
    return "en"


def _accepted(db: sqlite3.Connection, written: _Written) -> list[dict[str, str]]:
    """One rule for each accepted finding. It is looked up by its id, since the report may have masked its value."""
    reasons = {finding.id: finding.accept_reason for finding in written.findings if finding.accept_reason}
    if not reasons:
        return []
    (key,) = db.execute("SELECT id_key FROM site").fetchone()
    return [
        {"value": value, "reason": reason}
        for kind, value in db.execute("SELECT kind, value FROM reported")
        if (reason := reasons.get(hmac.digest(key, f"{kind}\n{value}".encode(), "sha256")[:8].hex()))
    ]


def _warned_of(written: _Written, is_masked: bool) -> list[dict[str, str]]:
    """Rules that give the same warnings again."""
    rules = [{"reason": warning.pop("problem")} | warning for warning in written.rule_warnings]
    if not is_masked:
        return rules
    # A masked value is a wider glob, which is harmless only in an expired rule. Padded, it is masked alike again.
    return [
        rule | {"value": re.sub(r"^(..)\*{3}$", r"\1*****", rule["value"])}
        for rule in rules
        if rule["reason"] == "expired"
    ]
