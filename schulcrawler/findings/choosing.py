"""Which contacts of a report a user means by values, ids and pages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from schulcrawler.config.scope import parse_canonical
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.finders.scan import ScanOptions, matches_in
from schulcrawler.findings.acceptance import Acceptance, PageGlobs, any_of, folded, page_path, spellings
from schulcrawler.findings.findings import Findings
from schulcrawler.model import Kind, Segment
from schulcrawler.store.results import Results
from schulcrawler.system import clock


class ReportedContact(NamedTuple):
    """A contact of the last report, whether it is open, doubtful, accepted or not rechecked. It is not masked."""

    id: str
    kind: Kind
    value: str
    severity: str  # empty if it was not rechecked


def contacts_on(results: Results, pages: Sequence[str]) -> list[ReportedContact]:
    """Return the contacts on the pages that match these globs or, with none, those of the whole site."""
    findings = _findings_of(results)
    contacts = _standing_on(findings, PageGlobs(pages).__contains__)
    if not pages:
        unchecked = (gone for gone, is_contact in findings.gone() if is_contact and gone.change == "not_rechecked")
        contacts += [ReportedContact(gone.id, gone.kind, gone.value, "") for gone in unchecked]
    return contacts


def contacts_at(results: Results, urls: Iterable[str]) -> list[ReportedContact]:
    """Return the contacts of these pages in any of their spellings, but not of the same path on another subdomain."""
    pages = set(map(_page_at, urls))
    return _standing_on(_findings_of(results), lambda url: _page_at(url) in pages)


def _page_at(url: str) -> tuple[str, str]:
    page_url = parse_canonical(url)
    return page_url.server if page_url else "", page_path(url)


def _findings_of(results: Results) -> Findings:
    return Findings(results, Acceptance((), "", clock.today()))


def _standing_on(findings: Findings, is_meant: Callable[[str], bool]) -> list[ReportedContact]:
    return [
        ReportedContact(finding.id, finding.kind, finding.value, finding.severity)
        for finding in findings.current()
        if finding.is_contact
        and any(is_meant(occurrence.page) for occurrence in chain(finding.occurrences, *findings.further(finding)))
    ]


class Chooser:
    """Looks contacts up by what a user typed."""

    def __init__(self, contacts: Iterable[ReportedContact], region: str) -> None:
        self._region = region
        self._by_value = {folded(contact.value): contact for contact in contacts}
        self._by_id = {contact.id: contact for contact in self._by_value.values()}

    def meant_by(self, typed: str) -> list[ReportedContact]:
        """Return the contacts that a finding's id, a value in any spelling, or a glob stands for."""
        if contact := self._by_id.get(typed.strip()):
            return [contact]
        forms = spellings(typed, self._region)
        if exact := self.with_values(forms) or self.with_values(self._found_in(typed)):
            return exact
        globs = any_of(forms) if forms else None
        return [contact for value, contact in self._by_value.items() if globs and globs.fullmatch(value)]

    def with_values(self, values: Iterable[str]) -> list[ReportedContact]:
        return [self._by_value[value] for value in dict.fromkeys(map(folded, values)) if value in self._by_value]

    def _found_in(self, typed: str) -> Iterator[str]:
        """The finders know further spellings, such as an address with its street written short."""
        options = ScanOptions(region=self._region)
        for kind in personal_kinds() if "*" not in typed else ():
            yield from (match.value for match in matches_in(Segment(typed, label=kind), kind, options))
