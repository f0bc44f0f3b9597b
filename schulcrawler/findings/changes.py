"""Compares an audit with what the owner has been told before."""

from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.findings.look_alikes import doubt_look_alikes
from schulcrawler.model.outcomes import Crawl
from schulcrawler.store.database import Audit, Store


def settle(store: Store, audit: Audit, crawl: Crawl) -> None:
    """Decide what this audit calls new, known, fixed and not rechecked. Reading findings only looks that up."""
    doubt_look_alikes(store, audit)
    # A broken server may answer 404 to everything, and that fixes nothing.
    was_down = crawl.status == "failed" and not crawl.pages_read
    # Where a kind was not looked for, a value whose page is gone may have moved to another.
    store.settle_changes(audit, personal_kinds(), fixable=() if was_down else crawl.kinds)
