"""Reads one line for what tells whose a contact is: names, streets, other contacts, and words for roles."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from schulcrawler.finders import streets
from schulcrawler.finders.characters import WORD, unaccented
from schulcrawler.finders.holders import lexicon
from schulcrawler.finders.holders.lexicon import LISTS, NO_TAG, SURNAMES, Tag

CONTACTS = Tag.NUMBER | Tag.MAILBOX
ORGANISATIONS = Tag.ORGANISATION | Tag.CLUB
NAMES = Tag.NAME | Tag.MAYBE_NAME
OFFICES = Tag.DESK | Tag.UNIT | ORGANISATIONS
ROLES = Tag.JOB | Tag.TEACHER | Tag.VOLUNTEER | Tag.PASTIME | Tag.BOARD | Tag.FAMILY
SUBJECTS = NAMES | OFFICES | ROLES
NOUNS = Tag.WORD | Tag.SERVICE | Tag.WORKPLACE | Tag.CLASS
SCHOOLS = tuple(LISTS["schools"])

_TOKEN = re.compile(
    r"""(?=\S)(?:(?<![\w.+-])(?P<MAILBOX>[\w.+-]{1,64}+(?:@|\s?[(\[](?i:at|ät)[)\]]\s?)[\w-]+(?:\.[\w-]+)*)
      | (?:https?://|www\.)\S+ | v/o\ \w+ | \b(?:[zZ]\.\s?B|Stv|Ev)\.
      | \A\w+,(?=\ (?:Deutschland|Österreich|Schweiz)\Z) | \(UTC\)
      | \b(?:Heilige|Hl\.)\ Familie | \bdirekt(?=\ (?:an|bei)\b)
      | (?<=\b(?:und|der|für|pro)\ )[Ff]amili[ae]\b(?!\ [A-ZÄÖÜ])
      | \d\d?\.\s?\d\d?\.(?:\s?\d{4}|\d\d)?(?![\d.]) | (?:19|20)\d\d[/–-](?:20)?\d\d(?![\d-])
      | (?P<NUMBER>(?<![\w.:])[+(]{0,2}(?:0|(?<=\+)\d|\d(?=\d-|\d\d[)-]))(?:[ \xa0()/.–-]{0,3}\d){6,16}(?!\d))
      | (?P<CARE_OF>\b(?:[cC]/[oO]\b|[zp]\.\s?(?:Hd?|Adr)\.))
      | (?P<ORGANISATION>\bMS(?=\ [A-ZÄÖÜ])|\be\.\s?[KU]\.)
      | (?P<DESK>\bP\.?\ ?O\.?\ Box\b)
      | (?P<REPRESENTS>\b[Vv]erantwortlichen?(?:\ Person\ \w+\.?)?\ Stelle\b)
      | (?P<CLUB>\b[eE]\.\s?V\b\.?)
      | (?P<PRIVATE>\b(?:[zZ]u\ Hause|at\ home|[Hh]ome(?=:|\)|\ (?:phone|tel|number|address)))
        | \([ph]\.?\)|(?<![\w.])(?:priv\.|P:?(?=\ (?:\+\ ?\d|0)))|\bTel(?:\.|efon)?\ ?[pP]\b)
      | (?P<WORK>\([dgw]\.?\)|(?<![\w.])G:?(?=\ (?:\+\ ?\d|0))|\bTel(?:\.|efon)?\ ?[dDgG]\b)
      | (?P<FAMILY>\b(?i:(?:class|parent)\ rep(?:resentative)?s?|(?:room|class)\ parents?)\b)
      | (?P<AFTER_HOURS>\b(?:ab|nach)\ (?:1[7-9]|20)(?:[.:]\d\d)?\ ?(?:Uhr|h)\b|\((?:AB|Anrufbeantworter)\))
      | (?P<ADVERT>\b[Ss]uche(?=\ (?!nach|starten|öffnen|schließen)[^\W\d]))
      | (?P<word>[^\W\d_]++(?:[-'’][^\W\d_]++)*+)(?:[*:_/]-?in(?:nen)?\b|\ [„"»]\w+[“”"«](?=\ [A-ZÄÖÜ]))?
      | (?P<FULL_STOP>[!?]|(?:(?<=[a-zäöüß]{3})|(?<=\d\d)|(?<=\)))
            (?<!Prof|Dipl|Vors|Präs|Kass|iftf|atzm|ellv|evtl|inkl|Dott|Univ|sych|-Päd|phil|dent)(?<!bzw|ggf|geb|tel|str|stv|med|lic)\.)(?=\s[A-ZÄÖÜ]))""",
    re.VERBOSE,
)
_STREET = re.compile(
    rf"(?<![\w-])(?:{streets.SUFFIX_STREET}[ \xa0]?{streets.HOUSE_NUMBER}|{streets.BRITISH_STREET}"
    rf"|(?:{streets.PREPOSITION_STREET}|{streets.TERRAIN_STREET})[ \xa0]{streets.HOUSE_NUMBER}"
    r"(?=\s*(?:[,|·\t]|\d{4}|\Z))"
    rf"|(?:(?<![^\t])[A-ZÄÖÜ][a-zäöüß]+e[rs] )?{streets.ANY_STREET}[ \xa0]{streets.HOUSE_NUMBER}"
    r"(?=[,\s]+\d{4,5}\s[A-ZÄÖÜ]))"
    rf"|(?:\A|(?<=[,|·\t–] )|(?<=\t)|(?<=[\da-h] )(?<!\d\d\d ))"
    rf"(?!(?:19|20)\d\d\b){streets.POSTCODE}[ \xa0\t]{streets.TOWN}"
    r"(?: [ST]G\b(?! [A-ZÄÖÜ]))?"  # a canton, and no club
)
_PRIVATE_BODY = re.compile(r"private[nr]? (?:Verein|Schul|Träger|Unternehm|Stelle|Einrichtung)|zuhause in [^\d]+\.")
_NO_STREET = re.compile(r"(?:\w+ ){0,2}(?:Raum|Zimmer|Klasse|Jahrgang|Gebäude|Haus|Stock|Platz) \d")
_HOUSE_OR_POSTCODE = re.compile(r"(?<![\d:])[1-9]\d{0,2}(?!\d)|\d{4}\s[A-ZÄÖÜ]")
_NAME_SEPARATOR = re.compile(r"\.?-?[ \xa0]{0,2}")
_FIELD_START = re.compile(r"(?:\A|[\t,;:(|·•–/+-]|\d\.?|\b(?:bei|an|von|und|with|contact))\s*\Z")
_FIELD_END = re.compile(r"\s*(?:\Z|[\t,;:()|·•–/+\d-]|\.\Z|unter|Tel|on\b)")
_NUMBER_NEXT = re.compile(r",? \(?(?:Tel\b|Handy|Mobil\b|0\d\d)")
_LOWER_CASE_WORD = re.compile(r" [a-zäöü]{2,}(?= )")
_ADJECTIVE = re.compile(
    r"(?:\w+(?:isch|lich|ig|al|iv)|alt|neu|gross|klein|erst|frei|offen|bunt|weiss|rot|blau|gruen|deutsch)e[rs]?"
)
_NO_SURNAMES = LISTS["not_names"] | LISTS["noun_endings"]
_BUSINESSES = tuple(LISTS["businesses"])
_PARTICLES = LISTS["particles"]
_PROSE_WORDS = 4
_REGISTERED = re.compile(r"\be\. ?V\b")
_REGISTERED_AFTER = re.compile(r"(?: von)?(?: [\d/]{2,7})?\.? e\. ?V\b")
_ACRONYM = re.compile(r"[A-ZÄÖÜ]{2,4} [A-ZÄÖÜ][a-zäöü]")
_MAX_TITLE_WORDS = 30
_MAX_NAME_LENGTH = 150  # characters of a line that names an organisation


class Cue(NamedTuple):
    """A piece of a line, and what it stands for."""

    tag: Tag
    text: str
    start: int
    end: int


class Line(NamedTuple):
    """The cues of one line, in order."""

    cues: tuple[Cue, ...]
    tags: Tag
    is_prose: bool


@lru_cache(maxsize=512)
def read_line(text: str) -> Line:
    """Return the cues in one line of text."""
    found = _STREET.finditer(text) if _HOUSE_OR_POSTCODE.search(text) else ()
    cues: list[Cue] = []
    position = 0
    for street in found:
        if not _NO_STREET.match(street[0]):
            cues += _cues(text, position, street.start())
            cues.append(Cue(Tag.STREET, street[0], *street.span()))
            position = street.end()
    cues += _cues(text, position, len(text))
    if "," in text or "\t" in text:
        cues = _with_surnames_first(text, cues)
    return Line(tuple(cues), tags_of(cues), is_prose(text))


def is_prose(text: str) -> bool:
    """Whether a line is running text, and no entry of a list."""
    return len(_LOWER_CASE_WORD.findall(text)) >= _PROSE_WORDS


def _with_surnames_first(text: str, cues: list[Cue]) -> list[Cue]:
    """Make one name of "Probe, Tilda"."""
    joined: list[Cue] = []
    for cue in cues:
        last = joined[-1] if joined else cue
        is_word = last.tag in Tag.WORD | Tag.NAME or (last.start == 0 and last.text.endswith(("haus", "hof")))
        gap = text[last.end : cue.start]
        is_pair = (
            (gap in (", ", ",") or (gap == "\t" and last.tag is Tag.ORGANISATION)) and is_word and " " not in last.text
        )
        if is_pair and cue.tag is Tag.NAME and all(map(lexicon.is_given_name, cue.text.split())):
            joined[-1] = Cue(Tag.NAME, f"{cue.text} {last.text}", last.start, cue.end)
        elif (
            is_pair
            and gap == ", "
            and cue.tag is Tag.WORD
            and " " not in text[: last.end]
            and not (lexicon.is_common_noun(last.text) or lexicon.is_common_noun(cue.text))
        ):
            tag = Tag.NAME if lexicon.is_surname(last.text) else Tag.MAYBE_NAME
            joined[-1] = Cue(tag, f"{cue.text} {last.text}", last.start, cue.end)
        else:
            joined.append(cue)
    return joined


def has_person_name(text: str) -> bool:
    """Whether a line names a person."""
    return bool(read_line(text).tags & NAMES)


def ends_in_name(text: str) -> bool:
    """Whether a line ends in a person's name."""
    return any(cue.tag is Tag.NAME and cue.end >= len(text.rstrip(", ")) for cue in read_line(text).cues)


def names_club(lines: Iterable[str]) -> bool:
    """Whether the lines name a club before any school, as "Förderverein der Grundschule" does."""
    for line in lines:
        words = [] if len(line) > _MAX_NAME_LENGTH else WORD.findall(unaccented(line))
        if first := next((word for word in words if word.endswith((*SCHOOLS, "verein"))), None):
            return not first.endswith(SCHOOLS)
        if _REGISTERED.search(line) or any(lexicon.tag_of(word) is Tag.CLUB for word in words):
            return True
    return False


@lru_cache(maxsize=256)
def names_businesses(heading: str) -> bool:
    """Whether a heading announces firms or practices, such as "Sponsoren" or "Kinderärzte"."""
    return any(word == "partner" or word.endswith(_BUSINESSES) for word in WORD.findall(unaccented(heading)))


def tags_of(cues: Iterable[Cue]) -> Tag:
    """Return the union of the cues' tags."""
    tags = NO_TAG
    for tag in {cue.tag for cue in cues}:
        tags |= tag
    return tags


def _cues(text: str, start: int, end: int) -> Iterator[Cue]:
    run: list[Cue] = []  # capitalised words with only spaces between them
    for token in _TOKEN.finditer(text, start, end):
        word = token["word"]
        is_in_run = word and (word[0].isupper() or (run and word in _PARTICLES))
        if run and not (is_in_run and _is_joined(text, run[-1], token.start())):
            yield from _read_run(text, run)
            run = []
        if is_in_run:
            run.append(Cue(lexicon.tag_of_written(word), unaccented(word), *token.span()))
        elif word:
            if (tag := lexicon.tag_of_lower_case(word)) is not NO_TAG and not _PRIVATE_BODY.match(text, token.start()):
                yield Cue(tag, unaccented(word), *token.span())
        elif kind := token.lastgroup:
            yield Cue(Tag[kind], token[0], *token.span())
    yield from _read_run(text, run)


def _is_joined(text: str, last: Cue, start: int) -> bool:
    separator = text[last.end : start]
    is_abbreviated = len(last.text) == 1 or last.text in LISTS["titles"] or last.text == "fam"
    return _NAME_SEPARATOR.fullmatch(separator) is not None and (is_abbreviated or "." not in separator)


def _read_run(text: str, run: list[Cue]) -> Iterator[Cue]:
    index = 0
    while index < len(run):
        word = run[index]
        length, tag = _name_at(text, run, index) if _may_begin_name(word.text) else (0, NO_TAG)
        if word.text in ("private", "privates") and index + 1 < len(run) and run[index + 1].tag is not Tag.LABEL:
            word = word._replace(tag=Tag.WORD)  # "Private Grundschule", but not "Private Nummer"
        if word.tag or not (length or len(word.text) == 1 or word.text in LISTS["not_names"]):
            yield word if word.tag else Cue(Tag.WORD, *word[1:])
        if length:
            name = run[index : index + length]
            words = (part.text for part in name if part.text not in LISTS["titles"] and part.tag is not Tag.FAMILY)
            yield Cue(tag, " ".join(words), word.start, name[-1].end)
        index += length or 1


@lru_cache(maxsize=16384)
def _may_begin_name(word: str) -> bool:
    return len(word) == 1 or _is_form_of_address(word) or _may_be_name(Cue(lexicon.tag_of(word), word, 0, 0))


def _is_form_of_address(word: str) -> bool:
    return word in LISTS["titles"] or word == "fam" or word.endswith("familie")


def _name_at(text: str, run: list[Cue], index: int) -> tuple[int, Tag]:
    """Return how many words from `index` on are a name, and how sure that is."""
    first = run[index]
    is_addressed = _is_form_of_address(first.text)
    is_initial = len(first.text) == 1 and text.startswith(".", first.end)
    if first.text in _PARTICLES or not (is_addressed or is_initial or _may_be_name(first)):
        return 0, NO_TAG
    end = index + 1
    # After "Frau" or a given name, "Neuhaus" is no building.
    if end < len(run) and (is_addressed or _is_surname_after(first, run[end], is_initial=is_initial and not index)):
        end += 1
    while end < min(len(run), index + 5) and _may_be_name(run[end]):
        end += 1
    words = [word.text for word in run[index:end]]
    if not is_addressed and end < len(run) and run[end].tag & ORGANISATIONS and not run[end].text.endswith("verein"):
        return 0, NO_TAG  # "Maria Muster Schule"
    if len(words[-1]) == 1 and not lexicon.is_given_name(first.text):
        return 0, NO_TAG
    if not is_addressed and _REGISTERED_AFTER.match(text, run[end - 1].end):
        return 0, NO_TAG
    if not is_addressed and (_follows_organisation(run, index) or text.endswith(("St. ", "Sankt "), 0, first.start)):
        return 0, NO_TAG  # "Bäckerei Hans Muster", "St. Anna Eichenau"
    has_given_name = any(map(lexicon.is_given_name, set(words) - _PARTICLES))
    if len(words) > 1 and (is_addressed or is_initial or has_given_name):
        # "Ansprechpartnerin Tilda Probe" begins with its second word, and "Probe Tilda" with its first.
        is_led_in = len(words) > 2 and not (is_addressed or is_initial or lexicon.is_given_name(first.text))
        return (0, NO_TAG) if is_led_in else (len(words), Tag.NAME)
    is_in_title = tags_of(run[max(0, index - _MAX_TITLE_WORDS) : index]) & (ORGANISATIONS | Tag.DESK)
    preceding = text[max(0, first.start - 12) : first.start]
    is_field = bool(_FIELD_START.search(preceding) or index) and _FIELD_END.match(text, run[end - 1].end) is not None
    if len(words) > 1:
        is_body = _ADJECTIVE.fullmatch(first.text) or _ACRONYM.match(text, first.start)  # "TVL Eichenau"
        if len(words) > 3 or not is_field or is_in_title or is_body or words[-1] in _PARTICLES:
            return 0, NO_TAG
        return len(words), Tag.NAME if lexicon.is_surname(words[-1]) else Tag.MAYBE_NAME
    is_announced = unaccented(preceding.rstrip().rpartition(" ")[2]) in LISTS["before_given_names"]
    is_announced = is_announced or _NUMBER_NEXT.match(text, first.end) is not None
    is_alone = is_field and not is_in_title and (not index or bool(run[index - 1].tag))
    return (1, Tag.NAME) if lexicon.is_given_name(first.text) and (is_alone or is_announced) else (0, NO_TAG)


def _follows_organisation(run: list[Cue], index: int) -> bool:
    """Whether a word is part of the name that an organisation is named after, which may have two given names."""
    above = index - 2 if index > 1 and lexicon.is_given_name(run[index - 1].text) else index - 1
    return above >= 0 and bool(run[above].tag & (Tag.ORGANISATION | Tag.DESK) or run[above].text.endswith("stamm"))


def _is_surname_after(first: Cue, word: Cue, *, is_initial: bool) -> bool:
    if lexicon.is_given_name(first.text):
        return lexicon.may_be_surname(word.text) or (not word.tag and word.text not in _NO_SURNAMES)
    return is_initial and lexicon.may_be_surname(word.text)


def _may_be_name(word: Cue) -> bool:
    is_ordinary = word.text in LISTS["not_names"] or lexicon.is_common_noun(word.text)
    return not word.tag and (not is_ordinary or word.text in SURNAMES or word.text in _PARTICLES)
