"""Accepted contacts that are open again, because they have spread to another page or their rule has expired."""

from collections.abc import Iterator

from schulcrawler.findings.acceptance import Acceptance, covering
from schulcrawler.model import Kind
from schulcrawler.store.reported import AcceptanceState, Reported


def acceptance_states(ledger: Reported, acceptance: Acceptance) -> Iterator[tuple[Kind, str, AcceptanceState]]:
    """How far the rules cover each contact that they name. A page that was not read counts as it was."""
    for kind, value, was_covered in ledger.current_contacts() if acceptance.has_rules else ():
        if not (rules := acceptance.rules_naming(value)):
            continue
        urls = ledger.pages_of(kind, value)
        in_force = [rule for rule in rules if not rule.is_expired]
        if all(covering(in_force, url) for url in urls):
            yield kind, value, "accepted"
        elif all(covering(rules, url) for url in urls):
            yield kind, value, "expired"
        elif was_covered or any(covering(rules, url) for url in urls):
            yield kind, value, "spread"
