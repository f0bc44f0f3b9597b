"""Plays audits straight into a store, with no crawl and no finders."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from schulcrawler.audit.finish import publish
from schulcrawler.config.options import AcceptRule, Options
from schulcrawler.config.plans import Plan
from schulcrawler.config.scope import Site
from schulcrawler.finders.passages import Passage
from schulcrawler.model import Crawl, Hit, Reading, Reason, Skip
from schulcrawler.report.summary import Summary
from schulcrawler.store.database import Store
from schulcrawler.store.messages import to_column
from schulcrawler.store.pages import Pages

ORIGIN = "https://www.example.org"
DOWN = Skip(Reason.HTTP_ERROR, status=503)
GONE = Skip(Reason.HTTP_ERROR, status=404)


def hit(value: str, **fields: Any) -> Hit:
    kind = "url" if "://" in value else "email" if "@" in value else "phone" if value[0] == "+" else "domain"
    raw = fields.get("raw", value)
    defaults = {"kind": kind, "source": "html", "place": "text", "raw": raw, "context": f"Kontakt: {raw} (Raum 12)"}
    return Hit(value=value, **defaults | fields)


class AuditedSite:
    def __init__(self, out: Path, origin: str = ORIGIN) -> None:
        self.origin = origin
        self.site = Site(Options(start=origin))
        self.folder = out / self.site.name

    def audit(
        self,
        pages: Mapping[str, Sequence[Hit | str] | Skip],
        *,
        rules: Sequence[AcceptRule] = (),
        crawl: Crawl | None = None,
        **options: Any,
    ) -> Summary:
        """Each path is read with its hits and passages, or skipped."""
        store = Store(self.folder, self.site.label)
        try:
            audit = store.begin("test", resume=options.get("resume", False))
            for path, outcome in pages.items():
                self._visit(store, audit.pages, path, outcome)
            plan = Plan(Options(start=self.origin, **options), tuple(rules))
            return publish(store, audit, plan, self.site, crawl or _crawl(pages))
        finally:
            store.close()

    def _visit(self, store: Store, pages: Pages, path: str, outcome: Sequence[Hit | str] | Skip) -> None:
        url = self.origin + path
        if isinstance(outcome, Skip):
            row = ("skipped", outcome.reason, to_column(outcome.detail), outcome.status, None)
            if outcome.status == 404:
                pages.supersede(url)
        else:
            row = ("read", None, None, 200, "text/html")
            passages = [entry for entry in outcome if isinstance(entry, Passage)]
            hits = [hit(entry) if isinstance(entry, str) else entry for entry in outcome if entry not in passages]
            pages.save(url, url, "page", 0, Reading(), hits, is_whole=True, passages=passages)
        store.db.execute(
            "INSERT OR REPLACE INTO visits (key, url, budget, depth, priority, suspect, state, reason, detail, status,"
            " content_type) VALUES (?, ?, 'page', 0, 0, 0, ?, ?, ?, ?, ?)",
            (url, url, *row),
        )

    def let_days_pass(self, days: int) -> None:
        """Moves the store's audits into the past."""
        earlier = "strftime('%Y-%m-%dT%H:%M:%SZ', {0}, ?1)"
        change = ", ".join(f"{column} = {earlier.format(column)}" for column in ("started_at", "finished_at"))
        with closing(sqlite3.connect(self.folder / "store.sqlite")) as db, db:
            db.execute(f"UPDATE audits SET {change}", (f"-{days} days",))
            db.execute(f"UPDATE misses SET started_at = {earlier.format('started_at')}", (f"-{days} days",))

    def text(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    @property
    def report(self) -> dict[str, Any]:
        return json.loads(self.text("report.json"))

    def finding(self, value: str) -> dict[str, Any]:
        (found,) = [finding for finding in self.report["findings"] if finding["value"] == value]
        return found

    @property
    def changes(self) -> dict[str, str]:
        return {entry["value"]: entry["change"] for entry in self.report["findings"] + self.report["gone"]}


def _crawl(pages: Mapping[str, object]) -> Crawl:
    skips = [outcome for outcome in pages.values() if isinstance(outcome, Skip)]
    gap = next((skip for skip in skips if skip.leaves_gap), None)
    read = len(pages) - len(skips)
    return Crawl(
        status="failed" if not read else "partial" if gap else "complete",
        reason=gap.reason if gap else None if read else skips[0].reason,
        pages_read=read,
        pages_not_read=len(skips),
    )


@pytest.fixture
def school(tmp_path: Path) -> AuditedSite:
    return AuditedSite(tmp_path)
