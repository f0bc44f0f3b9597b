"""Compares an audit with what the owner has been told before."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from schulcrawler.finders.false_addresses import LookAlikes
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.findings.acceptance import Acceptance, covering
from schulcrawler.languages.wording import Message
from schulcrawler.model import LEFT_OVER, Crawl, Doubt, Kind, Reason
from schulcrawler.store.database import Audit
from schulcrawler.store.hits import Hits
from schulcrawler.store.pages import Pages
from schulcrawler.store.reported import AcceptanceState, Reported
from schulcrawler.store.unread_pages import UnreadCause, UnreadPage, UnreadPages


def classify(audit: Audit, crawl: Crawl, acceptance: Acceptance) -> bool:
    """Decide what this audit calls new, known, fixed and not rechecked. Reading findings only looks that up.

    Returns whether an open contact was not rechecked.
    """
    pages, reported, unread = audit.pages, audit.reported, audit.unread_pages
    _doubt_misread_addresses(pages.hits)
    if crawl.status == "failed":
        count_walls_only(unread)
        reported.keep_previous_state()
        reported.mark_audit(is_good=False)
        return True
    has_missed = True
    # The first pages of a wall look like edited pages, so an interrupted audit keeps the superseded readings.
    if crawl.reason is not Reason.INTERRUPTED:
        pages.delete_superseded()
        has_missed = has_missed_contacts(unread, pages, acceptance, crawl.kinds)
    # Where a kind was not looked for, a value whose page is gone may have moved to another.
    reported.classify(personal_kinds(), fixable=crawl.kinds)
    reported.set_acceptance(list(_acceptance_states(reported, acceptance)))
    reported.mark_audit(is_good=not has_missed and Reason.SITE_REPLACED is not crawl.reason)
    return has_missed


def _doubt_misread_addresses(hits: Hits) -> None:
    """Doubt the addresses from pictures that nearly equal one in real text, which may change in any audit."""
    if not (from_pictures := hits.addresses_from_pictures()):
        return
    look_alikes = LookAlikes(hits.addresses_in_real_text())
    for row, hit in from_pictures:
        doubt = look_alikes.doubt_about(hit.value, hit.location)
        if hit.doubt in (None, Doubt.LOOK_ALIKE) and doubt != hit.doubt:
            hits.replace(row, replace(hit, doubt=doubt))


def _acceptance_states(reported: Reported, acceptance: Acceptance) -> Iterator[tuple[Kind, str, AcceptanceState]]:
    """Yield how far the rules cover each contact that they name. A page that was not read counts as it was."""
    for kind, value, was_covered in reported.current_contacts() if acceptance.has_rules else ():
        if not (rules := acceptance.rules_naming(value)):
            continue
        urls = reported.pages_of(kind, value)
        in_force = [rule for rule in rules if not rule.is_expired]
        if all(covering(in_force, url) for url in urls):
            yield kind, value, "accepted"
        elif all(covering(rules, url) for url in urls):
            yield kind, value, "expired"
        elif was_covered or any(covering(rules, url) for url in urls):
            yield kind, value, "spread"


_BY_OPTIONS = (LEFT_OVER - {Reason.GAVE_UP}) | {Reason.EXCLUDED, Reason.IMAGE, Reason.ASSET_LIMIT, Reason.ACTION}
_CLOSED = (Reason.SITE_REPLACED, Reason.HTTP_ERROR, Reason.REDIRECT_LOOP, Reason.OFF_SITE)


def unread_cause_of(page: UnreadPage) -> UnreadCause | None:
    """Return why a page was not read, or None if the user's own options left it out."""
    skip = page.skip
    if skip is None:
        return "closed" if page.is_redirected else "outage"
    if skip.reason is Reason.SITE_REPLACED:
        return "closed"
    if page.is_redirected and not page.is_for_good and not skip.leaves_gap:
        return "closed"  # to a login, whether or not we may read that
    # Without a detail, no redirect led off the site: `within` or `subdomains` has narrowed it.
    if skip.reason in _BY_OPTIONS or (skip.reason is Reason.OFF_SITE and not skip.detail):
        return None
    if skip.leaves_gap:
        return "outage"
    return "closed" if skip.reason in _CLOSED or skip.detail == Message("empty_response") else "withheld"


def count_walls_only(unread: UnreadPages) -> None:
    """Record only the pages behind a wall. A failed audit says nothing about any other page."""
    walled = (page for page in unread.unread_pages() if page.skip and page.skip.reason is Reason.SITE_REPLACED)
    unread.record(dict.fromkeys((page.key for page in walled), "closed"), is_complete_list=False)


def has_missed_contacts(unread: UnreadPages, pages: Pages, acceptance: Acceptance, kinds: Collection[Kind]) -> bool:
    """Whether an open contact is still to be rechecked. A page that has been closed for long enough is given up."""
    causes: dict[str, UnreadCause] = {}
    awaited: list[UnreadPage] = []
    for page in unread.unread_pages():
        if not (cause := unread_cause_of(page)):
            continue
        is_walled = page.skip is not None and page.skip.reason is Reason.SITE_REPLACED
        if is_walled or not unread.has_lasted(page.key, cause):
            awaited.append(page)
        elif cause == "closed":
            pages.delete_earlier(page.id or 0)
            continue
        causes[page.key] = cause
    unread.record(causes, is_complete_list=True)
    return _holds_open_contact(awaited, unread, acceptance, kinds)


def _holds_open_contact(
    pages: Iterable[UnreadPage], unread: UnreadPages, acceptance: Acceptance, kinds: Collection[Kind]
) -> bool:
    was_seen = lru_cache(maxsize=1024)(unread.was_seen)  # A footer's contacts come up on every page.
    return any(
        kind in kinds and not covering(acceptance.rules_for(value), url) and not was_seen(kind, value)
        for page in pages
        for kind, value, url in unread.contacts_on(page, personal_kinds())
    )
