"""Substitution plans that say why a named teacher is away."""

import re
from collections.abc import Iterator

from schulcrawler.finders.characters import visible
from schulcrawler.finders.person_lists.cues import SUBJECT
from schulcrawler.finders.person_lists.details import ILL
from schulcrawler.finders.person_lists.lines import Line
from schulcrawler.finders.person_lists.people import count_names, may_be_surname, people_in
from schulcrawler.model import Detail

# Quicker than any pattern. Umlauts are left out.
_KEYWORDS = (
    b"vertret,abwesen,absen,fehl,nachrichten zum,\tfach\t,\tlehr,\tgrund,substitution,supplier,ausfall,plannderung"
).split(b",")
_PLAN = re.compile(
    r"vertretungs?[ -]?pl[aä]n|\bvertretungen\b|abwesende?n?(?::| lehr| kolleg)|abwesenheiten|fehlende lehr|\bes fehlen"
    r"|\b(?:stunde|std)\b.{0,300}\bvertret|\bvertret.{0,300}\t(?:grund|stunde|std)\b"
    r"|(?:\A|\t)(?:stunde|std)\b.{0,100}\t(?:fach|lehr\w+)\t(?:.{0,100}\t)?(?:bemerkung|hinweis|grund|info)"
    r"|supplier(?:plan|ung|liste)|(?:unterrichts|stunden)ausfall|ausfallplan|plan-?änderung"
    r"|\Avertretung (?:für|am|\d)|\Anachrichten zum tag|\t(?:fehl|absenz|abwesenheits)grund"
    r"|(?:\A|\t)lehr\w+\t(?:.{0,100}\t)?grund(?![^\t])|substitution plan|\Asubstitutions\b|absent (?:staff|teachers)",
    re.IGNORECASE,
)
_ILL = re.compile(ILL, re.IGNORECASE)
_REASON = re.compile(
    rf"{ILL}|\b(?:(?:fort|weiter)bildung|mutterschutz|elternzeit|schwanger\w*|beerdigung|trauerfall|beurlaubt|\w*urlaub"
    r"|krankenhaus|operation|unfall|corona|grippe|burn-?out|dienstreise|suspendiert|todesfall|pflegefreistellung|fobi)\b",
    re.IGNORECASE,
)
# A surname that fills a cell, or stands right before the reason.
_SURNAME = re.compile(
    r"(?:\A|[\t,:] ?|( bei ))(?:[A-ZÄÖÜ]\. ?)?([A-ZÄÖÜ][a-zäöüß-]+)(?:, [A-ZÄÖÜ]\.)?"
    r"(?(1) entfällt|(?=\t| ?[(:–]| - | ist | fehlt | [a-z]*krank))"
)
_SUBJECTS = re.compile(f"{SUBJECT.pattern}|Entf|Ausfall")
_DUTY = re.compile("Vertretungs?[ -]?[Pp]l")
# Any other word between a name and a harmless reason parts them: "Herr Dorn leitete die Fortbildung".
_OTHER_MATTER = re.compile(
    r" (?!(?:ist|sind|fehl(?:t|en)|heute|morgen|leider|noch|weiter|weiterhin|wegen|bis|auf|i[mn]|zu[mr]?|bei|und|v[oa]n"
    r"|de[mnr]?|einer?|entfällt|vertreten|is|on|off)\b)[a-zäöü]{2,} "
)
# From an illness, only these do.
_CONDITION = re.compile(r"\b(?:wenn|falls|Ihr Kind|Kinder|Schüler)\b")
_FIELD_AFTER = re.compile(r": [^\t]+|\t(?:Frau|Herr|[FH]r\.) [^\t]+")
_REACH = 80  # lines below its heading


def may_be_plan(text: str) -> bool:
    """A quick look, which spares most texts the search."""
    if not _has_keyword(text):
        return False
    text = visible(text)
    return any(map(_PLAN.search, filter(_has_keyword, text.split("\n")))) and bool(_REASON.search(text))


def _has_keyword(text: str) -> bool:
    return any(map(text.encode("ascii", "ignore").lower().__contains__, _KEYWORDS))


def absentees(lines: list[Line], title: str) -> Iterator[tuple[Line, str, set[Detail]]]:
    """Yield each line of a plan that gives a reason, with the name that it belongs to and what that tells."""
    is_plan = any(map(_PLAN.search, [title, *(line.text for line in lines[:1])]))
    reach = _REACH if is_plan else 0
    for line in lines:
        if line.level == 1 and not is_plan:
            reach = 0  # What came before was the menu.
        reach = _REACH if _opens_plan(line) else reach - 1
        start = 0
        for reason in _REASON.finditer(line.text) if reach > 0 else ():
            before, start = line.text[start : reason.end()], reason.end()
            parting = _CONDITION if _ILL.match(reason[0]) else _OTHER_MATTER
            before = parting.split(before[: -len(reason[0])])[-1] + reason[0]
            # "Erkrankt: Frau Probe, Herr Dorn", or a column of reasons before that of the names
            after = _FIELD_AFTER.match(line.text, reason.end())
            for name in _names_in(before)[:1] or (_names_in(f"{after[0]}\t".replace(",", "\t,")) if after else ()):
                reach = _REACH
                yield line, name.lower(), {"absence", "health"} if _ILL.match(reason[0]) else {"absence"}


def _opens_plan(line: Line) -> bool:
    """Beside a name, the plan is only that person's duty."""
    found = None if line.is_prose else _PLAN.search(line.text)
    return found is not None and not (_DUTY.match(found[0]) and count_names(line.text) and "\t" not in found[0])


def _names_in(text: str) -> list[str]:
    names = [one.name for one in people_in(text, is_prose=False) if one.form in ("full", "addressed")]
    surnames = (word for _, word in _SURNAME.findall(text) if not (_SUBJECTS.match(word) or _REASON.match(word)))
    return names or list(filter(may_be_surname, surnames))
