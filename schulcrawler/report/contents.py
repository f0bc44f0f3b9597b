"""What goes into the reports, read from the store. Everything passes here, so this is where it is masked."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial

from msgspec.structs import replace

from schulcrawler.config.options import AcceptRule
from schulcrawler.findings.acceptance import Acceptance
from schulcrawler.findings.findings import Findings
from schulcrawler.findings.masking import mask_finding, mask_occurrences, mask_rule, mask_text, mask_value
from schulcrawler.findings.records import Finding, Gone, Occurrence, RuleWarning
from schulcrawler.model.outcomes import Crawl, Reason
from schulcrawler.report.json_report import Page, Skipped
from schulcrawler.store.database import Store


class Contents:
    """Ask for `findings`, `gone` and `rule_warnings` in that order."""

    def __init__(self, store: Store, audit: int, rules: Sequence[AcceptRule], crawl: Crawl, *, mask: bool) -> None:
        self._db = store.db
        self._crawl = crawl
        self._mask = mask
        self._acceptance = Acceptance(rules, crawl.region, date.today())
        self._findings = Findings(store, audit, self._acceptance)
        self.shown: Callable[[str], str] = mask_text if mask else str

    def crawl(self) -> Crawl:
        crawl = self._crawl
        return replace(
            crawl,
            detail=crawl.detail and self.shown(crawl.detail),
            traps=sorted(map(self.shown, crawl.traps)),
            needs_browser=sorted(map(self.shown, crawl.needs_browser)),
            refused_hosts=sorted(map(self.shown, crawl.refused_hosts)),
            robots_lines=list(map(self.shown, crawl.robots_lines)),
        )

    def findings(self) -> Iterator[tuple[Finding, Iterator[list[Occurrence]]]]:
        """Each finding, and the batches of occurrences beyond those that it holds."""
        for finding in self._findings.current():
            further = self._findings.further(finding)
            if self._mask:
                yield mask_finding(finding), map(partial(mask_occurrences, finding), further)
            else:
                yield finding, further

    def gone(self) -> Iterator[tuple[Gone, bool]]:
        # A broken server may answer 404 to everything, and that fixes nothing.
        was_down = self._crawl.status == "failed" and not self._crawl.pages_read
        for gone, is_contact in self._findings.gone(trust_absence=not was_down):
            yield (replace(gone, value=mask_value(gone.kind, gone.value)) if self._mask else gone), is_contact

    def rule_warnings(self) -> list[RuleWarning]:
        warnings = self._acceptance.warnings(saw_everything=self._crawl.status == "complete")
        return [replace(warning, value=mask_rule(warning.value)) for warning in warnings] if self._mask else warnings

    def pages(self) -> Iterator[Page]:
        rows = self._db.execute(
            "SELECT url, status, content_type, budget, reason FROM visits WHERE state = 'read' ORDER BY url"
        )
        for url, status, content_type, budget, reason in rows:
            yield Page(
                self.shown(url),
                status,
                content_type and self.shown(content_type),
                budget != "page",
                reason and Reason(reason),
            )

    def skipped(self) -> Iterator[Skipped]:
        rows = self._db.execute(
            "SELECT url, reason, detail, status FROM visits"
            " WHERE state = 'skipped' OR reason = 'render_failed' ORDER BY url"
        )
        for url, reason, detail, status in rows:
            yield Skipped(self.shown(url), Reason(reason), detail and self.shown(detail), status)
