"""The gate between a file and the store: every hit and every text that is kept passes it, and loses its passwords."""

import re
from collections.abc import Iterable
from html import unescape
from urllib.parse import unquote

from msgspec.structs import replace

from schulcrawler.finders.passwords import MASK, mask_passwords, password_spans
from schulcrawler.model import Content, Hit

_SHORTEST_REPEAT = 4  # Anything shorter is more likely another word.
_MOST_REPEATS = 1000


class Passwords:
    """The passwords of all logins in a file. Knowing them, it also masks one that is repeated outside its URL."""

    def __init__(self, contents: Iterable[Content]) -> None:
        self._written: set[str] = set()
        for content in contents:
            for text in (*(segment.text for segment in content.segments), *(link.url for link in content.links)):
                self._written.update(text[start:end] for start, end in password_spans(text))
        self._repeat = _pattern_of(self._written) if self._written else None

    def mask(self, text: str) -> str:
        """Any text from the file, or any piece of one."""
        text = mask_passwords(text)
        return self._repeat.sub(MASK, text) if self._repeat else text

    def mask_hit(self, hit: Hit) -> Hit:
        if not self._written:
            return hit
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
