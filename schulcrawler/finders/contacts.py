"""Search a text for addresses and URLs once, though the email, URL and domain finders each ask for them."""

import re
from functools import cached_property, lru_cache

from schulcrawler.finders.characters import without_colours
from schulcrawler.finders.emails import lone_address, search_emails
from schulcrawler.finders.records import Contact
from schulcrawler.finders.spellings import LOOSE_DOT
from schulcrawler.finders.urls import search_urls

# Every address and URL holds a dot, a colon, the bracket of a "[dot]" or that word alone.
_ANCHOR = re.compile(rf"[.:(\[{{<⟨]|{LOOSE_DOT}")
_SHORT_TEXT = 8_000
_LONG_TEXT = 1_000_000


class Contacts:
    """The addresses and URLs of one text, of any confidence."""

    def __init__(self, text: str) -> None:
        self._text = without_colours(text)
        if address := lone_address(text):
            self.addresses, self.urls = [address], []
        else:
            self.addresses = search_emails(self._text)

    @cached_property
    def urls(self) -> list[Contact]:
        return search_urls(self._text, self.addresses)


# Short texts also recur from page to page, in headers and footers.
_of_short_text = lru_cache(maxsize=512)(Contacts)
_of_long_text = lru_cache(maxsize=8)(Contacts)


def contacts_in(text: str) -> Contacts:
    """Return the contacts in `text`. They are shared between callers, who must not change them."""
    if len(text) <= _SHORT_TEXT:
        return _of_short_text(text if "." in text or _ANCHOR.search(text) else "")
    return _of_long_text(text) if len(text) <= _LONG_TEXT else Contacts(text)
