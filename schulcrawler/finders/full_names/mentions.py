"""The words around a surname, and what stands between them."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from schulcrawler.finders.full_names.name import PARTICLES, TITLES, NamePart, NamePattern
from schulcrawler.finders.full_names.spelling import spellings_of
from schulcrawler.finders.holders.lexicon import is_given_name
from schulcrawler.model import Doubt

_NEIGHBOURS = 7  # on either side: enough for a long name and a word beyond it
_MARGIN = 3  # characters beyond those words

MAX_MIDDLE_NAMES = 2
_REST_OF_LOCAL_PART = re.compile(r"\d*\s?(?:@|[(\[]at\b)", re.IGNORECASE)
_ENDS_CELL = re.compile(r"[^\S\t\n]*(?:[\t\n]|$)")


class Gap(Enum):
    """What parts a word from the one before it."""

    TIGHT = auto()  # a hyphen or nothing, or what stands for a space in an address or a file name
    SPACE = auto()
    DOT = auto()  # with a space: after an abbreviation, or at the end of a sentence
    COMMA = auto()
    CELL = auto()
    LINE = auto()
    OTHER = auto()


_GAP = re.compile(
    r"""(?P<TIGHT>[-‐‑–_.+'’`´]{0,2}|\.?[-‐‑][^\S\n]*\n\s*) | (?P<SPACE>[^\S\t\n]+) | (?P<DOT>\.[^\S\n]*\n?[^\S\n]*)
      | (?P<COMMA>\.?\ ?,\s+) | (?P<CELL>[^\S\n]+ | "?[,;/]"? | \s*\|\s*) | (?P<LINE>[^\S\n]*\n[^\S\n]*)""",
    re.VERBOSE,
)


class Word(NamedTuple):
    """A run of letters in a text."""

    text: str
    start: int
    end: int
    spellings: tuple[str, str]
    before: str  # all that stands between it and the word before
    gap: Gap

    @property
    def is_capitalised(self) -> bool:
        return self.text[:1].isupper()

    @property
    def is_letter(self) -> bool:
        return len(self.spellings[0]) == 1


def words_around(text: str, spans: list[tuple[int, int]], number: int) -> tuple[list[Word], int]:
    """Return one word with its neighbours, and its number among them. An empty word stands at either end."""
    first = max(0, number - _NEIGHBOURS)
    near = spans[first : number + _NEIGHBOURS + 1]
    last = max(0, near[0][0] - _MARGIN)
    words = [Word("", last, last, ("", ""), "", Gap.OTHER)]
    for start, end in near:
        word, before = text[start:end], text[last:start]
        words.append(Word(word, start, end, spellings_of(word), before, _gap_of(before) if words[1:] else Gap.OTHER))
        last = end
    words.append(Word("", last, last, ("", ""), text[last : last + _MARGIN], Gap.OTHER))
    return words, number - first + 1


@lru_cache(maxsize=1024)
def _gap_of(between: str) -> Gap:
    found = _GAP.fullmatch(between) if len(between) < 200 else None
    return Gap[found.lastgroup or ""] if found else Gap.OTHER


_WITHIN_NAME = (Gap.TIGHT, Gap.SPACE)
_BETWEEN_NAMES = (Gap.COMMA, Gap.CELL, Gap.LINE)  # These part two people as often as the halves of one name.


class Mention(NamedTuple):
    """The numbers of the first and the last word of a name or of one of its parts, and why it may be none."""

    first: int
    last: int
    doubt: Doubt | None


def mention_at(words: list[Word], at: int, name: NamePattern) -> Mention | None:
    """Return the mention of which word number `at` is the surname, a part of that, or the whole."""
    word = words[at]
    if not name.glued.isdisjoint(word.spellings):
        return Mention(at, at, Doubt.PART_OF_NAME if name.is_guess else None)
    if not name.glued_initial.isdisjoint(word.spellings) and _ends_local_part(words[at + 1]):
        return Mention(at, at, Doubt.INITIAL)
    if not (surname := _surname_at(words, at, name.surname)):
        return None
    if not name.given.words:
        return surname
    found = filter(None, (_given_first(words, surname, name), _surname_first(words, surname, name)))
    best = min(found, key=lambda mention: mention.doubt is not None, default=None)
    return best._replace(doubt=best.doubt or Doubt.PART_OF_NAME) if best and name.is_guess else best


def _ends_local_part(following: Word) -> bool:
    return _REST_OF_LOCAL_PART.match(following.before + following.text) is not None


def _surname_at(words: list[Word], at: int, part: NamePart) -> Mention | None:
    first = last = at
    own = part.covered_by(words[at].spellings)
    is_genitive = not own
    if not (covered := own or _covered_by_genitive(words[at], part)):
        return None
    while _continues(words, first) and (more := _surname_words(words[first - 1], part) - covered):
        first, covered = first - 1, covered | more
    while not is_genitive and _continues(words, last + 1) and (more := _surname_words(words[last + 1], part) - covered):
        last, covered = last + 1, covered | more
    # Tilda Probes Bild is hers, but a Jan Peters on his own is hardly Jan Peter.
    is_other_name = is_genitive and not (words[last + 1].gap is Gap.SPACE and words[last + 1].is_capitalised)
    return Mention(first, last, Doubt.PART_OF_NAME if is_other_name or not part.needed <= covered else None)


def _covered_by_genitive(word: Word, part: NamePart) -> frozenset[int]:
    return part.covered_by((word.spellings[0].removesuffix("s"), word.spellings[1].removesuffix("s")))


def _surname_words(word: Word, part: NamePart) -> frozenset[int]:
    if word.is_letter and word.text.islower():  # v. d. Heide
        return frozenset(n for n, own in enumerate(part.words) if own[0] in PARTICLES and own[0][0] == word.text)
    return part.covered_by(word.spellings)


def _continues(words: list[Word], at: int) -> bool:
    """Whether this word may belong to the same part of a name as the one before."""
    return words[at].gap in _WITHIN_NAME or (words[at].gap is Gap.DOT and _is_abbreviation(words[at - 1]))


def _is_abbreviation(word: Word) -> bool:
    return word.is_letter or word.spellings[1] in TITLES


def _given_at(words: list[Word], at: int, name: NamePattern, step: int) -> Mention | None:
    """The given names that begin with word number `at` and go on in the direction of `step`."""
    if name.has_only_initial or not (covered := name.given.covered_by(words[at].spellings)) or words[at].is_letter:
        return _initial_at(words, at, name)
    end = at
    while words[max(end, end + step)].gap in _WITHIN_NAME and (
        more := name.given.covered_by(words[end + step].spellings) - covered
    ):
        end, covered = end + step, covered | more
    return Mention(min(at, end), max(at, end), None if name.given.needed <= covered else Doubt.PART_OF_NAME)


def _initial_at(words: list[Word], at: int, name: NamePattern) -> Mention | None:
    word, after = words[at], words[at + 1]
    has_dot = after.before.startswith(".")
    if word.spellings[0] in (name.abbreviations if has_dot else name.initials):
        # Not the end of 4b, geht's or z. B.
        is_tail = re.search(r"[\d'’]$", word.before) or (
            word.before.startswith(".") and words[at - 1].is_letter and words[at - 1].text.islower()
        )
        is_prefix = word.is_capitalised and after.before == "-" and word.gap is not Gap.TIGHT  # as in E-Jugend
        fits = not (is_tail or is_prefix) and (word.is_capitalised or has_dot or Gap.TIGHT in (word.gap, after.gap))
    else:
        fits = name.has_only_initial and word.spellings[0][:1] in name.initials
        fits = fits and (word.is_capitalised or Gap.TIGHT in (word.gap, after.gap))
    return Mention(at, at, Doubt.INITIAL) if fits else None


def _given_first(words: list[Word], surname: Mention, name: NamePattern) -> Mention | None:
    at, gap, doubt = surname.first - 1, words[surname.first].gap, None
    if gap is Gap.OTHER:
        return None
    for _ in range(MAX_MIDDLE_NAMES + 1):
        given = _given_at(words, at, name, -1)
        # In Tilda T. Probe, the initial is not all that there is.
        if given and not (given.doubt and _continues(words, at) and name.given.covered_by(words[at - 1].spellings)):
            break
        word = words[at]
        if not (_continues(words, at) and _may_be_middle_name(word)):
            return None
        if not (word.is_letter or word.spellings[0] in PARTICLES or any(map(is_given_name, word.spellings))):
            if doubt or gap is not Gap.SPACE:
                return None
            doubt = Doubt.PART_OF_NAME
        at -= 1
    else:
        return None
    is_initial = given.doubt is Doubt.INITIAL
    if gap is Gap.DOT and not (_is_abbreviation(words[surname.first - 1]) or (is_initial and len(words[at].text) < 4)):
        return None
    if gap in _BETWEEN_NAMES:
        if _stands_between_names(words, given.first, surname.last) or (is_initial and gap is not Gap.CELL):
            return None
        doubt = doubt or (Doubt.NEIGHBOURING_WORDS if gap is Gap.COMMA else None)
    return _joined_mention(words, given, surname, doubt)


def _may_be_middle_name(word: Word) -> bool:
    return word.spellings[1] not in TITLES and (word.is_capitalised or word.gap is Gap.TIGHT)


def _surname_first(words: list[Word], surname: Mention, name: NamePattern) -> Mention | None:
    at = surname.last + 1
    gap = words[at].gap
    if gap in (Gap.OTHER, Gap.DOT) or not name.surname.covered_by(words[surname.last].spellings):
        return None
    while words[at].spellings[1] in TITLES and _continues(words, at + 1):
        at += 1
    if not (given := _given_at(words, at, name, 1)):
        return None
    after = words[given.last + 1]
    ends_cell = _ENDS_CELL.match(after.before) and (after.before or not after.text)
    if given.doubt is Doubt.INITIAL and gap is not Gap.TIGHT:
        is_marked = words[at].is_capitalised and (after.before.startswith(".") or ends_cell or not words[at].is_letter)
        if not is_marked or (_continues(words, at + 1) and after.is_capitalised and gap in _BETWEEN_NAMES):
            return None
    if gap is Gap.LINE and not (ends_cell and _begins_line(words, surname.first)):
        return None
    if gap is not Gap.TIGHT and _stands_between_names(words, surname.first, given.last):
        return None
    return _joined_mention(words, given, surname, None)


def _begins_line(words: list[Word], at: int) -> bool:
    return words[at].before.rstrip(" ").endswith("\n") or (at == 1 and not words[at].before)


def _stands_between_names(words: list[Word], first: int, last: int) -> bool:
    """In "Anna Probe, Tilda Muster", the two words in the middle are halves of other names."""
    before, after = words[first - 1], words[last + 1]
    follows_name = words[first].gap is Gap.SPACE or (_continues(words, first) and before.is_letter)
    if not (follows_name and after.gap is Gap.SPACE and before.is_capitalised and after.is_capitalised):
        return False
    # German capitalises every noun, so capitals say little where a line merely wraps.
    is_wrapped = any(word.gap is Gap.LINE for word in words[first + 1 : last + 1])
    if is_wrapped and not _begins_line(words, first - 1):
        return False
    return before.spellings[1] not in TITLES and not _is_label(before)


def _is_label(word: Word) -> bool:
    return word.spellings[1].endswith(("name", "schueler", "schuelerin", "lehrer", "lehrerin", "leiter", "leiterin"))


def _joined_mention(words: list[Word], given: Mention, surname: Mention, doubt: Doubt | None) -> Mention | None:
    first, last = min(given.first, surname.first), max(given.last, surname.last)
    # In an address or a file name, neither capitals nor hyphens mean anything.
    if words[max(given.first, surname.first)].gap is not Gap.TIGHT:
        # Ben weiß is no Ben Weiß.
        if words[given.first].is_capitalised != any(
            word.is_capitalised for word in words[surname.first : surname.last + 1]
        ):
            if given.doubt or surname.doubt or doubt:
                return None
            doubt = Doubt.NEIGHBOURING_WORDS
        elif _is_hyphenated(words, first) or _is_hyphenated(words, last + 1):
            doubt = doubt or Doubt.PART_OF_NAME
    return Mention(first, last, given.doubt or surname.doubt or doubt)


def _is_hyphenated(words: list[Word], at: int) -> bool:
    """Whether this word and the one before are a double name, such as Anna-Lena."""
    return words[at].before in ("-", "‐", "‑") and words[at].is_capitalised and words[at - 1].is_capitalised
