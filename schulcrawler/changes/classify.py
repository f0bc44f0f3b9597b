"""Compares an audit with what the owner has been told before."""

from schulcrawler.changes.misread import doubt_look_alikes
from schulcrawler.changes.reopened import acceptance_states
from schulcrawler.changes.unread_pages import count_walls_only, has_missed_contacts
from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.findings.acceptance import Acceptance
from schulcrawler.model.outcomes import Crawl, Reason
from schulcrawler.store.database import Audit, Store


def classify(store: Store, audit: Audit, crawl: Crawl, acceptance: Acceptance) -> bool:
    """Decide what this audit calls new, known, fixed and not rechecked. Reading findings only looks that up.

    Returns whether an open contact was not rechecked.
    """
    doubt_look_alikes(store, audit)
    ledger, misses = store.ledger(audit), store.misses(audit)
    if crawl.status == "failed":
        count_walls_only(misses)
        ledger.keep_previous_state()
        ledger.mark_audit(is_good=False)
        return True
    has_missed = True
    # The first pages of a wall look like pages that were edited, so an interrupted audit keeps the earlier readings.
    if crawl.reason is not Reason.INTERRUPTED:
        store.earlier_pages(audit).delete_superseded()
        has_missed = has_missed_contacts(misses, acceptance, crawl.kinds)
    # Where a kind was not looked for, a value whose page is gone may have moved to another.
    ledger.settle(personal_kinds(), fixable=crawl.kinds)
    ledger.set_covers(list(acceptance_states(ledger, acceptance)))
    ledger.mark_audit(is_good=not has_missed and Reason.SITE_REPLACED is not crawl.reason)
    return has_missed
