"""Which country's a national number is, where a text speaks of a neighbouring one."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from schulcrawler.finders.phones.confidence import is_well_formed
from schulcrawler.finders.phones.groups import Candidate
from schulcrawler.finders.phones.plans import NumberingPlan, numbering_plan

_NAMES = {
    "DE": "Deutschland|Germany",
    "AT": "Österreich|Oesterreich|Austria",
    "CH": "Schweiz|Switzerland|Suisse",
    "FR": "Frankreich|France",
    "NL": "Niederlande|Netherlands",
    "BE": "Belgien|Belgium",
}
_ANY_NAME = "|".join(f"(?P<{region}>{names})" for region, names in _NAMES.items())
_BY_CODE = {"49": "DE", "43": "AT", "41": "CH", "33": "FR", "31": "NL", "32": "BE"}
_BY_PREFIX = {"D": "DE", "A": "AT", "F": "FR", "B": "BE"}
# A country's name counts as a field of its own or after a town, and not in "Skifahrt nach Österreich".
_ADDRESS = re.compile(
    rf"(?=[A-ZÖ\d])(?:(?<![a-zß] )(?:{_ANY_NAME})\b(?!-| [a-z])"
    r"|\b(?P<prefix>DE?|AT?|CH|FR?|NL|BE?) ?- ?\d{4,5} [A-ZÄÖÜ]"
    r"|(?<=[a-z.] )\d{1,3}[a-z]?(?:/\d+){0,2}(?:, |\s)"
    r"(?!(?:19|20)\d\d )(?P<postcode>[1-9]\d{3}|\d{5}) [A-ZÄÖÜ][a-zäöü]{2})"
)
_INTERNATIONAL = re.compile(rf"(?:\+|\b00)({'|'.join(_BY_CODE)})(?: ?\(0\))?((?:[ ()/.-]{{0,3}}\d){{7,13}})")
_AUSTRIAN_MOBILE = "06(?:[56]0|64|7[067]|8[08]|99)"
# Each of these countries groups its mobiles, and Switzerland all its numbers, as the two others group none.
_GROUPING = re.compile(
    r"(?<![\d+])\(?(?:(?P<CH>0[2-9]\d(?: | ?/ ?)\d{3} \d\d \d\d(?! ?\d))"
    rf"|(?P<AT>{_AUSTRIAN_MOBILE}(?: | ?[/-] ?)\d\d)|(?P<DE>01[5-7]\d(?: | ?[/-] ?)\d\d))"
)
_SWISS_MOBILE = re.compile(r"0(?<![\d+]0)(7[5-9] \d{3} \d\d \d\d)(?! ?\d)")
# Without its groups, such a mobile is a German fixed line too. A domain or a city near it tells them apart.
_BARE_MOBILE = re.compile(rf"(?:(?P<AT>{_AUSTRIAN_MOBILE}\d{{7,8}})|(?P<CH>07[5-9]\d{{7}}))(?! ?\d)")
_HINTS = {
    "AT": re.compile(r"\w\.at\b|\tAT\b|\b(?:Wien|Graz|Linz|Salzburg|Innsbruck|Klagenfurt|Österreich)\b"),
    "CH": re.compile(r"\w\.ch\b|\b(?:Zürich|Bern|Basel|Luzern|Winterthur|St\. Gallen|Schweiz)\b"),
}
_LINES_ABOVE, _HINT_REACH = 4, 150


def _regions(cue: re.Match[str]) -> str:
    if cue["postcode"]:
        has_sharp_s = cue.string.endswith("ße ", 0, cue.start())  # which the Swiss do not write
        return "DE" if len(cue["postcode"]) == 5 else "AT" if has_sharp_s else "AT CH"
    return _BY_PREFIX.get(cue["prefix"], cue["prefix"]) or str(cue.lastgroup)


def country_of(row: str) -> str:
    """Return the regions that the last address or country in a row may be in, parted by spaces."""
    return next(map(_regions, reversed(list(_ADDRESS.finditer(row)))), "")


def prevailing_country(text: str) -> str | None:
    """Return the region of most of a text's addresses and numbers, if there is one."""
    counts = Counter(_BY_CODE[found[1]] for found in _INTERNATIONAL.finditer(text))
    counts.update(_regions(cue) for cue in _ADDRESS.finditer(text) if cue["prefix"] or cue["postcode"])
    counts.update(str(found.lastgroup) for found in _GROUPING.finditer(text))
    unclear = counts.pop("AT CH", 0)
    by_spelling = ["AT"] if "ß" in text else ["CH"] if "strasse" in text else []
    counts.update(dict.fromkeys([region for region in ("AT", "CH") if counts[region]] or by_spelling, unclear))
    return next((region for region, count in counts.items() if count * 2 > counts.total()), None)


def with_other_country(numbers: list[str], region: str) -> list[tuple[str, str]]:
    """Pair each number that was read as one of the region's with the same digits under a neighbour's code."""
    own = f"+{numbering_plan(region).country_code}"
    foreign = {own + one[3:]: one for one in numbers if one[1:3] in _BY_CODE and not one.startswith(own)}
    return [(number, foreign[number]) for number in numbers if number in foreign]


class Countries:
    """What one text says of countries. `of_row` and `linked` are what stands beside it."""

    def __init__(self, text: str, plan: NumberingPlan, of_row: str, linked: str) -> None:
        self._text, self._plan, self._of_row, self._linked = text, plan, of_row, linked

    @cached_property
    def _cues(self) -> list[tuple[int, str]]:
        return [(cue.start(), _regions(cue)) for cue in _ADDRESS.finditer(self._text)]

    @cached_property
    def _international(self) -> dict[str, str]:
        found = _INTERNATIONAL.findall(f"{self._text}\n{self._linked}")
        found += [("41", rest) for rest in _SWISS_MOBILE.findall(self._text)]  # A link repeats it with no groups.
        return {f"+{code}{re.sub(r'[^0-9]', '', rest)}": _BY_CODE[code] for code, rest in found}

    @cached_property
    def _mentioned(self) -> set[str]:
        named = " ".join([self._of_row, *self._international.values(), *{regions for _, regions in self._cues}])
        return set(named.split())

    def choose(self, start: int, read: Callable[[NumberingPlan], Candidate | None]) -> tuple[Candidate | None, bool]:
        """Return the national number at `start` as `read` gives it for its country, and whether that stays open."""
        own, region = read(self._plan), self._plan.region
        grouped = _GROUPING.match(self._text, start) if region in _GROUPING.groupindex else None
        hinted = self._hinted(start) if region == "DE" else ""
        is_cell = own and not start and own.end == len(self._text) and not (self._of_row or self._linked)
        regions = {*(() if is_cell else self._mentioned), str(grouped.lastgroup) if grouped else hinted or region}
        others = {other: read(numbering_plan(other)) for other in sorted(regions - {region})}
        if not (foreign := {other: number for other, number in others.items() if number}):
            return own, False
        if twin := next((one for one in foreign.values() if one.number.e164 in self._international), None):
            return twin, False
        beside = (self._of_row or self._beside(start) or hinted).split()
        if region in beside or (own and own.number.e164 in self._international):
            return own, False
        ranked = sorted((foreign[other] for other in beside or foreign if other in foreign), key=_fit, reverse=True)
        if not ranked or _fit(own) > _fit(ranked[0]):
            return own, False
        best = ranked[0]
        is_unclear = len(ranked) > 1 and _fit(ranked[1])[1] == _fit(best)[1]
        if beside:
            return best, is_unclear
        # With nothing beside it, only a number that is not written as one of the region's is in question.
        if (own and is_well_formed(own)) or not is_well_formed(best):
            return own, False
        return (own, True) if own and region in self._mentioned else (best, is_unclear)

    def _hinted(self, start: int) -> str:
        if not (bare := _BARE_MOBILE.match(self._text, start)):
            return ""
        region = str(bare.lastgroup)
        return region if _HINTS[region].search(self._text, max(0, start - _HINT_REACH), start + _HINT_REACH) else ""

    def _beside(self, start: int) -> str:
        """The regions of the nearest address or country in a number's row, or in the lines above it."""
        text, cues = self._text, self._cues
        first, end = text.rfind("\n", 0, start) + 1, text.find("\n", start)
        end = len(text) if end < 0 else end
        for _ in range(0 if text.find("\t", first, end) >= 0 else _LINES_ABOVE):
            first = text.rfind("\n", 0, max(0, first - 1)) + 1
        index = bisect(cues, (start, ""))
        before = [regions for at, regions in cues[max(0, index - 2) : index] if at >= first]
        after = [regions for at, regions in cues[index : index + 2] if at < end]
        is_on_line = bool(before) and text.find("\n", cues[index - 1][0], start) < 0
        near = before[::-1] + after if is_on_line else after + before[::-1]
        # "1010 Wien" may be in two countries, of which "Österreich" names one.
        return next((regions for regions in near if regions != near[0] and regions in near[0]), near[0]) if near else ""


def _fit(candidate: Candidate | None) -> tuple[bool, bool, bool]:
    if candidate is None:
        return False, False, False
    return True, is_well_formed(candidate), candidate.number.phone_type == "mobile"
