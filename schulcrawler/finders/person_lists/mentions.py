"""The signs of a person's age that their own sentence gives."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from schulcrawler.finders.holders.lexicon import is_surname
from schulcrawler.finders.person_lists.ages import (
    Group,
    about_young,
    is_childs_entry,
    is_open_to_pupils,
    names_adults,
    names_age,
)
from schulcrawler.finders.person_lists.cues import (
    FEW_OLDER,
    FOR_CHILDREN,
    PLAINLY_CHILDREN,
    ROLE_BEFORE,
    SUBJECT,
    Signs,
    are_older,
    are_younger,
    cues_in,
    generation_of,
    generations_of,
    share_of_older,
    signs_of,
)
from schulcrawler.finders.person_lists.lines import Line
from schulcrawler.finders.person_lists.people import FEWEST_PEOPLE, Person, count_names

_LEAD_IN = 45  # characters beside a name, in which a word may say who that is
_SENTENCE = 300  # characters beside a name, in which its sentence ends
SENTENCE_END = re.compile(r"[.!?;](?<=(?:[a-zäöüß)“”\"]{3}|U\d\d|\d:\d).) ")
_REMARK = re.compile(r" ?\([^()]{1,40}\)|,(?: [a-zäöü.]+){0,2} [\w-]+(?=[,.]|\Z)")
_JOINT = re.compile(r"(?: ?\([^()]{1,40}\)| \d\w{0,3}| mit [\d,]{1,6} \w+)?(?:[,;/&]| und|,? sowie| [/&|•·–])? ")
_OWN_AGE = re.compile(
    r""",?\ ?\(?(?:(?:aus|von)\ der\ |Kl(?:\.|asse)\ ?|Jg\.?\ ?|Jahrgang\ )?
        (?:(?:1[0-3]|0?[1-9])(?:[a-gA-Z][A-Z\d]{0,2}|[/.-][1-9](?=\)|\Z))(?![\w.:])
          | Q1?[12]\b | EF\b | U(?:1[0-8]|[6-9])\b)""",
    re.VERBOSE,
)
_YEAR = re.compile(r" ?\(20[0-2]\d")
_GOES_ON = re.compile(r",? (?!und |sowie |i[mn] )[a-zäöü]")
_IN_CHARGE = re.compile(
    r"""\b(?:[Bb]etreu|[Uu]nterrichte|[Aa]usgebilde|[Tt]rainier|[Gg]eleite|[Bb]egleite|[Gg]ecoach|[Oo]rganisier)t
      | \b[Üü]bern(?:immt|ehm|ahm) | \b(?:sprach|leitete|begrüßte|überreichte|erklärte|kümmer[nt]|unterrichte)n?\b
      | \bberaten\b | \bdirigiert | Unter\ den\ Gästen | \b(?:be)?danken\b | Dank\ (?:gilt|geht) | Dankeschön""",
    re.VERBOSE,
)
_FOR_THEM = re.compile(r"\b(?:[Dd]en (?:Schülern|Kindern)|für die (?:Schüler|Kinder))\b(?! ?\|)")
_AS = re.compile(r"\b(?:als|im|in) (?:[a-z]+ )?[\w-]+")
_BY = re.compile(r"\b(?:von|unter|bei|wie|über|by):? (?:den \w+ )?\Z")
_BYLINE = re.compile(r".{0,40}\b(?:Geschrieben|Verfasst|Veröffentlicht|Erstellt)\b.{0,30} von:? (?:Dr\. )?")
_POSTED_ON = re.compile(r" am \d\d?\. ?[\w.]+ ?\d{4}\Z")
_IN_BRACKETS = re.compile(r" \((\d\d?)[),]")
_OF_CLASS = re.compile(r" (?:aus|von) (?:de[rnm]|unsere[rnm]) (?:[\w.-]+ ?){1,2}| \(\d\d? ?(?:-|–|bis) ?1?\d Jahre\)")
_CLASS_FIRST = re.compile(r"(?:Aus|Von|Unsere) (?:de[rnm] )?(?:[\w.-]+ ){1,2}")
_THE_CHILDREN = re.compile(r"\b(?:Schüler(?:innen|n)?|Kindern?|Mädchen|Buben|\w+kl[äa]sslern?) \Z")
_ESCORT = re.compile(r",? (?:zusammen |gemeinsam )?mit [^,.;]{5,60}(?:\.|\Z)")  # whose role is theirs alone
_PLURAL = re.compile(r"\b(?:[Dd]ie|[Uu]nsere) (\w+(?:er|innen|kräfte)) \Z")
_TWO_SUBJECTS = re.compile(rf" \((?:{SUBJECT.pattern})\w*(?:, | und | ?/ ?)[A-Z]\w+\)")
_OF_ONE = ("ährige", "ährigen", "ssler", "sslerin")  # "die 14-jährige …"
_AGAINST_CHILDREN = ("in_charge", "grown_up", "before by", "for_them", "role")
_MANY = 3  # names in an enumeration, whose people are then taken to be of one generation
_ADULT = 18  # years
_YOUNG_LEAD = 0.3  # as a share of the given names
_CHILDRENS_SIGNS = (*FOR_CHILDREN, "children", "council", "school_contest")

_count = lru_cache(64)(str.count)  # A long line is asked for each of its names.


class Mention(NamedTuple):
    """`own` holds wherever the text names this person, and `around` only here."""

    name: str
    line: Line
    own: Signs
    around: Signs

    def without_roles(self) -> "Mention":
        own, around = (_without(signs, "role", "grown_up") for signs in (self.own, self.around))
        return self._replace(own=own, around=around)

    def without_doubt(self) -> "Mention":
        return self._replace(own=_without(self.own, "guessed", "lone"))


def _without(signs: Signs, *cues: str) -> Signs:
    return {sign: strength for sign, strength in signs.items() if not sign.endswith(cues)}


def mentions_in(line: Line, people: list[Person], of_line: Signs) -> Iterator[Mention]:
    """Yield those of a line's people who are named in full."""
    position = 0
    for run in _enumerations(line.text, people):
        around = of_line | _signs_of_run(line, run, position)
        starts = [position, *(person.end for person in run)]
        known = sum(one.form == "full" for one in run)
        signs = [_own_signs(line.text, one, start, len(run), known) for one, start in zip(run, starts, strict=False)]
        around["run age"], position = sum("own age" in own for own in signs) / len(run), run[-1].end
        around |= _ages_of(line.text, run)
        if "heading age" in around or "path age" in around:
            signs = [_without(own, "older") for own in signs]
        if around["run age"] > 0.5 or around["before children"]:  # That holds, whatever their given names.
            around, signs = _without(around, "older"), [_without(own, "older") for own in signs]
        if len(run) > 1 and _are_called_children(line.text, run):
            around = _without(around, *_AGAINST_CHILDREN) | {"run age": 1, "before children": 1}
        elif len(run) >= FEWEST_PEOPLE and _are_object(line.text, run):
            around = _without(around, "in_charge", "before role")  # "Die Rektorin überreichte …"
        if len(run) >= FEWEST_PEOPLE and _ESCORT.match(line.text, run[-1].end) and not around.get("before role"):
            around = _without(around, "line role", "sentence role")
        strongest = max(strength for sign, strength in around.items() if sign.endswith(_CHILDRENS_SIGNS))
        # Among a school's adults, some have a given name that no child has.
        lead = around.get("section younger", 0) - 3 * around.get("section older", 0)
        are_pupils = around["site school"] and (lead > _YOUNG_LEAD or around.get("run younger", 0) > 2 * _YOUNG_LEAD)
        around["line uncued"] = 0 if are_pupils else max(0, 1 - 3 * strongest)  # Nothing speaks of children.
        is_in_charge = around.get("sentence in_charge") and around.get("before by")
        role: Signs = {"own role": 1} if is_in_charge or _are_called_adults(line.text, run) else {}
        for person, own in zip(run, signs, strict=True):
            if person.form in ("full", "guessed"):
                yield Mention(person.name, line, own | role, around)


def _sentence_before(text: str, position: int) -> str:
    return SENTENCE_END.split(text[max(0, position - _SENTENCE) : position])[-1]


def _are_object(text: str, run: list[Person]) -> bool:
    """Whether a role in the sentence is somebody else's: by a verb after it, and that person's name or their youth."""
    before, names = _sentence_before(text, run[0].start), [one.name for one in run]
    if not names_adults(before) or names_adults(" ".join(before.split()[-1:])):
        return False
    return are_younger(names) or (count_names(before) > 0 and share_of_older(names) < FEW_OLDER)


def _are_called_children(text: str, run: list[Person]) -> bool:
    """Whether the sentence says it of these very names: "die Kinder …", "… aus der 3a". Nothing outweighs that."""
    before = _sentence_before(text, run[0].start)
    if _THE_CHILDREN.search(before):
        return not before.startswith("Als ")  # "Als Verbindungslehrer wählten die Schüler …"
    group = _OF_CLASS.match(text, run[-1].end) or _CLASS_FIRST.match(before)
    if not (group and about_young(group[0]) is Group.PUPILS):
        return False
    return not (are_older([one.name for one in run]) or names_adults(" ".join(before.split()[-2:])))


def _are_called_adults(text: str, run: list[Person]) -> bool:
    """Whether the sentence says it of these very names: "die Trainer …", or by the two subjects that each teaches."""
    plural = _PLURAL.search(text, max(0, run[0].start - _LEAD_IN), run[0].start)
    if plural and names_adults(plural[1]) and not is_open_to_pupils(plural[1]):
        return True
    teach = sum(bool(_TWO_SUBJECTS.match(text, one.end)) for one in run) >= _MANY
    return teach and cues_in(_sentence_before(text, run[0].start)).isdisjoint(("contest", "young"))


def _enumerations(text: str, people: list[Person]) -> Iterator[list[Person]]:
    """Yield each run of names that only commas or "und" part. A name by itself is a run too."""
    run = people[:1]
    for person in people[1:]:
        if not _JOINT.fullmatch(text, run[-1].end, person.start):
            yield run
            run = []
        run.append(person)
    yield run


def _signs_of_run(line: Line, run: list[Person], position: int) -> Signs:
    """What the sentence says of an enumeration, or of a name by itself. The name before it ends at `position`."""
    text, start, end = line.text, run[0].start, run[-1].end
    before = _sentence_before(text, start)
    stop = SENTENCE_END.search(text, end, end + _SENTENCE)
    after = text[end : stop.start() if stop else end + _SENTENCE]
    reach = min(_LEAD_IN * (2 if before.endswith(": ") else 1), start - position, len(before))
    lead_in = text[start - reach : start].rpartition(")")[2] if position else text[start - reach : start]
    own_words = " ".join(lead_in.split()[-2:])  # "die Schüler …", "Klasse 4a: …"
    is_entry = "\t" in text or (len(after) <= _LEAD_IN and not line.is_prose and len(run) == 1)
    role = after[:_LEAD_IN] if is_entry else " ".join(_AS.findall(after, 0, _LEAD_IN)[:1])
    return {
        **signs_of("sentence", f"{before} {after}"),
        **generations_of("run", {one.name for one in run if len(run) >= _MANY}),
        "sentence in_charge": bool(_IN_CHARGE.search(f"{before[-2 * _LEAD_IN :]} {after[:_LEAD_IN]}")),
        "sentence for_them": bool(_FOR_THEM.search(f"{before}|{after}")),
        "before role": names_adults(lead_in) and not ROLE_BEFORE.search(before[-2 * _LEAD_IN :]),
        "before children": len(run) > 1 and bool(names_age(own_words) or PLAINLY_CHILDREN.search(own_words)),
        "run many": len(run) >= _MANY,
        "before by": bool(_BY.search(lead_in)),
        "after role": names_adults(role),
    }


def _is_byline(text: str, person: Person) -> bool:
    is_dated = person.start == len("von ") and text.startswith("von ") and _POSTED_ON.match(text, person.end)
    return bool(is_dated or _BYLINE.fullmatch(text, 0, person.start))


def _ages_of(text: str, run: list[Person]) -> Signs:
    """Figures after the names may be goals or points, but those scatter more than ages do."""
    figures = sorted(int(found[1]) for one in run if (found := _IN_BRACKETS.match(text, one.end)))
    if len(figures) < FEWEST_PEOPLE or figures[0] < 6:
        return {}
    if figures[-1] < _ADULT:
        return {"run age": 1} if figures[-1] - figures[0] <= 5 else {}
    return {"sentence grown_up": 1} if figures[0] >= _ADULT else {}


def _own_signs(text: str, person: Person, position: int, size: int, known: int) -> Signs:
    """The name before it ends at `position`. Its enumeration has `size` names, of which `known` are surely full."""
    remark = found[0] if (found := _REMARK.match(text, person.end)) else ""
    title = " ".join(text[max(position, person.start - _LEAD_IN) : person.start].rpartition(")")[2].split()[-1:])
    has_age = is_childs_entry(remark.lstrip()) or names_age(remark) or _OWN_AGE.match(text, person.end) is not None
    has_age = has_age or (title.endswith(_OF_ONE) and "age" in cues_in(title))
    has_age = has_age or (
        "\t" in text[person.end : person.end + 1] and is_childs_entry(text[person.end : person.end + _LEAD_IN])
    )
    if year := _YEAR.match(remark):
        # A roll of honour has each year once, and no sentence that goes on.
        has_age = _count(text, year[0]) > 1 or bool(_GOES_ON.match(text, person.end + len(remark)))
    is_guessed = person.form == "guessed" and known < _MANY - 1 and not (has_age or remark[2:3].isdigit())
    generation = generation_of(person.name) if size < _MANY else None
    is_character = title == "als" and text[max(0, person.start - _LEAD_IN) : person.start].split()[-2:][0].istitle()
    signs = {
        "own role": is_character or names_adults(title) or names_adults(remark) or _is_byline(text, person),
        "own age": has_age,
        "own guessed": is_guessed,
        "own lone": is_guessed and not (known or any(map(is_surname, person.name.split()))),
        f"own {generation}": generation,
    }
    return {sign: 1 for sign, is_there in signs.items() if is_there}
