"""The gate between a file and the store: every hit and every text that is kept passes it, and loses its passwords."""

import re
from collections.abc import Iterable
from html import unescape
from urllib.parse import unquote

from msgspec.structs import replace

from schulcrawler.finders.passwords import MASK, mask_passwords, password_spans
from schulcrawler.finders.words import WORDS
from schulcrawler.model import Content, Hit

_SHORTEST_REPEAT = 4  # Anything shorter is more likely another word.
_HOST = re.compile(r"@[\w-]+(?:\.[\w-]+)+")
_MOST_REPEATS = 1000


class Passwords:
    """The passwords of all logins in a file. Knowing them, it also masks one that is repeated outside its URL."""

    def __init__(self, contents: Iterable[Content]) -> None:
        self._written: set[str] = set()
        self._false_addresses: set[str] = set()
        for content in contents:
            for text in (*(segment.text for segment in content.segments), *(link.url for link in content.links)):
                for start, end in password_spans(text):
                    self._note(text, start, end)
        self._repeat = _pattern_of(self._written) if self._written else None

    def _note(self, text: str, start: int, end: int) -> None:
        password = text[start:end]
        self._written.add(password)
        # "info:info@host" and the like may name a real mailbox, which must stay a finding.
        is_name = password.lower() in WORDS["mailboxes"] or text.endswith(f"{password}:", 0, start)
        if not is_name and (host := _HOST.match(text, end)):
            self._false_addresses.add(f"{password}{host[0]}".lower())

    def mask(self, text: str) -> str:
        """Any text from the file, or any piece of one."""
        text = mask_passwords(text)
        return self._repeat.sub(MASK, text) if self._repeat else text

    def mask_hits(self, hits: list[Hit]) -> list[Hit]:
        """Without the "password@host" of a login, of which editors make a mail link."""
        if not self._written:
            return hits
        return [self._mask_hit(hit) for hit in hits if hit.value not in self._false_addresses]

    def _mask_hit(self, hit: Hit) -> Hit:
        # A disguise cannot be masked inside, and may reach far beyond the contact.
        raw = hit.value if hit.disguise and hit.raw not in hit.context else mask_passwords(hit.raw)
        value = hit.value
        if hit.kind == "url":
            value, raw = self._mask_parameters(value), self._mask_parameters(raw)
        return replace(
            hit,
            value=value,
            raw=raw,
            context=self.mask(hit.context),
            location=hit.location and self.mask(hit.location),
        )

    def _mask_parameters(self, url: str) -> str:
        """Only beside a login. Any other URL is the same finding on all pages, whatever passwords they hold."""
        if MASK not in url:
            return url
        head, mark, query = url.partition("?")
        return head + mark + self.mask(query)


def _pattern_of(written: set[str]) -> re.Pattern[str] | None:
    """Matches a password as a word of its own. In an address, a host or a path, a mask would only give it away."""
    spellings = {
        spelling
        for password in sorted(written)[:_MOST_REPEATS]
        for spelling in (password, unescape(password), unquote(password), unquote(unquote(password)))
        if len(spelling) >= _SHORTEST_REPEAT
    }
    words = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.compile(rf"(?<![\w@])(?<!\w[.-])(?<!//)(?:{words})(?!\w|[.-]\w|://|:\*\*\*)") if spellings else None
