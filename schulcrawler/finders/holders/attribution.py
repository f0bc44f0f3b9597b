"""Says whose each value in one file is, by all the places where it stands there."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache

from schulcrawler.finders.characters import WORD, as_shown, before
from schulcrawler.finders.holders.blocks import Block, block_at
from schulcrawler.finders.holders.columns import in_own_column
from schulcrawler.finders.holders.layout import Layout, title_of_document
from schulcrawler.finders.holders.lexicon import tag_of_written
from schulcrawler.finders.passages import is_header, is_in_flow, row_of_cell
from schulcrawler.model import NEW_PART, Content, Hit, Holder, Segment, TextMatch

# An office's contact stays one where a person is named beside it too, unless it is that person's at home.
_PRECEDENCE: tuple[Holder, ...] = ("private", "office", "work", "person", "unknown")
_MAX_OCCURRENCES = 6
_MIN_STREAK = 30
_MAX_ROW_LENGTH = 600  # characters
_LONGER_WORD = re.compile(r"[^\W\d_]{2,}")
_SHORT_TEXT = 500
_LIST_NAME = re.compile("list|kette|verzeichnis|adressen|kontakte|nummern", re.IGNORECASE)
_ONLY_LABEL = re.compile(r"(?i:e-?mail|tel|fax)\w*\.?:? ")
_CREDIT = re.compile(
    r"\b(?:(?:erstellt|erzeugt|generiert|gedruckt) mit|(?:generated|created|powered) (?:by|with)"
    r"|(?:programm?|software)\b.{0,40}\b(?:entwickelt|developed|copyright|version)|lizenz(?:iert)? für|licensed to)\b"
    r"|\A(?:programm|software) von .{5,80}(?:www\.|https?:)"
    r"|\b(?:programm|software) zur (?:organisation|verwaltung|auswertung) von\b"
    r"|\bV(?:ersion)?\.? ?\d+\.\d.{0,30}(?:©|\(c\)|copyright)|(?:©|\(c\)).{0,60}\bV(?:ersion)?\.? ?\d+\.\d",
    re.IGNORECASE,
)
_OWN_SITE = re.compile(r"(?:Diese|Unsere) (?:Homepage|Web|Internet|Seite wurde)")
_OWN_PEOPLE = re.compile(r"Webmaster|Kontakt:|\ban [A-ZÄÖÜ]|wart(?:in)?\b|Vorsitz|Ansprechp")  # who use the program


def _is_programs_credit(segment: Segment, match: TextMatch) -> bool:
    """Whether it stands in the line that a program prints into each of its exports, or alone right below that."""
    line = _line_of(segment.text, match)
    if _ONLY_LABEL.fullmatch(line.partition(match.raw)[0]):
        line = " ".join(before(segment.text, match.end, _SHORT_TEXT).split("\n")[-2:]) + line.partition(match.raw)[2]
    credit = _CREDIT.search(line) if len(line) <= _SHORT_TEXT else None
    return credit is not None and not (_OWN_PEOPLE.search(line, credit.end()) or _OWN_SITE.match(line))


class _RowCache:
    """Spares the rows of a long table of people their reading, once many like them have had the same holder."""

    def __init__(self) -> None:
        self._streaks: dict[Hashable, tuple[Holder, int]] = {}
        self._shape: Hashable = None
        self._row = -1

    def lookup(self, hit: Hit, layout: Layout, place: tuple[int, int] | None) -> Holder | None:
        if place is None or len(line := layout.lines[place[0]]) > _MAX_ROW_LENGTH or "\t" not in line:
            self._shape = None
            return None
        row, column = place
        tags = frozenset(map(tag_of_written, _LONGER_WORD.findall(line)))
        self._shape = line.count("\t", 0, column), hit.phone_type, tags
        # A line in between may be the heading of another table.
        is_next, self._row = 0 <= row - self._row <= 1, row
        holder, count = self._streaks.get(self._shape, (None, 0))
        if not is_next or count < _MIN_STREAK:
            return None
        layout.skip_to(row)
        return holder

    def record(self, holder: Holder) -> None:
        """Take the holder that the row just asked about turned out to have."""
        known, count = self._streaks.get(self._shape, (holder, 0))
        if known != holder or holder in ("office", "unknown"):
            self._streaks.pop(self._shape, None)
            if count >= _MIN_STREAK:
                self._streaks.clear()
        elif self._shape:
            self._streaks[self._shape] = holder, count + 1


def holders_in(
    content: Content, found: Sequence[tuple[Segment, TextMatch, Hit]], holder: Callable[[Hit, Block, Layout], Holder]
) -> dict[str, Holder]:
    """Return whose each value is, by all its places in one file."""
    locator, row_cache = _BlockLocator(content), _RowCache()
    holders: dict[str, Holder] = {}
    places: Counter[tuple[str, str]] = Counter()
    shown = {hit.value for segment, _, hit in found if segment.place == "text" and not segment.kinds}
    for segment, match, hit in found:
        if segment.kinds and segment.place in ("text", "link") and hit.value in shown:
            continue  # The same once more, without what stands around it.
        places[hit.value, hit.place] += 1
        if places[hit.value, hit.place] > _MAX_OCCURRENCES:
            continue
        page = locator.layout
        here = row_cache.lookup(hit, page, locator.place(segment, match) if len(found) > _MIN_STREAK else None)
        if here is None:
            here = "office" if _is_programs_credit(segment, match) else holder(hit, locator.block(segment, match), page)
            row_cache.record(here)
        holders[hit.value] = min(here, holders[hit.value], key=_PRECEDENCE.index) if hit.value in holders else here
    return holders


class _BlockLocator:
    """The running text of one file, in which the cells of a row share a line."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._offsets: dict[tuple[str, str | None], int] = {}
        self._last_separate: tuple[Segment, Layout] | None = None

    @cached_property
    def layout(self) -> Layout:
        pieces: list[str] = []
        length, last_row, headers = 0, None, []
        for segment in filter(self._is_running_text, self._content.segments):
            row = row_of_cell(segment.location) if segment.location else None
            if pieces:
                pieces.append("\t" if row and row == last_row else "\n")
                length += 1
            self._offsets.setdefault((segment.text, segment.location), length)
            if row or segment.label:
                self._offsets.setdefault(("", segment.location), length)
            headers += [length] if is_header(segment) else []
            pieces.append(segment.text)
            length, last_row = length + len(segment.text), row
        outline = self._content.outline
        layout = Layout("".join(pieces), outline.headings if outline else None, _as_title(self._content.file_name))
        layout.headings = layout.headings if outline else title_of_document(layout.lines)
        layout.headings |= {layout.place(start)[0]: NEW_PART for start in headers}
        return layout

    def place(self, segment: Segment, match: TextMatch) -> tuple[int, int] | None:
        """Return the line and the column of a match that stands in the running text."""
        layout = self.layout
        offset = self._offsets.get((segment.text, segment.location)) if segment.place in ("text", "hidden") else None
        return None if offset is None else layout.place(offset + match.start)

    def block(self, segment: Segment, match: TextMatch) -> Block:
        if place := self.place(segment, match):
            layout, row, column = in_own_column(self.layout, *place)
            return Block(layout, row, column, column + match.end - match.start, segment.label)
        if segment.place in ("text", "hidden"):
            # A reader may hand over a cell once more, in another reading.
            if (offset := self._offsets.get(("", segment.location))) is not None:
                return block_at(self.layout, offset, offset + len(segment.raw or match.raw), segment.label)
        elif (outline := self._content.outline) and (link := outline.links.get(_line_of(segment.text, match))):
            row, column = link
            return Block(self.layout, row, column, column, segment.label)
        if len(segment.text) <= _SHORT_TEXT:
            return _block_in_short_text(segment.text, match.start, match.end, segment.label)
        if not self._last_separate or self._last_separate[0] is not segment:
            self._last_separate = segment, Layout(segment.text)
        return block_at(self._last_separate[1], match.start, match.end, segment.label)

    def _is_running_text(self, segment: Segment) -> bool:
        return is_in_flow(segment, self._content.source) and segment.kinds is None


def _as_title(file_name: str) -> str:
    """Only the name of a list says whose its contacts are. That of a letter says who is to read it."""
    return " ".join(WORD.findall(as_shown(file_name))[:-1]).title() if _LIST_NAME.search(file_name) else ""


def _line_of(text: str, match: TextMatch) -> str:
    end = text.find("\n", match.end)
    return text[text.rfind("\n", 0, match.start) + 1 : end if end >= 0 else None]


@lru_cache(maxsize=64)
def _block_in_short_text(text: str, start: int, end: int, label: str) -> Block:
    """The links and attributes of a footer recur on every page."""
    return block_at(Layout(text), start, end, label)


def block_of_context(hit: Hit) -> Block:
    """Return what is left of the block in a stored hit, which is its line."""
    start = max(0, hit.context.find(hit.raw))
    return block_at(Layout(hit.context), start, start + len(hit.raw))
