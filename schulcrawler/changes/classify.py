"""Compares an audit with what the owner has been told before."""

from collections.abc import Iterator

from msgspec.structs import replace

from schulcrawler.changes.evidence import Evidence
from schulcrawler.changes.links import Links
from schulcrawler.changes.unchecked import record_unchecked
from schulcrawler.config.scope import Site
from schulcrawler.finders.false_addresses import LookAlikes
from schulcrawler.findings.acceptance import Acceptance, covering
from schulcrawler.model import Crawl, Doubt, Kind, Reason
from schulcrawler.store.database import Audit
from schulcrawler.store.hits import Hits
from schulcrawler.store.queue import Queue
from schulcrawler.store.reported import AcceptanceState, Reported


def classify(audit: Audit, queue: Queue, site: Site, crawl: Crawl, acceptance: Acceptance) -> bool:
    """Decide what this audit calls new, known, fixed and not rechecked. Reading findings only looks that up.

    Returns whether an open contact was not rechecked.
    """
    reported, links = audit.reported, Links(audit.previous_pages, site)
    evidence = Evidence(audit, queue, links, site)
    _doubt_misread_addresses(audit.pages.hits)
    if crawl.status == "failed":
        evidence.count_walls_only()
        reported.keep_previous_state()
        reported.mark_audit(is_good=False)
        return True
    has_missed = True
    # The first pages of a wall look like edited pages, so an interrupted audit keeps the superseded readings.
    if crawl.reason is not Reason.INTERRUPTED:
        evidence.supersede_unpublished(crawl)
        evidence.hold_moved_contacts()
        audit.pages.delete_superseded()
        has_missed = evidence.record_unread(acceptance, crawl.kinds)
        audit.turns.record()
    record_unchecked(audit.unchecked, queue, links, site, is_crawl_whole=crawl.status == "complete")
    # Where a kind was not looked for, a value whose page is gone may have moved to another.
    reported.classify(fixable=crawl.kinds)
    reported.set_acceptance(list(_acceptance_states(reported, acceptance)))
    reported.mark_audit(is_good=crawl.reason not in (Reason.INTERRUPTED, Reason.SITE_REPLACED))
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
