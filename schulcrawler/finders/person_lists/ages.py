"""What a heading or an entry says about the age of the people in a list."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from schulcrawler.finders.characters import WORD, unaccented
from schulcrawler.finders.holders.lexicon import LISTS, NO_TAG, Tag, tag_of
from schulcrawler.system import clock


def at_word(initials: str, pattern: str) -> re.Pattern[str]:
    """Compile a verbose pattern that is tried only at words with these initials. Group 1 is what it matches."""
    return re.compile(rf"[{initials}](?<!\w.)(?<=(?=({pattern}" "\n)).)", re.VERBOSE)


_GRADE = r"(?:1[0-3]|0?[1-9])"
_MINOR = r"(?:0?[4-9]|1[0-7])"
_OUTINGS = ("[a-z]woche", "fahrt", "lager", "flug", "[Ll]iste", "plan", "teilung", "kurs", "foto", "[sl]klasse")
_OUTING = "|".join(rf"(?<={word}\ )" for word in _OUTINGS)
_CHAINS = ("fonliste", "Adressliste", "fonkette", "fonalarm", "Rundtelefon")  # Other lists may be a league's.
_CHAIN = "|".join(rf"(?<={word}\ )|(?<={word}\ der\ )" for word in _CHAINS)
_ARTICLE = r"(?:(?<=\b[Dd]er\ )|(?<=\b[Dd]ie\ )|(?<=nsere\ )|(?<=nserer\ ))"
_UP_TO = r"(?:Damen|Herren|D/H|[DH])\ ?(?:-|bis)\ ?1[0-7]\b(?![.:,]\d)"  # as orienteers write it
_TITLE_END = r"(?=:?\Z|,?\ (?:[–-]\ )?(?:Schuljahr|SJ\b|20\d\d/|Frau\ |Herr\ ))"
_CLASS = at_word(
    "KkJjCcYyGg0-9",
    rf"""(?:[Kk](?i:lassen?(?:stufen?|liste)?)|[Kk]l\.?|[Jj](?i:ahrg[aä]ng(?:e|sstufen?)?|gst\.?)|(?i:class|year|grade))
        (?<![A-D]-Klasse)(?<![A-D]\ -\ Klasse)[ :_-]{{0,2}}[SP]?{_GRADE}(?![.,]?\d)
      | {_GRADE}(?:\.?\ ?[a-fA-F][ -]Klasse|\.\ ?(?:Schuljahr|Schulstufe|Jahrgang|Klassen\b|Primar|Sek\b))
      | (?:[4-9]|1[0-3])\.\ Klasse\b | (?:\A|(?<=\ADie\ )|(?<=\AUnsere\ ))[1-3]\.\ Klasse(?!\ [A-Z])  # or a league
      | (?:{_CHAIN})(?:[1-3]\.(?:/[2-4]\.)?\ Klasse|Kiga|{_GRADE}[a-f])\b
      | \A[1-3]\.(?:/[2-4]\.)?\ Klasse{_TITLE_END} | (?:{_ARTICLE}|{_OUTING}){_GRADE}[a-f]\b
      | (?:\A|(?<=\t)){_GRADE}[a-fA-F]{_TITLE_END}
      | (?<=[a-z],\ ){_GRADE}[a-f]! | \A[1-4][A-F]H[A-Z]{{1,4}}{_TITLE_END}""",
)
_SUBJECT_AND_CLASS = re.compile(
    rf"\D*?(?:[^\W\d]{{4}}(?<!uppe|ffel|liga|raße|lage|Raum)(?<![gr]asse)(?<!weg) {_GRADE}[a-f]"
    r"| (?:Q1?[12]|EF|Jg\. ?(?:[5-9]|1[0-3])))(?:\Z| [–-] |: )"
)
_CLASS_IN_WORDS = re.compile(
    r"(?:dritt|viert|fünft|sechst|siebt|acht|neunt|zehnt)en? (?:Klassen?|Jahrgangs?)\b|kl[äa]ssler|ABC-Sch"
)
# Primary schools name their classes after these.
_NAMED_CLASS = re.compile(
    r"(?:[Bb]ären|Igel|Fuchs|Hasen|Eulen|Löwen|Tiger|Pinguin|Del[fp]h?in|Elefanten|Giraffen|Frosch|Mäuse|Raben|Bienen"
    r"|[Kk]äfer|Schmetterlings?|Drachen|Zebra|Affen|Panda|Koala|Robben|Känguru|hörnchen|Sonnen|Regenbogen)"
    r"-?(?i:klasse|gruppe)"
)
_AUDIENCE = re.compile(r"\bfür (?:die |den |Kinder der )?(?:Klasse|Jahrg|\d)")  # whom an offer or a book is for
AGE_GROUP = at_word(
    "A-HJKMSUWbmuw0-9",
    rf"""(?<![/.-])(?:(?:[mwMW][JK]?|J)?[Uu][ -]?(?:0?[6-9]|1\d)|(?:[MW]|AK\ ?)(?:0?[6-9]|1[0-7])|[MW]\ 1[0-5])[mwMW]?
        (?![\w,.]?\d|\w)
      | [A-G]\d?[ -](?:Jugend|Jun(?:ior|\.)|Schüler|Mädchen) | (?:Schüler|Jugend)klasse | Bambini | JFM\b
      | (?:Schüler(?:innen)?|Knaben|Mädchen|Jugend|Junior(?:inn)?en|[Ww]eibliche|[Mm](?:ä|ae)nnliche)\ [A-G]\b(?![.-])
      | [mw]J?[A-E]\d?(?:-Jugend)?\b(?<!mA) | [MW](?:j[a-e]\d?\b|[a-e]\d?\ Jugend)  # as a path's words
      | [mw](?:Sch\b|s\d) | {_UP_TO} | (?:Jungen|Mädchen|JUN)\ (?:I[IV]?I?|1[1359](?![.:,]\d))\b
      | (?:Knaben|Buben|Jungen|Mädchen|Boys|Girls)\ (?:20[12]\d|\d\d?[-–/]{_MINOR}(?![.:,]\d|\ Uhr))\b
      | (?:WK|Wettkampfklasse)\ ?I[IV]I?\b | (?:\d\d?\ ?[-–/]\ ?|bis\ |\d\d?\ und\ ){_MINOR}\ Jahre\b(?!\ [A-Z])
      | Altersgruppe\ I(?:[abV]|II?)?\b | (?:\A|{_ARTICLE})[EFG][1-4](?=:?\ [^\W\d]|\ \(|\Z)  # "D1" is for women""",
)
ADULT_TEAM = at_word(
    "ADEFHKMRSUÜWZ12",
    rf"""(?:U\ ?2\d|[ÜMW]\ ?[3-8][025]|AH|Aktiven?|Reserve|Kampfmannschaft|Fanionteam)\b | Senior | Erwachsene
      | (?:Herren|Damen|Männer|Frauen)(?:mannschaft|team)?(?![a-z]|\ ?(?:-|bis)\ ?1[0-7]\b)
      | (?:Erste|Zweite|[12]\.)\ Mannschaft
      | (?:\A|{_ARTICLE})(?:Erste|Zweite)n?\b(?!\ [A-ZÄÖÜ])""",
)
# A few of the young among adults, or something that adults do for them.
_ASIDE = re.compile(
    r"(?<![\w-])[\w-]+(?:[Ss]pieler|[Tt]alent|hoffnung|hüter|kicker|kräfte)\w*|\b(?:[Nn]ach|[Vv]or) dem Spiel der \S+"
    r"|\b[Aa]us der (?:eigenen )?Jugend\b|\b[Bb]este[rn]? Jugendliche|Jugend(?:preis|wertung)|Einlaufkind"
    r"|\b(?:(?:[Aa]us|[Ii]n|\w+e[rn]|\w+[sn]) (?:der|unserer)(?: eigenen)?|mit \w+) (?:[AB]-Ju[gn]\w+|U ?1[789][mw]?)\b"
    r"|\b[Ff]ür (?:die |unsere |alle )?(?:Kinder|Jugend)\b"
)
_ANY_CLASS = at_word("0-9", rf"{_GRADE}[a-f]\b|(?:(?<=Klasse\ )|(?<=Jahrgang\ )){_GRADE}\b|{_GRADE}(?=\.\ Klasse)")
# After a street, "4a" would be a house number.
_CLASS_OR_AGE = at_word(
    "0-9QEJ",
    rf"""(?:\A|(?<=[\t(])|(?<=\.\ )(?<![Ss]tr\.\ )|(?<=\ )(?<!\.\ )(?<!straße\ )(?<!weg\ )(?<!gasse\ ))
        {_GRADE}[a-f](?![\w-])(?!,?\ \d{{4}})
      | (?<=\()(?:{_GRADE}(?:\.\ ?Kl(?:\.|asse)|[A-F])|Q[12]|EF)\)
      | (?<![,.])(?<!ab\ ){_MINOR}\ (?:Jahre(?:\ alt)?|J\.|years\ old)(?=[\t,)]|\Z)""",
)
_SHORT_YEAR = re.compile(r"\(Jg\. ?(\d\d)\)")
BORN_IN = re.compile(r"J(?:ahrg[aä]nge?|[gG]\.?):? ?((?:19|20)\d\d)(?:\D{1,5}20\d\d)?")
# Only below a text that speaks of classes is "7/2" one, and no score.
NUMBERED_CLASS = re.compile(rf"(?<![\d.,/]){_GRADE}(?:/[1-9]|\. ?Kl(?:\.|asse))\)?\s*\Z")
_PARENTS = re.compile(r"eltern(?!$|liste|kontakt|adress|brief|info)|pflegschaft")
_NO_ADULTS = re.compile(rf"[Dd]ank (?:de[rs]|eine[rs]) |{_UP_TO}")  # That "dank" thanks nobody.
_ROLES = Tag.TEACHER | Tag.JOB | Tag.BOARD | Tag.VOLUNTEER
_ADULT_ENDINGS, _CHILD_BEGINNINGS = tuple(LISTS["adult_endings"]), tuple(LISTS["child_beginnings"])
_ANYBODYS = tuple(LISTS["anybodys"])
_YOUNG_KIND = r"[Jj]ung(?:fisch|angl|imk|turn|schwing|reit|samarit|musik)er"
YOUNG_MEMBER = re.compile(rf"\b(?:(?:{_YOUNG_KIND}|Junior|Schüler)(?:in)?|Jugendmitglied)\)?\Z")
_FOR_CHILDREN = re.compile(
    r"\A(?:nachwuchs|junior(?:en|innen|abz)|maedchen|jungen|knaben|jugi|minimeister|seepferdchen|sternsinger"
    r"|doetz|maxis|woelfling|vorsch(?:ul|uel)|hort(?:gruppe|kind)|schulchor|meitli"
    r"|abiturient|maturant|blaeserklasse|bundesjugend|(?:vor)?lesewettbewerb"
    r"|(?:schul|klassen)(?:mannschaft|team|sieger|sanitaeter|schach)"
    rf"|jungschar|{_YOUNG_KIND}|zwergerl|knirps|jo(?:\Z|-)|fjla|kart-?slalom"
    r"|kinder(?:garde|tanz|mannschaft|cup|lauf|turnier|rennen|leichtath|sport|koenig|prinz|orchester|parlament))"
    r"|(?:kindern?|jugend|nachwuchs|schueler(?:n|in|innen)?)\Z"
    r"|jugend\w{0,40}(?:meisterschaft|turnier|pokal|liga)"
)
_ABOUT_CHILDREN = re.compile(r"arbeit|schutz|ordnung|bildung|foerder|herberge")
_ADULT_WORK = re.compile(
    r"(?:ausbilder|betreuer|leiter|referendare?|politiker|lehrkraefte|ehrengaeste|buecher|werke)(?:n|in|innen)?\Z"
    r"|\A(?:lehrkoerper|(?:lehr|leit|betreu)erteam|"
    r"fachschaft|mitarbeitende|personalrat|funktionaer|ansprechperson|dienstjubil|organisat|coach|trainer)"
)
_STAFF_TEAM = re.compile(r"(?:Jahrgangs|Betreuungs|Ganztags|OGS|Hort|Mensa)-?[Tt]eam")
_OBJECT = re.compile(r" (?:mit|gegen|bei|beim|besucht|schlägt|besiegt) ")
_YOUNGEST, _OLDEST = 2, 17  # years
FEWEST_TEAMS = 3  # in a list that names only who leads each


class Group(Enum):
    """Whom a heading announces."""

    ADULTS = auto()  # or people who are named for their work, such as authors
    PUPILS = auto()  # by a class or an age group
    YOUNG = auto()  # by a word alone, such as "Jugend"


@lru_cache(maxsize=16384)
def group_of_word(written: str) -> Group | None:
    """Return whom one word stands for."""
    word = unaccented(written)
    tag = tag_of(word) if written[0].isupper() else NO_TAG
    if word in LISTS["children"]:
        return None if word in ("jungs", "maedels") else Group.YOUNG  # Adults say these of their teams too.
    if word.removesuffix("s").removesuffix("in") in LISTS["players"] or word.startswith("tabellen"):
        return None
    if tag & _ROLES or word in LISTS["adults"] or word.endswith(_ADULT_ENDINGS):
        return Group.ADULTS
    if _PARENTS.search(word) or _ADULT_WORK.search(word):
        return Group.ADULTS
    is_young = word.startswith(_CHILD_BEGINNINGS) or (written[0].isupper() and _FOR_CHILDREN.search(word))
    return (
        Group.YOUNG if is_young and not (tag & (Tag.ORGANISATION | Tag.UNIT) or _ABOUT_CHILDREN.search(word)) else None
    )


def _groups_in(text: str) -> Iterator[Group | None]:
    return map(group_of_word, WORD.findall(text))


@lru_cache(maxsize=1024)
def names_adults(text: str) -> bool:
    """Whether a text has a word for adults or their roles."""
    return Group.ADULTS in _groups_in(_NO_ADULTS.sub("", text)) or bool(_STAFF_TEAM.search(text) and not young_in(text))


def is_open_to_pupils(text: str) -> bool:
    """Whether a text names roles, and only such as pupils have too: "Sporthelfer", but not "Klassenlehrer"."""
    roles = [unaccented(word) for word in WORD.findall(text) if group_of_word(word) is Group.ADULTS]
    is_anybodys = bool(roles) and all(role.removesuffix("innen").endswith(_ANYBODYS) for role in roles)
    return (is_anybodys and "Eltern" not in text) or text.startswith("Schüler ")


@lru_cache(maxsize=1024)
def young_in(text: str) -> Group | None:
    """Return how a text speaks of children, whomever else it mentions."""
    if names_age(text):
        return Group.PUPILS
    return Group.YOUNG if Group.YOUNG in _groups_in(text) else None


def about_young(text: str) -> Group | None:
    """Return how a text speaks of children, other than in passing."""
    return young_in(text) and young_in(_ASIDE.sub("", text))


def names_age(text: str) -> bool:
    """Whether a text gives a class, an age group or a child's year of birth."""
    return _names_group(text) or any(map(is_childs_year, map(int, BORN_IN.findall(text))))


def _names_group(text: str) -> bool:
    if AGE_GROUP.search(text):
        return True
    may_be_class = "lasse" in text or "ssler" in text or "ruppe" in text or "ABC" in text
    return bool(_CLASS.search(text) or (may_be_class and (_CLASS_IN_WORDS.search(text) or _NAMED_CLASS.search(text))))


def team_in(text: str) -> str:
    """Return the first age group or class that a text names, or nothing."""
    if found := AGE_GROUP.search(text) or _ANY_CLASS.search(text):
        return found[1]
    named = ("lasse" in text or "ruppe" in text) and _NAMED_CLASS.search(text)
    return named[0] if named else ""


def group_of(heading: str) -> Group | None:
    """Return whom a heading announces. "Trainer der E-Jugend" are adults, and "E-Jugend mit Trainer" are not."""
    if not names_adults(heading):
        group = young_in(heading)
        if group is Group.YOUNG and ADULT_TEAM.search(heading):
            return None  # "Junioren U23"
        return Group.YOUNG if group and _AUDIENCE.search(heading) else group
    if names_age(heading) and is_open_to_pupils(heading) and not _AUDIENCE.search(heading):
        return Group.PUPILS if " aus de" in heading else Group.YOUNG  # "Lesepaten der 4a" may be parents.
    main = _OBJECT.split(heading)[0]
    return Group.ADULTS if names_adults(main) else young_in(main) or Group.ADULTS


def is_childs_entry(entry: str) -> bool:
    """Whether the words beside a name give a class, an age group or a child's age."""
    # "(Jg. 10)" is a class of pupils, or the year in which they were born.
    is_young = (one := _SHORT_YEAR.search(entry)) and (9 <= int(one[1]) <= 13 or is_childs_year(2000 + int(one[1])))
    return bool(is_young or _CLASS_OR_AGE.search(entry) or _names_group(entry))


def is_childs_year(year: int, then: int | None = None) -> bool:
    """Whether somebody who was born in that year is a child now, or was one `then`."""
    return _YOUNGEST <= (then or clock.today().year) - year <= _OLDEST


def is_about_class(title: str) -> bool:
    """Whether a document's title gives its subject and a class, such as "Schwimmen 3a – Gruppen"."""
    return _SUBJECT_AND_CLASS.match(title) is not None and not ADULT_TEAM.search(title)
