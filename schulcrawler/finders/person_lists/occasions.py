"""What shows people to be children where no age is given: a school, a youth department, a contest."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from schulcrawler.finders.holders.cues import is_prose
from schulcrawler.finders.person_lists.ages import ADULT_TEAM, Group, group_of, young_in

# Where children are about, it is they who are named for these. A plural such as "Turniere" tells of no event.
TAKING_PART = re.compile(
    r"""[Ss]ieg(?:e|t|\b) | [Gg]ew[aio]nn | [Pp]reis(?:tr|e?\b) | \d\.\ ?(?:Platz|Rang) | \b(?:Platz|Rang)\ \d
      | (?:\A|\t)(?:Platz|Pl\.|Rang|Punkte)(?:\t|\Z) | [Rr]angliste | Ergebnis | [Mm]edaille | [Uu]rkunde | [Aa]bzeichen
      | (?:[Ww]ettbewerbs?|[Ww]ettkampf|[Tt]urniers?|[Pp]rüfung|[Ff]inale|[Oo]lympiade|[Ss]portfest|Titel)\b
      | [Mm]eisterschaften | meisterschaft | Diplom(?!-) | Wissenstest
      | [Pp]latzier | [Pp]okal | Zertifikat | \bBronze\b | \b(?:bestanden|erreichte|belegte|erzielte)
      | gratulier | Glückw[uü]nsch | Auszeichnung | Sportlerehrung | [a-z]beste[nr]?\b | Leistungen | nominiert
      | \bKader | Aufstellung | \bspielten | \bTore\b | Torschütz | \bzum\ \d+:\d | an\ den\ Start""",
    re.VERBOSE,
)
# These would name a school's staff as well, so a word for children has to come first.
BEING_THERE = re.compile(r"dabei waren|[Mm]it dabei|[Tt]eilgenommen|Teilnehmer|im Einsatz|(?:Mitglieder|Team):")
GROWN_UP = re.compile(
    r"\b(?:Herren|Damen|Männer|Senior|Erwachsene|Aktive|[Ee]hemalige|Alumni|Referendar|Protokoll|Ruhestand|Fortbildung)"
    r"|[Vv]ersammlung|[Ss]itzung\b|Lizenz|langjährig|Dienstjubil"
)
# At a school, these are for pupils, who hold the same offices as a club's board.
PUPILS_BODY = re.compile(
    r"\bSM?V\b|Schüler\S{0,7}(?:vertret|rat\b|parlament|mitver|firma|zeitung|sprecher)|Klassensprecher|\bAbitur 20"
    r"|\bMatura 20|Absolventen\b|Abschluss(?:feier|jahrgang| 20)|Entlass(?:feier|ung)"
)
# A file may be named after a team of any age, such as "Die wilden Jungen".
_NICKNAMES = re.compile(r"\b(?:Buben|Jungen|Mädchen|Boys|Girls|Kids)\b")
_SCHOOL = re.compile(r"(?<!musik)(?<!hoch)(?<!tanz)(?<!ski)(?<!reit)(?<!ball)schule\b|gymnasium", re.IGNORECASE)
_SCHOOL_LIFE = re.compile(r"nsere[rms]? (?:Schule|Gymnasium)|Schulleit|Schulleben|Kollegium")
MAX_HEADING_LENGTH = 120
LETTERHEAD, _TOP = 4, 500  # lines and characters, in which a document has its title


class Setting(NamedTuple):
    """What holds for the whole of a text."""

    group: Group | None  # by its title, its file's name or its path
    is_young: bool  # They speak of children, but may mean the whole site or department.
    is_school: bool


def setting_of(text: str, name: str, path: str, *, is_web_page: bool) -> Setting:
    """`name` is that of the file and sheet."""
    top = text[:_TOP].lstrip().split("\n")[: 1 if is_web_page else LETTERHEAD]
    lines = [line for line in top if len(line) <= MAX_HEADING_LENGTH and "\t" not in line]
    of_name, of_path = (group_of(_NICKNAMES.sub("", as_title(one))) for one in (name, unquote(path)))
    of_title = group_of(top[0]) if len(top[0]) <= MAX_HEADING_LENGTH and not is_prose(top[0]) else None
    # A web page's title also names the site, so a word such as "Kinder" says little there.
    own = None if is_web_page and of_title is Group.YOUNG else of_title
    is_grown_up = not young_in(as_title(path)) and any(ADULT_TEAM.match(as_title(one)) for one in path.split("/"))
    return Setting(
        own or of_name or (of_path if of_path is Group.PUPILS else Group.ADULTS if is_grown_up else None),
        of_path is Group.YOUNG or any(group_of(line) in (Group.YOUNG, Group.PUPILS) for line in lines),
        any(map(_SCHOOL.search, lines)) or _SCHOOL_LIFE.search(text) is not None,
    )


def as_title(name: str) -> str:
    """Return a file's name or a path as words."""
    return re.sub(r"[\W_]+", " ", name).title().strip()
