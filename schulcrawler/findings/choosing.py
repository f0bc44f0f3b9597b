"""Which contacts of a report a user means by values, ids and pages."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from schulcrawler.config.scope import FOLDER_ORIGIN, parse_canonical, resolve
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.finders.scan import ScanOptions, matches_in
from schulcrawler.findings.acceptance import Acceptance, PageGlobs, any_of, folded, page_path, spellings
from schulcrawler.findings.findings import Findings, unchecked_in, unchecked_value
from schulcrawler.findings.records import Finding, Occurrence
from schulcrawler.model import Kind, Segment
from schulcrawler.store.results import Results
from schulcrawler.system import clock

UNCHECKED = "unread"


class ReportedContact(NamedTuple):
    """A contact of the last report in any state, or an unchecked URL. It is not masked."""

    id: str
    kind: Kind
    value: str
    severity: str  # or `UNCHECKED`


def contacts_on(results: Results, pages: Sequence[str]) -> list[ReportedContact]:
    """Return the contacts and unchecked URLs on the pages that match these globs or, with none, on the whole site."""
    globs = PageGlobs(pages)
    contacts = dict.fromkeys(
        ReportedContact(finding.id, finding.kind, finding.value, finding.severity)
        for finding, occurrence in contact_places(results)
        if occurrence.page in globs
    )
    unchecked = ((one.id, unchecked_value(one.url)) for one in unchecked_in(results, _no_rules()))
    return [*contacts, *(ReportedContact(id_, "url", url, UNCHECKED) for id_, url in unchecked if url in globs)]


def contact_places(results: Results) -> Iterator[tuple[Finding, Occurrence]]:
    """Yield each occurrence of each contact."""
    findings = Findings(results, _no_rules())
    for finding in findings.contacts():
        yield from ((finding, one) for one in chain(finding.occurrences, *findings.further(finding)))


def pages_by_contact(results: Results) -> dict[str, set[str]]:
    """Return the pages of each contact and unchecked URL, by its id."""
    pages = {one.id: {unchecked_value(one.url)} for one in unchecked_in(results, _no_rules())}
    for finding, occurrence in contact_places(results):
        pages.setdefault(finding.id, set()).add(occurrence.page)
    return pages


def page_at(url: str) -> tuple[str, str]:
    """Return the same for all spellings of a page, but not for its path on another subdomain."""
    page_url = parse_canonical(url)
    return page_url.server if page_url else "", page_path(url)


def _no_rules() -> Acceptance:
    return Acceptance((), "", clock.today())


def _is_named(url: str, named: str) -> bool:
    """A path with no host has been resolved against `FOLDER_ORIGIN`."""
    return page_at(url) == page_at(named) or (named.startswith(FOLDER_ORIGIN) and page_path(url) == page_path(named))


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
        unchecked = (contact for contact in self._by_id.values() if contact.severity == UNCHECKED)
        named = unchecked_value(resolve(typed.strip(), FOLDER_ORIGIN) or "")
        if typed.startswith(("/", "http")) and (same := [one for one in unchecked if _is_named(one.value, named)]):
            return same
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
