"""The organisation whose site it is, by what it calls itself."""

import re
from collections.abc import Iterable
from typing import Self

from schulcrawler.finders.characters import WORD, unaccented
from schulcrawler.finders.emails import search_emails
from schulcrawler.finders.holders import lexicon
from schulcrawler.finders.holders.cues import ORGANISATIONS, ROLES, is_prose, names_club, read_line
from schulcrawler.finders.holders.layout import MAILBOX
from schulcrawler.finders.holders.lexicon import LISTS, Tag
from schulcrawler.finders.holders.mailboxes import abbreviates, is_named_mailbox, is_private_provider, is_role_mailbox
from schulcrawler.model import Content

SCHOOL = re.compile(
    r"(?<!musik)(?<!hoch)(?<!tanz)(?<!ski)(?<!reit)(?<!ball)(?<!wehr)schule\b|gymnasium|kolleg\b"
    r"|\b(?:schul(?:zentrum|verbund|campus)|igs|kgs|brg|ggs|bbs|htl|kita|kindergarten|kindertagesstätte|kinderhaus)\b",
    re.IGNORECASE,
)
_IMPRINT = re.compile(r"impressum|imprint|legal-?notice|offenlegung", re.IGNORECASE)
_TITLE_PARTS = re.compile(r" [|–—·•:-]+ |[,:©]")
_ABBREVIATION = re.compile(r"([a-z][^aeiouy]{1,4}?[a-z])(?:e?mail|homepage|info|post|web|ev)?")
_LAST_PART = re.compile(r"(?:verein|[ck]lub|ge(?:meinschaft|meinde|sellschaft)|freunde|chor|kapelle|schule|wehr)\Z")
_MAX_NAME_LENGTH = 90  # characters
_EDGE_LINES = 40  # of a page, in which its header or its footer stands
_LONG_WORD = 5  # letters
_SITE_WIDE_PAGES = 3


def is_imprint(url: str) -> bool:
    """Whether a page is the one on which a site says who runs it."""
    return _IMPRINT.search(url) is not None


class Organisation:
    """The words of a site's name, domain and titles, and of the names in its footer and imprint."""

    def __init__(self, name: str, host: str, texts: Iterable[str], page_count: int = 1) -> None:
        """`texts` are those of the start page and the imprint, each with its title first."""
        self._page_count, self.domain = page_count, host.removeprefix("www.")
        names, titles = [name, *_labels(host)], [name, host]
        for text in texts:
            title, *lines = _without_mailboxes(text).split("\n")
            titles.append(title)
            names += _TITLE_PARTS.split(title) if _may_be_name(title) else ()
            for line in filter(_may_be_name, lines[:_EDGE_LINES] + lines[_EDGE_LINES:][-_EDGE_LINES:]):
                parts = _TITLE_PARTS.split(line)
                names += (part for part in parts if "©" in line or read_line(part).tags & ORGANISATIONS)
            own = (
                one for one in MAILBOX.findall(text.lower()) if is_role_mailbox(one) and not is_private_provider(one)
            )
            names += (label for address in own for label in _labels(address.rpartition("@")[2]))
        self.is_club = names_club(names)
        self.is_school = not self.is_club and any(map(SCHOOL.search, titles))
        self._words: set[str] = set()
        self._initials: set[str] = set()
        for one in names:
            words = WORD.findall(unaccented(one))
            if not read_line(one).tags & (Tag.NAME | ROLES & ~Tag.PASTIME):
                self._initials.add("".join(map(_initials_of, words)))
                initials = "".join(word[0] for word in words)
                self._words.update(words, (initials[:length] for length in range(2, len(initials) + 1)))
        self._words |= {re.sub("([aou])e", r"\1", word) for word in self._words}
        self._words = {word for word in self._words if len(word) > 1} - LISTS["not_names"]
        self._long_words = {word for word in self._words if len(word) > 3}

    @classmethod
    def of_file(cls, content: Content) -> Self:
        """That of a site which has no other file. A document has no title, and may begin with its sender's name."""
        title = "" if content.outline else "\n"
        return cls("", "", [title + segment.text for segment in content.segments if segment.place == "text"])

    def is_everywhere(self, page_count: int) -> bool:
        """Whether what stands on so many pages is part of the header or the footer."""
        return page_count >= max(_SITE_WIDE_PAGES, self._page_count / 2)

    def is_named_in(self, address: str) -> bool:
        """Whether a mailbox is built from the organisation's name, and from no person's."""
        local, used = unaccented(address.partition("@")[0]), []
        if self._is_abbreviated_in(local) or self._is_parted_in(local):
            return True
        parts = [part for part in WORD.findall(local) if len(part) > 3] if re.search("[._]", local) else []
        if not all(is_role_mailbox(f"{part}@x.x") or any(word in part for word in self._long_words) for part in parts):
            return False  # "oltrop.gs-eichenau" is somebody's there.
        for word in sorted(self._words, key=lambda word: (-len(word), word)):
            # A short word may be in any name by chance, unless it begins the mailbox or stands by itself.
            pattern = word if len(word) >= _LONG_WORD else rf"(?<![a-z]){word}|{word}(?![a-z])"
            local, count = re.subn(pattern, ".", local, count=1)
            used += [word] * count
        rest = WORD.findall(local)
        if any(lexicon.is_given_name(word) or lexicon.is_surname(word) for word in rest):
            return False
        if not any(len(word) >= _LONG_WORD for word in used):
            return bool(used) and not rest and not is_named_mailbox(address)
        # A town's name alone is in many private mailboxes too.
        is_organisation = any(lexicon.tag_of(word) & ORGANISATIONS for word in used)
        is_whole = sum(map(len, rest)) <= 3 and (len(used) + len(rest) > 1 or not lexicon.is_surname(used[0]))
        return (is_organisation or is_whole) and not (rest and is_named_mailbox(f"{'.'.join(rest)}@x.x"))

    def _is_parted_in(self, local: str) -> bool:
        """As "Zwergenbude" is in "zwergen.bude"."""
        words = WORD.findall(local)
        return len(words) > 1 and "".join(words) in self._long_words and not any(map(lexicon.is_given_name, words))

    def _is_abbreviated_in(self, local: str) -> bool:
        """As "Eichenauer Heimat- und Geschichtsverein" is in "ehgv2007" and "ehgv-post"."""
        found = _ABBREVIATION.fullmatch("".join(WORD.findall(local)))
        if not found or lexicon.is_given_name(found[1]):
            return False
        return any(abbreviates(found[1], initials) for initials in self._initials)


def _without_mailboxes(text: str) -> str:
    """In any spelling. Else the webmaster's, in a copyright line, would be built from the site's words."""
    edges = [0, *(edge for match, _ in search_emails(text) for edge in (match.start, match.end)), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _may_be_name(line: str) -> bool:
    return len(line) <= _MAX_NAME_LENGTH and not is_prose(line)


def _initials_of(word: str) -> str:
    """Those of "Sportverein" are "sv", and "TSV" is its own."""
    if len(word) <= 4 and lexicon.tag_of(word) & ORGANISATIONS:
        return word
    last_part = _LAST_PART.search(word, 1)
    return word[0] + (last_part[0][0] if last_part else "")


def _labels(host: str) -> list[str]:
    return [label for label in host.split(".")[:-1] if label != "www"]
