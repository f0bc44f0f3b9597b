"""What the words of a text suggest about the age of the people whom it names."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

from schulcrawler.finders.characters import unaccented
from schulcrawler.finders.holders.lexicon import GIVEN_NAMES, LISTS, SURNAMES
from schulcrawler.finders.person_lists.ages import (
    ADULT_TEAM,
    Group,
    about_young,
    group_of_word,
    names_adults,
    names_age,
)

Cue = Literal["age", "young", "pupils", "contest", "role", "grown_up", "service", "past"]
Signs = dict[str, float]  # each from 0 to 1, by its place and cue: "heading age"

FEW_OLDER, MANY_OLDER = 1 / 5, 1 / 3  # as a share of the given names
FOR_CHILDREN: frozenset[Cue] = frozenset(("age", "young", "pupils"))
PLAINLY_CHILDREN = re.compile(
    r"(?:Sch(?:ü|ue)ler(?:innen)?|[Kk]inder)(?:liste)?\b|\AKind\Z|kl[äa]ssler|Schulanf(?:ä|ae)nger|Chindsgi|Vorsch[uü]l"
    r"|Hortgruppe|ABC-Sch|\bSuS\b|Maxis|Schulchor|Klassenliste"
)
HOURS = re.compile(
    r"\d ?(?:[-–]|bis) ?(?:[\d.:]+ ?(?:Uhr|h)\b|(?:1\d|2[0-2])[:.][0-5][05]\b(?![,.]\d))"
    r"|\b(?:Mo|Di|Mi|Do|Fr)\.? \d\d?(?:[:.]\d\d)? Uhr|\A(?:Montag|Dienstag|Mittwoch|Donnerstag|Freitag)s?:"
)
SUBJECT = re.compile(
    r"Deutsch|Englisch|Mathe|Bio|Physik|Chemie|Geschichte|Erdkunde|Latein|Französisch|Ethik|Religion|Musik|Kunst|Sport"
)
CONTACT = re.compile(r"@|[0+](?<![\d.,:].)\d(?:[ /()-]{0,3}\d){7}")
JUBILEE = re.compile(r"[2-7](?<!\w.)(?:(?<=2)5|(?<!2)0)[ -][Jj][aä]hr")  # beside which "10 Jahre" is no age
# Inside an enumeration or a caption, a role is only the next person's.
ROLE_BEFORE = re.compile(
    r"(?:, | mit (?:[a-z]+ )?|(?:links|rechts|Reihe|[Ss]tehend|[Hh]inten|[Vv]orne?|\b[lr]\.)\)?:? "
    r"|\. (?=[\w-]+: ))([\w-]+):? \Z"
)
_LEAGUE = re.compile(r"(?:Kreis|Bezirks|Landes|Verbands)(?:liga|klasse)")
_ISBN = re.compile(r"97[89]-\d-\d")
_FIRM = re.compile(r" AG\b")  # for which somebody starts in a list of results
_SCORE = re.compile(r"\t\d{2,3}(?![^\t])")
_PIECE = re.compile(r".{1,300}(?:[.!?] |\Z)|.{300}")  # of a long paragraph, whose end says little of its start
_WORD = re.compile(r"\w+(?:-[Jj]ährige\w*)?")
_MINOR = r"(?:[4-9]|1[0-7]|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf|(?:drei|vier|fünf|sech|sieb)zehn)"
# Each is tried on single words, which is several times as fast.
_IN_WORD: dict[Cue, str] = {
    "age": rf"\A(?i:{_MINOR}-?jährige[nr]?)\Z | Geburtsjahrg | \Ajünger\Z",
    "young": r"""\A(?:[Jj]ungen?|Jungs|Minis?|Kleinen|Kleinsten)\Z
        | \A(?:[Jj]üngste|Mädels|Youngster|Talente|Schützling|Prüfling|Wölfling|Kinder(?!g[aä]rt|tages).)""",
    "pupils": r"""[Ss]ch(?:ü|ue)ler | Schulsprecher | Klassensprecher | stufe\Z | Absolvent | Entlass(?:feier|ung)
        | Abschluss(?:feier|jahrgang|klasse) | (?:Leistungs|Grund|Wahl|Seminar)kurs | \A(?:Abitur|Matura)
        | \A(?:Klassen|Jahrgangs|AG|LK|Q1?[12]|EF)\Z""",
    "contest": r"""[Ss]ieg(?:e|t|\Z) | [Gg]ew[aio]nn | [Pp]reis(?:tr|e?n?\Z) | [Rr]angliste | Ergebnis | [Mm]edaille
        | [Uu]rkunde | [Aa]bzeichen | [Mm]eisterschaft | Wissenstest | [Pp]latzier | [Pp]okal | Zertifikat | gratulier
        | (?:[Ww]ettbewerbs?|[Ww]ettkampf|[Tt]urniers?|[Pp]rüfung|[Ff]inale|[Oo]lympiade|[Ss]portfest|[a-z]beste[nr]?)\Z
        | Glückw[uü]nsch | Auszeichnung | Sportlerehrung | Bestzeit | Leistungen | nominiert | Aufstellung | Torschütz
        | \A(?:bestanden|erreichte|belegte|erzielte|spielten|starteten|mitgewirkt|Kader|[Tt]eilgenommen|Teilnehmer)
        | \A(?:Platz|Pl|Rang|Punkte|Titel|Gold|Silber|Bronze|Diplome?|Tore|Start|dabei)\Z""",
    "grown_up": r"""[Ee]hemalige | Alumni | Referendar | Protokoll | Ruhestand | Fortbildung | Kolleg(?:ium|in|en)
        | Ehe(?:frau|mann) | Profi[sm] | [Vv]ersammlung | [Ss]itzung\Z | Lizenz | langjährig | [Jj]ubil | Ehrenmitglied
        | Neuwahl | [Ww]iedergewählt | \A(?:FSJ|BFD|Bufdi) | Freiwilligendienst | Staatsexam
        | \A(?:Lehrer|Eltern|Firmen)(?:turnier|staffel|mannschaft|lauf|ausflug|chor|band|konzert|konferenz)""",
    "service": r"Kontakt | Trainingszeit | Sprech(?:stunde|zeit)",
    "past": r"\A1[5-9]\d\d\Z | [Ss]tolperstein | ermordet | [Dd]eport | (?:ge|ver)storben | Chronik | Gedenk",
}
_PATTERNS = {cue: re.compile(pattern, re.VERBOSE) for cue, pattern in _IN_WORD.items()}
_ANY_FOR_CHILDREN = re.compile("|".join(_IN_WORD[cue] for cue in FOR_CHILDREN), re.VERBOSE)
_AGE_AFTER_NAME = re.compile(
    r" \(?(?:\d\d?(?:[a-g]|[A-Z]\w{0,2}| Jahre)(?:[,)\n]| und|\Z)|20[0-2]\d\)|Jg\. ?\d\d\)|1[0-7]\),)"
)


@lru_cache(maxsize=32768)
def _cues_of_word(word: str) -> frozenset[Cue]:
    return frozenset(cue for cue, pattern in _PATTERNS.items() if pattern.search(word))


@lru_cache(maxsize=32768)
def _is_for_children(word: str) -> bool:
    return _ANY_FOR_CHILDREN.search(word) is not None or (word[0].isupper() and group_of_word(word) is Group.YOUNG)


def may_speak_of_children(text: str) -> bool:
    """A quick look, which spares most passages the weighing."""
    words = set(_WORD.findall(text))
    return any(map(_is_for_children, words)) or names_age(text) or bool(_AGE_AFTER_NAME.search(text))


@lru_cache(maxsize=1024)
def cues_in(text: str) -> frozenset[Cue]:
    """Return the cues that a text has."""
    young, words = about_young(text), _WORD.findall(_FIRM.sub("", text) if _SCORE.search(text) else text)
    in_phrases: dict[Cue, object] = {
        "age": young is Group.PUPILS,
        "young": young is Group.YOUNG,
        "role": names_adults(text),
        "grown_up": ADULT_TEAM.search(text)
        or JUBILEE.search(text)
        or _ISBN.search(text)
        or (young is not Group.PUPILS and _LEAGUE.search(text)),
        "service": CONTACT.search(text) or HOURS.search(text) or text == "Unser Team",
    }
    return frozenset(filter(in_phrases.get, in_phrases)).union(*map(_cues_of_word, words))


def signs_of(place: str, *texts: str) -> Signs:
    """Return the cues that any of the texts begins with."""
    return {f"{place} {cue}": 1 for first in filter(None, map(_PIECE.match, texts)) for cue in cues_in(first[0])}


def shares_of(place: str, texts: list[str]) -> Signs:
    """Return each cue by the share of the texts that have it."""
    pieces = [piece for text in texts for piece in _PIECE.findall(text)]
    counts = Counter(cue for piece in pieces for cue in cues_in(piece))
    return {f"{place} {cue}": count / (len(pieces) + 1) for cue, count in counts.items()}


def generation_of(name: str) -> str | None:
    """Return "older" or "younger" if a given name is typical of either."""
    given = set(re.split("[ -]", name)) & GIVEN_NAMES
    given = given - SURNAMES or given  # "Ulrich" may be the surname of "Tobias Ulrich".
    if not given.isdisjoint(LISTS["younger_names"]):
        return "younger"
    return "older" if given and given <= LISTS["older_names"] else None


def share_of_older(names: Collection[str]) -> float:
    """Return how many have given names that children seldom have."""
    return sum(generation_of(name) == "older" for name in names) / max(1, len(names))


def are_older(names: Collection[str]) -> bool:
    """Whether many do."""
    return share_of_older(names) > MANY_OLDER


def names_older(text: str) -> bool:
    """Whether a text has more given names of older people than of the young."""
    counts = Counter(map(generation_of, set(_WORD.findall(unaccented(text)))))
    return counts["older"] > max(1, counts["younger"])


def are_younger(names: Collection[str]) -> bool:
    """Whether most have given names that adults seldom have, and few the reverse."""
    counts = Counter(map(generation_of, names))
    return counts["younger"] * 2 > len(names) and counts["younger"] > 3 * counts["older"]


def generations_of(place: str, names: set[str]) -> Signs:
    """Return each generation by the share of the names that are typical of it."""
    counts = Counter(filter(None, map(generation_of, names)))
    return {f"{place} {age}": count / (len(names) + 1) for age, count in counts.items()}
