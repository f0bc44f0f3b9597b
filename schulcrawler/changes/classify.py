"""Compares an audit with what the owner has been told before."""

from collections.abc import Iterator

from msgspec.structs import replace

from schulcrawler.changes.unread_pages import count_walls_only, has_missed_contacts
from schulcrawler.finders.false_addresses import LookAlikes
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.findings.acceptance import Acceptance, covering
from schulcrawler.model import Crawl, Doubt, Kind, Reason
from schulcrawler.store.database import Audit, Store
from schulcrawler.store.hits import Hits
from schulcrawler.store.reported import AcceptanceState, Reported


def classify(store: Store, audit: Audit, crawl: Crawl, acceptance: Acceptance) -> bool:
    """Decide what this audit calls new, known, fixed and not rechecked. Reading findings only looks that up.

    Returns whether an open contact was not rechecked.
    """
    pages, reported, unread = store.pages(audit), store.reported(audit), store.unread_pages(audit)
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
