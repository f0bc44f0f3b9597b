"""The views of a calendar on any site: its months, days, lists and exports, which never end."""

import re
from urllib.parse import unquote

from schulcrawler.cms.definition import CALENDAR, GeneratedUrl, Parameters
from schulcrawler.model import PageUrl

_ROOT = re.compile(r".*?/[\w-]*?(?:events?|termine?|[ck]alend[ae]r|veranstaltung(?:en)?|agenda)(?:\.\w{3,4})?(?=/|$)")
_DATE = re.compile(r"(?<!\d)(?:19|20|21)\d\d(?:[-/.]\d\d?\b|[01]\d(?:[0-3]\d)?\b)")
_DAY = re.compile(r"(?<!\d)\d{4}(?:[-/.]\d\d?[-/.]\d|[01]\d[0-3]\d\b)")
_VIEW = r"(?:month|week|day|today|year|list|photo|map|summary|past|monat|woche|tag|heute|jahr)(?:e|e?s|n)?"
_VIEW += "(?:kalender|ansicht)?"
# After the calendar's own path comes nothing but views, dates, page numbers and categories. An event has a name.
_VIEW_PATH = re.compile(rf"(?:/(?:(?:category|kategorie|tag)/[^/]+|{_VIEW}|page|seite|[\d.-]+))*+/?")
_NAMES_VIEW = re.compile(rf"/{_VIEW}(?:/|$)")
_NAMES_EVENT = re.compile(r"(?:\w*(?:event|termin)_?(?:id)?|u?id|nr|p)", re.IGNORECASE)
_EXPORTS = frozenset(("ical", "outlook-ical"))


def calendar_view(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    """Return the one family of all of a calendar's views, or None if this is none of them."""
    if not (root := _ROOT.match(page_url.path)) or any(map(_NAMES_EVENT.fullmatch, parameters)):
        return None
    rest = page_url.path[root.end() :]
    written, is_export = unquote(rest + page_url.query), not _EXPORTS.isdisjoint(parameters)
    is_view = _DATE.search(written) or _NAMES_VIEW.search(rest) or (is_export and not rest.strip("/"))
    if not (is_view and _VIEW_PATH.fullmatch(rest)):
        return None
    # Months and lists show many events each, so they get most of the sample.
    rarity = 4 if is_export or _DAY.search(written) else 1
    return GeneratedUrl(f"calendar {root[0]}", CALENDAR, is_archive=True, is_view=True, rarity=rarity)
