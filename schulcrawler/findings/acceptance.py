"""Contacts that the owner publishes on purpose."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from fnmatch import translate
from urllib.parse import unquote

from schulcrawler.config.options import AcceptRule
from schulcrawler.findings.records import RuleWarning
from schulcrawler.findings.spelling import folded, spellings

_ORIGIN = re.compile(r"^https?://[^/]*", re.IGNORECASE)


def _any_of(globs: Iterable[str]) -> re.Pattern[str]:
    # Brackets are common in URLs, so only * and ? are special.
    return re.compile("|".join(translate(glob.replace("[", "[[]")) for glob in globs))


def _path(url: str) -> str:
    """A page or a page glob, without the origin and the closing slash that its spellings differ in."""
    path = unquote(_ORIGIN.sub("", url))
    return (path if path.startswith(("/", "*")) else f"/{path}").removesuffix("/")


class Rule:
    """An accept rule, ready to be matched against values and pages."""

    def __init__(self, rule: AcceptRule, region: str, today: date) -> None:
        self.given = rule
        self.is_expired = rule.until is not None and rule.until < today
        self.is_used = False
        self._values = _any_of(spellings(rule.value, region))
        self._pages = _any_of(map(_path, rule.pages)) if rule.pages else None

    def names(self, value: str) -> bool:
        return bool(self._values.fullmatch(value))

    def covers(self, url: str) -> bool:
        if self._pages is None:
            return True
        path = _path(url)
        return any(self._pages.fullmatch(spelling) for spelling in (path, f"{path}/"))


class Acceptance:
    """The accept rules of one audit."""

    def __init__(self, rules: Sequence[AcceptRule], region: str, today: date) -> None:
        self._rules = [Rule(rule, region, today) for rule in rules]

    def rules_for(self, value: str) -> list[Rule]:
        """The rules in force that name a value. They then count as used."""
        if not self._rules:
            return []
        value = folded(value)
        rules = [rule for rule in self._rules if not rule.is_expired and rule.names(value)]
        for rule in rules:
            rule.is_used = True
        return rules

    def warnings(self, *, saw_everything: bool) -> list[RuleWarning]:
        """Only an audit that saw the whole site can call a rule unused."""
        return [
            RuleWarning(
                problem="expired" if rule.is_expired else "unused", value=rule.given.value, until=rule.given.until
            )
            for rule in self._rules
            if rule.is_expired or (saw_everything and not rule.is_used)
        ]
