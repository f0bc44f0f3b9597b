"""Takes the name out of a cell or a line, which may also hold a number, a class or a remark."""

import re
import unicodedata
from functools import lru_cache

from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.full_names.name import (
    FullName,
    given_first_score,
    is_particle,
    joined_name,
    looks_given,
    name_words,
    split_name,
)

Parts = list[list[str]]  # the words between the commas

_AROUND_NAME = re.compile(
    r"""^(?:[\W\d_]*\d[a-zA-Z]?\b[\W\d_]*|[^\w'’]+)  # a bullet, a number or a class before it
      | \([^()]*\) | \[[^][]*\] | „[^“"]*[“"] | (?<=\s)"[^"]*"(?=\s)
      | \s[-–—#]\s.* | (?:\s(?i:klasse|kl\.|class|seit|bis|geb\.))?\s\S*[\d@].* | [^\w.)\]]+$
      | (?<=\w)[\t\n](?=[a-zäöü]).*  # a remark below it""",
    re.VERBOSE | re.DOTALL,
)
_TITLE_WORD = re.compile(
    r"""\w*(?:schule|gymnasium|liste|einwilligung|erlaubnis|freigabe|verbot|schuelerinnen|lehrkraefte)(?:en|n)?
      | klassen? | kollegium | schuljahr | stand | ohne | keine? | ehemalige\w* | ausgeschieden\w* | homepage
      | fotos? | summe | gesamt | ja | nein | yes | school | pupils | staff | consent | watch | total | export""",
    re.VERBOSE,
)


def is_title(text: str) -> bool:
    """Whether a text is the title of a list."""
    return any(map(_TITLE_WORD.fullmatch, re.findall(r"\w+", unaccented(text))))


def words_in_cell(cell: str) -> list[str] | None:
    """Return the words of a cell that can be a name or a part of one, and None for any other."""
    words = name_words(_AROUND_NAME.sub(" ", unicodedata.normalize("NFC", cell)).strip())
    if not words or is_title(" ".join(words)):
        return None
    # A list may be typed in small letters, but a small word among capitals makes a phrase.
    cases = {word.islower() for word in words if not is_particle(word)}
    is_phrase = cases == {True} and len(words) > 2 and not any(looks_given(word) for word in words)
    return None if len(cases) > 1 or is_phrase else words


@lru_cache(maxsize=4096)  # A cell is read once to choose the columns, and again for its name.
def parts_of(cell: str) -> Parts:
    """Return the words of "Tilda Probe" or of "Probe, Tilda", without a remark that follows them."""
    parts = [words for part in re.sub(r"\([^()]*\)", "", cell).split(",") if (words := words_in_cell(part))]
    parts = [words for words in parts if words[-1].islower() == parts[0][-1].islower() or is_particle(words[-1])]
    return parts if is_several_people(parts) else parts[:2]


def is_several_people(parts: Parts) -> bool:
    """Whether the parts are several names, and not the halves of one, as in "García López, José Luis"."""
    if len(parts) > 2:
        return all(len(words) > 1 for words in parts)
    return len(parts) == 2 and all(map(_is_full_name, parts))


def _is_full_name(words: list[str]) -> bool:
    return len(words) > 1 and looks_given(words[0]) and given_first_score(words[0], words[-1]) > 0


def lean_of(parts: Parts) -> int:
    """Return a score above 0 if the given name seems to come first, and below 0 if the surname does."""
    return given_first_score(parts[0][0], parts[1][0] if len(parts) > 1 else parts[0][-1])


def names_in(parts: Parts, *, surname_first: bool) -> list[FullName]:
    """Return the full names that the parts make, which may be none."""
    if is_several_people(parts):
        return [split_name(words, surname_first=False) for words in parts]
    if len(parts) == 2 and _is_full_name(parts[0]) and not looks_given(parts[1][0]):
        return [split_name(parts[0], surname_first=False)]  # Tilda Probe, Hausmeisterin
    if len(parts) == 2:
        return [joined_name(*(parts[::-1] if surname_first else parts))]
    return [split_name(parts[0], surname_first=surname_first)] if parts and len(parts[0]) > 1 else []
