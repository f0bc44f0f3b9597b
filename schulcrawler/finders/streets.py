"""The shapes of a street with its house number, and of a postcode with its town."""

import re

ADDRESS_LABEL = "postal address"  # of a segment that a reader has put together from a street's and a town's fields

_CAPITAL = "A-ZÄÖÜÉ"
_SPACE = "[ \xa0]"
_WORD = rf"[{_CAPITAL}](?:[^\W\d_]|(?:['’]|\.?-)(?=[^\W\d_])){{1,45}}+"
_ENDINGS = (
    "straße|strasse|str\\.?|weg|gasse|gässchen|gässli|allee|platz|damm|ufer|chaussee|steig|stieg|pfad|promenade|twiete"
    "|zeile|gürtel|lände|kamp|ring|graben|anger|siedlung|markt|wall|rain|halde|pl\\.|g\\."
)
_TERRAIN = (
    "acker|äcker|blick|breite|br[ou]ok|bruch|brunnen|b[üu]c?he?l|busch|deich|diek|garten|gass|grund|hang|hecke|heide"
    "|hof|höfe|höhe|holz|koppel|leiten?|matte?|moor|moos|mühle|park|redder|wiesen?|winkel"
    r"|(?:[^bfr]au|berg|eck|felde?|horst|tal)(?!\s[1-5]\b)"  # "Friedberg 2" is a town's second team.
)
_PREPOSITION = "Am|An|Auf|Im|In|Zum|Zur|Zu|Hinter|Hinterm|Unter|Unterm|Vor|Beim|Bei|Über|Achter"
_TITLE = rf"(?:Dr|Prof|Bgm|St)\.{_SPACE}"  # of the person after whom a street is named
_ADJECTIVE = (
    r"(?:(?:Alte|Neue|Lange|Breite|Hohe|Kurze|Kleine|Große|Grosse|Obere|Untere|Äußere|Innere|Mittlere|Vordere|Hintere"
    rf"|Erste|Zweite|Dritte|Vierte|Schmale|Enge|Krumme|Verlängerte|(?:Nörd|Süd|Öst|West)liche)[nrs]?{_SPACE})"
)

HOUSE_NUMBER = (
    rf"[1-9]\d{{0,2}}(?:{_SPACE}?[a-hA-H](?![\w.]|-[^\W\d])|[a-h](?=\.))?(?:{_SPACE}?[-–/]{_SPACE}?(?!0\d\d|(?<!/)0)\d{{1,3}}[a-h]?){{0,3}}"
    r"(?![\w%€]|[.,:]\d{1,2}\b)"
)
# A street by its ending: "Amselweg", "Karl-Marx-Str.", "Berliner Allee", "Straße des 17. Juni".
SUFFIX_STREET = (
    rf"(?:(?:(?:{_PREPOSITION}){_SPACE}(?:de[mnr]{_SPACE})?)??{_ADJECTIVE}?"
    rf"(?:{_TITLE}{_WORD}{_SPACE}{_WORD}(?<!er){_SPACE}(?=[{_CAPITAL}])(?i:{_ENDINGS})"
    rf"|(?:v(?:[ao]n|\.)-|{_TITLE})?[{_CAPITAL}](?:[^\W\d_]|\.?-){{1,45}}?(?i:{_ENDINGS})"
    rf"|(?:(?:Bad|Bergisch|Groß|Klein|St\.){_SPACE}(?=\w+er ))?{_WORD}{_SPACE}(?=[{_CAPITAL}])(?i:{_ENDINGS}"
    rf"|(?<=er.|he.)(?:land|heer|hell)(?:straße|strasse|str\.|weg)))"
    rf"|(?:Straße|Platz|Allee|Weg|Siedlung){_SPACE}(?:de[rs]|zu[mr]|am|nach){_SPACE}"
    rf"(?:\d\d?\.{_SPACE}?|{_WORD}(?<=e[nr]){_SPACE})?{_WORD}"
    rf"|(?:[Rr]ue|[Cc]hemin|[Aa]venue|[Rr]oute|Via){_SPACE}(?:(?:d[eui]s?|la|l['’]|d['’]){_SPACE}?){{0,2}}{_WORD})"
)
# A street by its preposition: "Am Mühlgraben", "An der Alten Mühle". "Im Raum" has that shape too.
PREPOSITION_STREET = rf"(?:{_PREPOSITION}){_SPACE}(?:de[mnr]{_SPACE})?(?:{_WORD}(?<=en){_SPACE})?{_WORD}"
# Only a postcode shows so many words to be a street: "Zu den drei Eichen", "Auf'm Berg".
LONG_STREET = (
    rf"(?:{_PREPOSITION}|Achtern|Uf|O[bp])(?:['’]?m)?(?:{_SPACE}(?:St\.|[^\W\d_]{{2,20}})){{0,4}}{_SPACE}{_WORD}"
)
# A street by the land that it runs through: "Holunderleite".
TERRAIN_STREET = rf"{_ADJECTIVE}?[{_CAPITAL}][a-zäöüß]{{2,20}}(?:{_TERRAIN})"
# In a village, any word may be the street: "Oberdorf".
ANY_STREET = rf"(?:St\.{_SPACE}?|{_ADJECTIVE})?{_WORD}"
BRITISH_STREET = (
    rf"\d{{1,4}}[a-c]?,?(?:{_SPACE}{_WORD}){{1,2}}{_SPACE}"
    r"(?:Road|Rd|Street|St|Lane|Avenue|Ave|Close|Drive|Way|Crescent|Gardens|Grove|Terrace|Court|Place|Hill|Row)\b"
)
POSTCODE = rf"(?:(?:D|DE|A|AT|CH|FL){_SPACE}?[-–]{_SPACE}?|(?:D|CH){_SPACE})?(?P<postcode>\d{{4,5}})"
TOWN = (
    rf"(?:(?:Bad|Sankt|St\.|Neu|Alt|Groß|Klein|Markt|Maria|Wiener|Schwäbisch|Bergisch|Königs|Lutherstadt|La|Le)"
    rf"{_SPACE}(?!Tel|Fax))?(?:St\.)?{_WORD}"
    rf"(?:{_SPACE}(?:am|an{_SPACE}der|ob{_SPACE}der|im|bei|in{_SPACE}der|[ai]\.{_SPACE}?d\.){_SPACE}{_WORD}"
    rf"|{_SPACE}a\.{_SPACE}?M\.)?"
)
# What people write of their own home or a neighbour's, before its street and after it.
_HOUSEHOLD = re.compile(
    r"(?:bei|zu) mir|Haustür|nach Hause:|ch wohne|ir wohnen|(?:Er|Sie) wohnt |Eheleute|einfach anläuten"
    r"|[Mm]eine (?:Adresse|Anschrift)(?: ist| lautet)?+:? (?!\S*@)|nsere Nachbarin "
    r"|\b(?:mein|ihr|sein)e[mnr] (?:Briefkasten|Carport|Garage|Keller|Terrasse|Wohnung|Wohnzimmer)"
    rf"|(?<!Heilige )(?:Familie|Oma|Opa) [{_CAPITAL}]|bei (?:{_WORD} ){{1,3}}(?:zu Hause|daheim)"
)
_AT_THE_DOOR = re.compile(rf", (?:bei {_WORD}|einfach) (?:klingeln|läuten)")
_SENTENCES = 160  # characters


def is_household(text: str, start: int, end: int) -> bool:
    """Whether the words around a street make it somebody's home."""
    earliest = max(0, start - _SENTENCES)
    first = max(earliest, text.rfind("\n", earliest, start) + 1)
    return bool(_HOUSEHOLD.search(text, first, start) or _AT_THE_DOOR.match(text, end))
