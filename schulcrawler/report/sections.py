"""What goes into the reports, read from the store. Everything passes here, so this is where it is masked."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec.structs import replace

from schulcrawler.findings.acceptance import Acceptance
from schulcrawler.findings.decisions import Decision
from schulcrawler.findings.discretion import Discretion
from schulcrawler.findings.findings import Findings, unchecked_in
from schulcrawler.findings.listed_names import ListedNames
from schulcrawler.findings.masking import (
    NameMask,
    mask_finding,
    mask_foreign,
    mask_occurrences,
    mask_rule,
    mask_text,
    mask_value,
    masked_message,
)
from schulcrawler.findings.records import Finding, Gone, Occurrence, RuleWarning, Unchecked, in_batches
from schulcrawler.languages.wording import Message
from schulcrawler.model import GONE, Crawl, Reason
from schulcrawler.report.json_report import Page, Skipped
from schulcrawler.store.last_report import LastReport
from schulcrawler.store.results import Results
from schulcrawler.system import clock

_DAYS_OF_NOTICE = 31


class Sections:
    """The sections of one report. Ask for `rule_warnings` after the others, which show the rules in use."""

    def __init__(self, report: LastReport, results: Results, decisions: Sequence[Decision]) -> None:
        self._results = results
        self._crawl = report.crawl
        self._mask = report.options.mask
        self._acceptance = Acceptance(report.rules, report.crawl.region, clock.today(), decisions)
        self._findings = Findings(results, self._acceptance, report.options.name)
        self._names = NameMask(results.watched() if self._mask else ())
        self._listed = ListedNames(row.hit for row in results.hits("person_list"))
        self.without_contacts = Discretion(results).without_contacts

    def endings(self) -> list[date]:
        """Return the last days of the decisions and rules that end within a month."""
        return self._acceptance.ending(_DAYS_OF_NOTICE)

    def shown(self, text: str) -> str:
        return self._names.text(mask_text(text)) if self._mask else text

    def _shown_foreign(self, text: str) -> str:
        return self._names.text(mask_foreign(text)) if self._mask else text

    def crawl(self) -> Crawl:
        crawl = self._crawl
        return replace(
            crawl,
            detail=crawl.detail and str(self.detail(crawl.detail)),
            traps=sorted(map(self.shown, crawl.traps)),
            needs_browser=sorted(map(self.shown, crawl.needs_browser)),
            refused_hosts=sorted(map(self.shown, crawl.refused_hosts)),
            robots_lines=list(map(self.shown, crawl.robots_lines)),
            open_listings=sorted(map(self.shown, crawl.open_listings)),
            unread_apis=sorted(map(self.shown, crawl.unread_apis)),
        )

    def detail(self, detail: str) -> Message:
        """It keeps its code, so that any language can word it. Only its fields can hold personal data."""
        return masked_message(Message.of(detail), self._shown_foreign) if self._mask else Message.of(detail)

    def unmasked_findings(self) -> Iterator[list[Finding]]:
        """Yield the findings in batches."""
        return in_batches(self._findings.standing())

    def shown_findings(self, findings: list[Finding]) -> list[Finding]:
        """Return those of a batch that reports have. The inventory has only what this audit saw."""
        told = [self._listed.finding(finding) for finding in findings if finding.is_listed or finding.is_contact]
        return list(map(self._masked, told)) if self._mask else told

    def _masked(self, finding: Finding) -> Finding:
        masked = replace(mask_finding(finding), kept_open_by=finding.kept_open_by and self.shown(finding.kept_open_by))
        masked.occurrences = list(map(self._names.record, masked.occurrences))
        return self._names.record(masked)

    def further(self, unmasked: Finding) -> Iterator[list[Occurrence]]:
        """Yield the batches of occurrences beyond those that a finding holds."""
        for found in self._findings.further(unmasked):
            batch = self._listed.occurrences(unmasked, found)
            yield list(map(self._names.record, mask_occurrences(unmasked, batch))) if self._mask else batch

    def gone(self) -> Iterator[tuple[Gone, bool]]:
        for gone, is_contact in self._findings.gone():
            value = self._listed.text(gone.value) if gone.kind == "url" and not is_contact else gone.value
            value = self._names.text(mask_value(gone.kind, value)) if self._mask else value
            yield replace(gone, value=value, urls=list(map(self.shown, gone.urls))), is_contact

    def unchecked(self) -> list[Unchecked]:
        return [
            replace(
                one,
                url=self._shown_url(one.url, one.reason, one.detail),
                detail=one.detail and self.detail(one.detail),
                linked_from=one.linked_from and self.shown(one.linked_from),
                accept_reason=one.accept_reason and self._shown_foreign(one.accept_reason),
            )
            for one in unchecked_in(self._results, self._acceptance)
        ]

    def _shown_url(self, url: str, reason: Reason, detail: str | None) -> str:
        is_foreign = reason is Reason.OFF_SITE and Message.of(detail or "").code != "redirect_to"
        return self._shown_foreign(url) if is_foreign else self.shown(url)

    def rule_warnings(self) -> list[RuleWarning]:
        warnings = self._acceptance.warnings(saw_everything=self._crawl.status == "complete")
        return [replace(warning, value=mask_rule(warning.value)) for warning in warnings] if self._mask else warnings

    def pages(self) -> Iterator[Page]:
        file_dates = self._results.file_dates()
        for url, status, given_type, is_asset, reason, is_unlinked in self._results.pages():
            content_type = given_type and self.shown(given_type)
            last_modified, _ = file_dates.get(url, (None, None))
            yield Page(self.shown(url), status, content_type, is_asset, reason, is_unlinked, last_modified)

    def unlinked(self) -> list[str]:
        return list(map(self.shown, self._results.unlinked()))

    def skipped(self) -> Iterator[Skipped]:
        for url, reason, detail, status in self._results.skipped():
            # Portraits and dead links repeat a list name by name, and nobody has to open them.
            told = self._listed.text(url) if reason in (Reason.IMAGE, Reason.MEDIA) or status in GONE else url
            yield Skipped(self._shown_url(told, reason, detail), reason, detail and self.detail(detail), status)
