"""The rules of one origin's robots.txt, by RFC 9309."""

import math
import re
from dataclasses import dataclass

from protego import Protego

from schulcrawler.model.details import Cause
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.readers.charset import decode

TOKEN = "schulcrawler"
MAX_BYTES = 500 * 1024
_AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agent[ \t]*:[ \t]*([^#\n]*).*", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Robots:
    """What an origin lets us request."""

    rules: Protego | None = None  # None allows everything
    failure: Skip | None = None  # an unreachable file forbids everything

    @classmethod
    def parse(cls, body: bytes) -> "Robots":
        lines = decode(body).splitlines()
        if len(body) >= MAX_BYTES:
            lines.pop()  # Half a rule would be another rule.
        return cls(Protego.parse(_AGENT_LINE.sub(_exact_agent, "\n".join(lines))))

    def refusal(self, url: str) -> Skip | None:
        if failure := self.failure:
            if failure.reason in (Reason.CERTIFICATE, Reason.CHALLENGE, Reason.GAVE_UP, Reason.INTERRUPTED):
                return Skip(failure.reason, failure.detail)
            return Skip(Reason.ROBOTS_UNREACHABLE, Cause.ROBOTS_UNREACHABLE(cause=failure.cause))
        return Skip(Reason.ROBOTS) if self.rules and not self.rules.can_fetch(url, TOKEN) else None

    @property
    def crawl_delay(self) -> float:
        delay = (self.rules and self.rules.crawl_delay(TOKEN)) or 0
        return delay if math.isfinite(delay) else 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self.rules.sitemaps) if self.rules else []

    def invitation(self) -> list[str]:
        """The lines with which an owner lets us, and nobody else, into everything."""
        pace = [f"Crawl-delay: {self.crawl_delay:g}"] if self.crawl_delay else []
        return [f"User-agent: {TOKEN}", "Allow: /", *pace]


def _exact_agent(line: re.Match[str]) -> str:
    # Protego would take "schul" for us, and "schulcrawler/1.0" for somebody else.
    names = re.findall(r"[a-z_-]+|\*", line[1].lower())
    return f"User-agent: {TOKEN if TOKEN in names else '*' if names[:1] == ['*'] else 'other'}"
