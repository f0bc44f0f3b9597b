"""Cuts out the entry around a contact: its lines, such as a role, a name, a street and two numbers."""

import re
from collections.abc import Iterator
from functools import cached_property

from schulcrawler.finders.holders.cues import (
    CONTACTS,
    NAMES,
    NOUNS,
    ORGANISATIONS,
    ROLES,
    SUBJECTS,
    Cue,
    Line,
    read_line,
    tags_of,
)
from schulcrawler.finders.holders.layout import ENTRY, LINE_WINDOW, MAX_HEADING_LENGTH, MAX_NEUTRAL_LINES, Layout
from schulcrawler.finders.holders.lexicon import NO_TAG, Tag
from schulcrawler.model import NEW_PART

_DETAILS = CONTACTS | Tag.STREET | Tag.LABEL | Tag.PRIVATE | Tag.WORK  # what stands between an entry's contacts
_LETTERHEAD = ORGANISATIONS | Tag.DESK | Tag.REPRESENTS | Tag.STREET
_LINES_ABOVE = 9
_LINES_ABOVE_NAME = 3
LINES_BELOW = 5
MAX_PRINTED_LENGTH = 130  # characters of a line
_CONTACT_HEADINGS = ("kontakt", "contact", "contact us", "so erreichen sie uns")  # What follows stands by itself.
_LOWER_CASE_WORDS = re.compile(r" [a-zäöü]{2,} [a-zäöü]{2}")
_ENUMERATOR = re.compile(r"\A\S{1,4}\t")
# A pronoun, or a name in a field such as "Leitung: Tilda Probe. "
_BACK_REFERENCE = re.compile(
    r"\b(?:ihn|ihm|seiner|ihrer|erreichen sie|him|her|his)\b|\. (?:Er|Sie ist|He|She)\b"
    r"|:(?: [A-ZÄÖÜ][\w-]++| und){2,6}\. "
)
_ENQUIRY = re.compile(r"\b(?:(?:Anmeld|Meld|Inf|Rückfrag|Frag)\w+.{0,40} (?:bei|an) |Ausk[uü]nft)")
_LONGEST_LABEL = len("Telefonnummer: ")
_ASIDE = re.compile(r" ?[(–,]| - ")  # which follows a contact, and makes no sentence of its line
_REMARK = re.compile(
    r"[ \xa0\t]?\([^()\t]{1,60}\)(?!:)|, [\w ]{1,20}\)|[ \xa0](?:privat|dienstlich|abends)\b(?!:| ?[+(\d])"
)


def _is_wrapped_sentence(line: str, following: str) -> bool:
    """Whether a document's line breaks off in the middle of a sentence."""
    line = _ENUMERATOR.sub("", line)
    is_open = line[-1:].isalpha() or line.endswith(",")
    is_open = is_open and len(line) <= MAX_PRINTED_LENGTH and "\t" not in line + following
    return is_open and len(line) > MAX_PRINTED_LENGTH // 3 and _LOWER_CASE_WORDS.search(line) is not None


class Entry:
    """The cues of the entry that a contact belongs to. `before` and `after` are in reading order."""

    def __init__(self, layout: Layout, row: int, start: int, end: int, label: str) -> None:
        self.layout, self._row, self._outer_label = layout, row, label
        text = layout.lines[row]
        if layout.is_wrapped and row and _is_wrapped_sentence(preceding := layout.lines[row - 1], text):
            preceding = _ENUMERATOR.sub("", preceding)
            text, start, end = f"{preceding} {text}", start + len(preceding) + 1, end + len(preceding) + 1
        offset = max(0, start - LINE_WINDOW) if len(text) > 2 * LINE_WINDOW else 0
        self._text = text[offset : end + LINE_WINDOW] if len(text) > 2 * LINE_WINDOW else text
        self._start, self._end = start - offset, end - offset
        line = read_line(self._text)
        self.is_in_row = "\t" in self._text
        is_field = self._start <= _LONGEST_LABEL and _ASIDE.match(self._text, self._end)
        self.is_prose = line.is_prose and not (self.is_in_row or is_field)
        self.line_tags = line.tags
        self._head = self._without_remarks([cue for cue in line.cues if cue.end <= self._start])
        self._enquiry = _ENQUIRY.search(self._text, 0, self._start)
        tail = [cue for cue in line.cues if cue.start >= self._end]
        remark = _REMARK.match(self._text, self._end)
        self._remark = [cue for cue in tail if remark and cue.end <= remark.end()]
        self._tail = tail[len(self._remark) :]
        self.has_sentence_above = False  # one that mentions an organisation, and does not lead up to the contact
        self.before = self._entry_before()
        self.after = self._remark + list(self._entry_after())
        self.tags = tags_of(self.before + self.after)

    @cached_property
    def titles(self) -> list[Line]:
        return self.layout.titles(self._row)

    @property
    def is_in_imprint(self) -> bool:
        return any(title.tags & Tag.REPRESENTS for title in self.titles)

    def _has_own_subject(self) -> bool:
        return any(cue.tag in SUBJECTS for cue in self._head)

    def _without_remarks(self, cues: list[Cue]) -> list[Cue]:
        """Drop what stands in brackets after another contact, and so speaks of that one."""
        kept, remark_end = [], 0
        for cue in cues:
            if cue.end > remark_end:
                kept.append(cue)
            if cue.tag in CONTACTS and (remark := _REMARK.match(self._text, cue.end)):
                remark_end = remark.end()
        return kept

    def _entry_before(self) -> list[Cue]:
        entry: list[Cue] = []
        seen, neutral, above_name = NO_TAG, 0, 0
        # A sentence with a noun of its own is no longer about whoever the one before named, unless that is a helper.
        is_continued = self.line_tags & Tag.FULL_STOP and _BACK_REFERENCE.search(self._text, 0, self._start)
        new_sentence = SUBJECTS if is_continued or self.line_tags & (Tag.VOLUNTEER | Tag.FAMILY) else SUBJECTS | NOUNS
        for cues in self._lines_upwards():
            above_name += bool(seen & Tag.NAME)
            neutral = 0 if tags_of(cues) & (SUBJECTS | _DETAILS) else neutral + 1
            is_other_entry = seen & Tag.NAME and tags_of(cues) & ENTRY
            is_next_entry = seen & ~_DETAILS and tags_of(cues) & CONTACTS
            if is_other_entry or is_next_entry or neutral > MAX_NEUTRAL_LINES or above_name > _LINES_ABOVE_NAME:
                break
            # Above a name and its role, only the organisation still belongs to the entry. The rest may be a menu.
            if above_name > 1 and seen & (ROLES | Tag.UNIT) and not tags_of(cues) & _LETTERHEAD:
                break
            for cue in reversed(cues):
                is_other_contact = cue.tag in CONTACTS and seen & ~(_DETAILS | Tag.AFTER_HOURS)
                if is_other_contact or (cue.tag is Tag.FULL_STOP and seen & new_sentence):
                    return entry[::-1]
                entry.append(cue)
                seen |= cue.tag
        return entry[::-1]

    def _lines_upwards(self) -> Iterator[list[Cue]]:
        yield self._head
        is_whole = self._has_own_subject() and self.is_in_row
        if is_whole or self._is_letterhead() or self.is_prose or self._subject_follows():
            return
        is_field = any(cue.tag is Tag.NAME and ":" in self._text[: cue.start] for cue in self._head)
        for row in range(self._row - 1, max(-1, self._row - 1 - _LINES_ABOVE), -1):
            text, is_sentence = self.layout.lines[row], self.layout.is_prose(row)
            if text.endswith("___"):
                return  # The label of a form's blank says nothing of what follows the form.
            if self._begins_entry(row + 1) or (text.lower() in _CONTACT_HEADINGS and not self._is_under_name(row)):
                return
            # A sentence belongs to the entry only if it leads up to it.
            if is_sentence and not (len(text) <= LINE_WINDOW and text.endswith(":")) and len(text) > MAX_HEADING_LENGTH:
                return
            line, is_field = self.layout.line(row), is_field or text.startswith("Name")
            if (self._enquiry or is_field) and line.tags & ORGANISATIONS and ":" in text[:-1]:
                return  # "Veranstalter: …" is another field of the invitation.
            if line.tags & ORGANISATIONS and not text.endswith(":"):
                self.has_sentence_above |= is_sentence or bool(text[-1] in ".!" and _LOWER_CASE_WORDS.search(text))
            yield list(line.cues)
            if is_sentence and not line.tags & ROLES:
                return

    def _is_letterhead(self) -> bool:
        """Whether its line begins with an organisation, its street and its town, and has nobody's name right above."""
        tags = [cue.tag for cue in self._head]
        if tags[:1] != [Tag.ORGANISATION] or tags.count(Tag.STREET) < 2:
            return False
        return not (self._row and self.layout.line(self._row - 1).tags & NAMES)

    def _begins_entry(self, row: int) -> bool:
        """A heading does, unless it is a name with its role above it, or has another heading above."""
        headings = self.layout.headings
        if row not in headings or (headings[row] != NEW_PART and self._labels_own_field(row)):
            return False
        return headings[row] == NEW_PART or not (headings.get(row - 1) or self.layout.line(row).tags & NAMES)

    def _labels_own_field(self, row: int) -> bool:
        """As a heading "Anschrift" does, below one that is somebody's name."""
        is_label = self.layout.line(row).tags is Tag.LABEL and self.layout.lines[row].lower() not in _CONTACT_HEADINGS
        return is_label and any(title.tags is Tag.NAME for title in self.titles[:-1])

    def _is_under_name(self, row: int) -> bool:
        """As "Kontakt" is on somebody's card or own page. In an imprint, it heads the organisation's."""
        above = self.titles[:-1] if self.is_in_imprint else [*self.titles[:-1], self.layout.line(row - 1)]
        is_named = any(line.tags & Tag.NAME and not line.is_prose for line in above)
        return row > 0 and row not in self.layout.headings and is_named

    def _subject_follows(self) -> bool:
        """As in "030 23125100 Frau Probe". A name that a further contact follows belongs to that one."""
        tags = tags_of(self._tail)
        is_open = not self.is_in_row or self._start == 0
        is_sentence_over = tags & (Tag.NUMBER | Tag.FULL_STOP)
        return bool(tags & SUBJECTS) and is_open and not is_sentence_over and not self._has_own_subject()

    def _entry_after(self) -> Iterator[Cue]:
        if self._subject_follows():
            yield from self._tail
            return
        for cue in self._tail:
            if cue.tag in SUBJECTS | Tag.FULL_STOP:
                return
            yield cue
        if self.is_in_row and self._has_own_subject():
            return
        for row in range(self._row + 1, min(len(self.layout.lines), self._row + 1 + LINES_BELOW)):
            line = self.layout.line(row)
            if line.tags & ~_DETAILS or row in self.layout.headings:
                return
            yield from line.cues
