"""The rules of one origin's robots.txt, by RFC 9309."""

import math
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote_to_bytes

from protego import Protego

from schulcrawler.languages.wording import Message
from schulcrawler.model import PageUrl, Reason, Skip
from schulcrawler.system.charset import decode
from schulcrawler.system.unpacking import BrokenStreamError, gunzipped

TOKEN = "schulcrawler"
MAX_BYTES = 500 * 1024
_NO_SERVER = ("connection_refused", "unknown_host", "no_connection", "unreachable")
_EVERYBODY = re.compile(r"[\"']?\*++(?![\w.-])")
_ESCAPED_BYTES = re.compile(r"(?:%[89a-fA-F][0-9a-fA-F])+")
_AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agent[ \t]*:[ \t]*([^#\n]*).*", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Robots:
    """What an origin lets us request."""

    rules: Protego | None = None  # None allows everything
    failure: Skip | None = None  # an unreachable file forbids everything

    @classmethod
    def parse(cls, body: bytes) -> "Robots":
        try:
            body = _unpacked(body)
        except BrokenStreamError:
            return cls(failure=Skip(Reason.CONNECTION, Message("cut_off")))
        lines = decode(body).splitlines()
        if len(body) >= MAX_BYTES:
            lines.pop()  # A rule that is cut off would match other URLs.
        return cls(Protego.parse(_AGENT_LINE.sub(_exact_agent, "\n".join(map(_in_one_charset, lines)))))

    def refusal(self, url: str) -> Skip | None:
        if failure := self.failure:
            if failure.reason in (Reason.CERTIFICATE, Reason.CHALLENGE, Reason.GAVE_UP, Reason.INTERRUPTED):
                return Skip(failure.reason, failure.detail)
            is_down = failure.cause.code in _NO_SERVER  # Then robots.txt has nothing to do with it.
            detail = failure.cause if is_down else Message("robots_unreachable", cause=failure.cause)
            return Skip(Reason.ROBOTS_UNREACHABLE, detail)
        return Skip(Reason.ROBOTS) if self.rules and not self.rules.can_fetch(_in_one_charset(url), TOKEN) else None

    @property
    def crawl_delay(self) -> float:
        delay = (self.rules and self.rules.crawl_delay(TOKEN)) or 0
        return delay if math.isfinite(delay) else 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self.rules.sitemaps) if self.rules else []

    def invitation(self) -> list[str]:
        """Return the lines with which an owner allows every URL to us alone."""
        pace = [f"Crawl-delay: {self.crawl_delay:g}"] if self.crawl_delay else []
        return [f"User-agent: {TOKEN}", "Allow: /", *pace]


class RobotsByOrigin(dict[str, Robots]):
    """The robots.txt files that an audit has read."""

    def of(self, url: PageUrl) -> Robots:
        """Return the rules for a URL. An origin whose file was not requested yet has none."""
        return self.get(url.origin) or Robots()


def _exact_agent(line: re.Match[str]) -> str:
    # Protego would take "schul" for us, and "schulcrawler/1.0" for somebody else.
    if TOKEN in re.findall(r"[a-z_-]+", line[1].lower()):
        return f"User-agent: {TOKEN}"
    return "User-agent: *" if _EVERYBODY.match(line[1]) else "User-agent: other"


def _unpacked(body: bytes) -> bytes:
    """A file that was packed once more than its headers say would read as one without rules."""
    unpacked = b""
    for piece in gunzipped(body):
        unpacked += piece
        if len(unpacked) >= MAX_BYTES:
            break
    return unpacked[:MAX_BYTES]


def _in_one_charset(text: str) -> str:
    """Spells Latin-1's %FC as UTF-8, like the "ü" of a decoded rule. Protego would take all such bytes for one."""
    if "%" not in text or text.lstrip().lower().startswith("sitemap"):
        return text
    return _ESCAPED_BYTES.sub(lambda run: quote(_as_letters(unquote_to_bytes(run[0]))), text)


def _as_letters(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")
