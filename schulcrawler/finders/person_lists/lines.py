"""A file's text as the lines in which a list may stand."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, zip_longest
from string import digits
from typing import NamedTuple

from schulcrawler.finders.characters import plain_spelling, unaccented
from schulcrawler.finders.holders.cues import is_prose
from schulcrawler.finders.holders.layout import title_of_document
from schulcrawler.finders.holders.lexicon import is_given_name, is_surname
from schulcrawler.finders.passages import is_in_flow, row_of_cell
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE, count_names
from schulcrawler.model import Content, Segment

_GOES_ON = re.compile(r"(?:,| und| and| sowie|[a-zäöüß]-)\s*\Z")
_IN_SENTENCE = re.compile(
    r" (?:d(?:e[mnrs]|ie|as)|eine?[mnr]?|a[mn]|i[mn]|vo[mn]|zu[mr]?|mit|für|bei|auf)\n"
    r"|[^.:!?]\n(?!v[oa]n |de[rn]? [A-Z]\w+,|zu )[a-zäöü]{2,} "
)
_REST_OF_NAME = re.compile(r"(?:[A-ZÄÖÜ][\w-]+|\(\w+\))(?:, | und | \()")
_HYPHENATED = re.compile(r"-\s*\n(?=[a-zäöüß])(?!und )")
# In a line of capitals. Other short words are abbreviations.
_CAPITALS = re.compile(r"(?<= )(?:AUS|DE[MNRS]|DIE|UND|FÜR|VON|MIT|I[MN])\b|(?<=\d)[A-F]\b|(?P<word>\b[^\W\d_]{3,})")
_ORNAMENTS = re.compile(r"\A[^\w(„\"]+|:\Z")
_TYPED_GAP = re.compile(r"(?<=\S)  +")
_PAGE = re.compile(r"\bpage \d+\Z")
_ROW_OF_NAMES = re.compile(r"(?:Name|Kind|Schüler)[^\t]{0,15}(?:\t[^\t\d]+){5,}\Z")
_NAME_COLUMN = re.compile(r"(?:vor|nach|familien|(?:be)?nutzer)?name", re.IGNORECASE)
_SMALL_NAME = re.compile(r"[a-zß-ÿ-]{2,}(?:[. ][a-zß-ÿ-]{2,})?")
_WRAPPED_LENGTH = 45  # characters
_SHORT, _SAMPLE = 20, 400  # characters of a line, by which prose is told
_MAX_COLUMN = 60


class Line(NamedTuple):
    """A row of a table, an item of a list, a heading or a paragraph."""

    text: str
    segment: Segment
    is_prose: bool = False
    level: int | None = None  # if the markup makes it a heading

    @property
    def is_printed(self) -> bool:
        """Whether its tabs are only wide gaps, which need not part it as they do the other rows."""
        return self.segment.ocr or _PAGE.search(self.segment.location or "") is not None


def _line(text: str, segment: Segment) -> Line:
    text = _CAPITALS.sub(_in_usual_case, text) if text.isupper() else text
    if len(text) > _SHORT and "\t" not in text and is_prose(text[:_SAMPLE]):
        return Line(text, segment, is_prose=True)
    has_typed_columns = "\t" not in text and text.count("  ") > 1  # One double space is a slip.
    return Line(_TYPED_GAP.sub("\t", text) if has_typed_columns else text, segment)


def _in_usual_case(found: re.Match[str]) -> str:
    word = found[0].lower()
    if not found["word"]:
        return word
    return word.capitalize() if len(word) > 3 or word == "die" or is_given_name(word) else found[0]


def texts_of(content: Content) -> Iterator[list[Segment]]:
    """Yield the running text, each sheet, and each text that stands apart, such as a comment or a caption."""
    segments = [segment for segment in content.segments if segment.admits("person_list") and not segment.raw]
    flows: dict[str | None, list[Segment]] = {}
    for segment in segments:
        if is_in_flow(segment, content.source) and not (segment.location or "").endswith(("header", "footer")):
            cell = row_of_cell(segment.location) if segment.location else None
            flows.setdefault(cell[0] if cell else None, []).append(segment)
        else:
            yield [segment]
    yield from flows.values()


def lines_of(segments: list[Segment], content: Content) -> list[Line]:
    """Return the lines of one of those texts. Cells keep their columns, and a wrapped paragraph is one line."""
    lines: list[Line] = []
    for row, group in groupby(segments, lambda segment: segment.location and row_of_cell(segment.location)):
        if row:
            cells = {_column(str(cell.location).rstrip(digits)): cell for cell in group}
            texts = (" ".join(cells[at].text.split()) if at in cells else "" for at in range(max(cells) + 1))
            lines.append(Line("\t".join(texts), cells[min(cells)]))
        else:
            lines += (_line(text.rstrip(" "), one) for one in group for text in plain_spelling(one.text).split("\n"))
    if content.outline and segments[0].place == "text":
        levels = content.outline.headings
    else:
        lines = list(_unwrapped(lines))
        levels = title_of_document([line.text for line in lines])
    headed = (_as_heading(line, levels[row]) if row in levels else line for row, line in enumerate(lines))
    return list(_upright(_paired(_capitalised(headed))))


def has_name_column(text: str) -> bool:
    """Whether a text may have a column of given names or of accounts."""
    return "orname" in text or "tzername" in text


def _capitalised(lines: Iterator[Line]) -> Iterator[Line]:
    """In such a table, "probe" and "tilda.probe" are names."""
    columns: list[int] = []
    for line in lines:
        cells = line.text.split("\t")
        if not cells[1:] or has_name_column(line.text):
            columns = [at for at, cell in enumerate(cells) if cells[1:] and _NAME_COLUMN.fullmatch(cell)]
        elif small := [at for at in columns if at < len(cells) and _SMALL_NAME.fullmatch(cells[at])]:
            spelled = (cell.replace(".", " ").title() if at in small else cell for at, cell in enumerate(cells))
            line = line._replace(text="\t".join(spelled))
        yield line


def _paired(lines: Iterator[Line]) -> Iterator[Line]:
    """Join given names and surnames that take turns, as a printed seating plan has them."""
    for is_word, group in groupby(lines, lambda line: line.text.istitle() and line.text.replace("-", "").isalpha()):
        words = list(group)
        plain = [unaccented(line.text) for line in words] if is_word else []
        first = next((at for at, word in enumerate(plain) if is_given_name(word)), 0)
        given, others = (sum(map(is_given_name, plain[at::2])) for at in (first, first + 1))
        if given >= max(FEWEST_PEOPLE, 4 * others) and 4 * sum(map(is_surname, plain[first + 1 :: 2])) > given:
            first -= first > 0 and (len(words) - first) % 2  # Then the surnames come first.
            pairs = zip(words[first::2], words[first + 1 :: 2], strict=False)
            words[first:] = (one._replace(text=f"{one.text} {other.text}") for one, other in pairs)
        yield from words


def _upright(lines: Iterator[Line]) -> Iterator[Line]:
    """Turn a table that has its people side by side."""
    for _, group in groupby(lines, lambda line: line.text.count("\t")):
        table = list(group)
        names = _ROW_OF_NAMES.match(table[0].text)
        if names and table[1:] and count_names(names[0]) >= FEWEST_PEOPLE:
            columns = zip(*(line.text.split("\t") for line in table), strict=True)
            table = [Line("\t".join(column), table[0].segment) for column in columns]
        yield from table


def _as_heading(line: Line, level: int) -> Line:
    return line._replace(level=level, text=_ORNAMENTS.sub("", line.text) if level else line.text)


@lru_cache(maxsize=1024)
def _column(sheet_and_column: str) -> int:
    column = 0
    for letter in re.split("[! ]", sheet_and_column)[-1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return min(column, _MAX_COLUMN) - 1


def _unwrapped(lines: list[Line]) -> Iterator[Line]:
    paragraph: list[Line] = []
    filled = [line for line in lines if line.text.strip()]
    for line, following in zip_longest(filled, filled[1:]):
        paragraph.append(line)
        is_open = len(line.text) > _WRAPPED_LENGTH and line.text.rstrip()[-1] not in ".:!?" and line.is_prose
        is_open = is_open or (following and _goes_on_in(line, following.text))
        is_row = "\t" in line.text and not (line.text.endswith(",") and following and following.text.isalpha())
        if is_row or not (is_open or _GOES_ON.search(line.text[-8:])):
            yield _joined(paragraph) if paragraph[1:] else line
            paragraph = []
    yield from paragraph


def _goes_on_in(line: Line, following: str) -> bool:
    """A narrow column has no line that is long enough to pass for prose."""
    if len(line.text) > _WRAPPED_LENGTH:
        return _is_cut_in_name(line.text, following)
    return line.is_printed and "\t" not in following and bool(_IN_SENTENCE.search(f"{line.text}\n{following[:24]}"))


def _is_cut_in_name(line: str, following: str) -> bool:
    """An enumeration has too few small words to pass for prose, and may wrap before a surname or a remark."""
    if not _REST_OF_NAME.match(following) or line.count(", ") < 2:
        return False
    return following[0] == "(" or is_given_name(unaccented(line.rpartition(" ")[2]))


def _joined(paragraph: list[Line]) -> Line:
    return _line(_HYPHENATED.sub("", "\n".join(one.text for one in paragraph)).replace("\n", " "), paragraph[0].segment)
