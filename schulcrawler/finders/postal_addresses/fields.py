"""A street as a field of a text: where it may begin and end, and the groups `street` and `number`."""

import re

from schulcrawler.finders import streets

STREET_WINDOW = 140
_BEFORE_NUMBER = r"(?:[ \xa0\t]|\n(?=\d{1,3}[a-h]?, ))?"  # A printed line may end there.
NUMBER = rf"(?:(?<=[Ss]tr),|(?<=aße)\.)?{_BEFORE_NUMBER}(?:Nr\. ?)?(?P<number>{streets.HOUSE_NUMBER})"
FIELD_START = r"(?:\A|(?<=[\n\t(])|(?<=[,:|·•–] )|(?<= - )|(?<=\b[ai]m )|(?<=\bin )|(?<=wohnhaft ))"
LAST_IN_FIELD = r"(?= ?[,;|·•(\t\r\n]| [-–] (?![1-9])| in [A-ZÄÖÜ]| Tel|\.?\Z|\.\n)"
_NAMESAKES = "(?:Albert|Albrecht|[CK]arl|Dietrich|Ernst|Friedrich|Heinrich|Konrad|Kurt|Martin|Richard|Wilhelm)"
# "Geschwister Scholl Straße" lacks its hyphens, but in "Probe Berliner Straße" a name comes first.
SPACED_STREET = (
    rf"{FIELD_START}(?:(?:[A-ZÄÖÜ]\w+(?: vo[mn])?|von) [A-ZÄÖÜ]\w+(?<!er)|{_NAMESAKES} [A-ZÄÖÜ]\w+(?= Str))"
    r" (?:Straße|Strasse|Str\.|Weg|Platz|Allee|Ring)"
)
CERTAIN_STREET = rf"(?<![\w-])(?P<street>{SPACED_STREET}|{streets.SUFFIX_STREET}|{streets.PREPOSITION_STREET})"
STREET_AND_NUMBER = re.compile(CERTAIN_STREET + NUMBER)
TERRAIN_STREET = rf"(?<![\w-])(?P<street>{streets.TERRAIN_STREET})"
# From a field's start to its number, more words are the street.
ANY_WORDS = rf"{streets.LONG_STREET}|(?:{streets.ANY_STREET} )?{streets.ANY_STREET}"
