"""report.html: what its templates are given."""

import re
from functools import cache, partial
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import unquote

from markupsafe import Markup

from schulcrawler.config.scope import FOLDER_ORIGIN
from schulcrawler.finders.kinds import KINDS
from schulcrawler.finders.passwords import MASK
from schulcrawler.findings.records import Finding, Occurrence
from schulcrawler.model import Concern, Kind
from schulcrawler.model.outcomes import Reason
from schulcrawler.report.digest import MAX_LISTED, Digest
from schulcrawler.report.json_report import Skipped
from schulcrawler.report.summary import Summary
from schulcrawler.report.templating import render
from schulcrawler.report.trend import BASELINE, Point, bars
from schulcrawler.report.wording import Wording, wording
from schulcrawler.system.printable import printable

UNFOLDED_FINDINGS = 100  # More would bury the sections below them.

# Nobody expects these to be read, so they come last.
_HARMLESS = (Reason.OFF_SITE, Reason.EXCLUDED, Reason.TRAP, Reason.MEDIA, Reason.IMAGE)
_ORIGIN = re.compile(r"https?://(?:www\.)?([^/]*)")


class Spot(NamedTuple):
    """An occurrence in words."""

    url: str
    place: str
    disguise: str | None
    advice: str
    before: str
    match: str
    after: str
    spelling: str  # as in the source, where the context shows it decoded


class Card(NamedTuple):
    """A finding with the occurrences that the page shows."""

    finding: Finding
    spots: list[Spot]
    unlisted_pages: int


class InventoryGroup(NamedTuple):
    """One table of the inventory."""

    kind: Kind
    is_loaded: bool  # the hosts that pages load from
    findings: list[Finding]
    total: int


def html_report(summary: Summary, digest: Digest, audits: list[Point], language: str) -> bytes:
    words = wording(language)
    cards = [_card(finding, words) for finding in digest.contacts()]
    needed = {spot.advice for card in cards for spot in card.spots}
    needed |= {"disguise" for card in cards for spot in card.spots if spot.disguise}
    return render(
        "report.html",
        language,
        summary=summary,
        counts=summary.counts,
        crawl=summary.crawl,
        name=_title(summary.site, words),
        cards=cards,
        open_cards=[card for card in cards if card.finding.is_open],
        doubtful=[card for card in cards if not card.finding.is_open and not card.finding.accepted],
        accepted=[card for card in cards if card.finding.accepted],
        advice=[name for name in words.tables["advice"] if name in needed],
        hotspots=digest.hotspots.worst(),
        gone=digest.gone,
        bars=bars(audits),
        baseline=BASELINE,
        unread=[
            (reason.value, digest.skipped_counts[reason], digest.skipped[reason])
            for reason in sorted(digest.skipped, key=lambda reason: (reason in _HARMLESS, list(Reason).index(reason)))
        ],
        unfolded=UNFOLDED_FINDINGS,
        max_listed=MAX_LISTED,
        inventory=_inventory(digest),
        contact_kinds=[kind for kind in KINDS if any(card.finding.kind == kind for card in cards)],
        link=cache(partial(_link, home=_server(summary.site), home_page=words("page.home"))),
        heading=_heading,
        remark=partial(_remark, words=words),
    )


def _inventory(digest: Digest) -> list[InventoryGroup]:
    """The hosts that pages load from, and then the rest of each kind, with the long list of URLs last."""
    listed, totals = digest.inventory.items(), dict(digest.counts.inventory_by_kind)
    groups = []
    if loaded := digest.counts.loaded_hosts:
        groups.append(InventoryGroup("domain", True, list(filter(_is_loaded_host, listed)), loaded))
        totals["domain"] -= loaded
    for kind, total in sorted(totals.items(), key=lambda entry: entry[0] == "url"):
        rest = [finding for finding in listed if finding.kind == kind and not _is_loaded_host(finding)]
        groups.append(InventoryGroup(kind, False, rest, total))
    return [group for group in groups if group.total]


def _is_loaded_host(finding: Finding) -> bool:
    return finding.kind == "domain" and finding.loaded


def site_name(label: str) -> str:
    """A start URL without its scheme. A folder stays as it is."""
    return unquote(label.partition("://")[2]).removesuffix("/") or label


def _title(label: str, words: Wording) -> str:
    # Whoever is handed the report has no use for a path on the machine that made it.
    return site_name(label) if "://" in label else words("page.folder", name=f"{PurePath(label).name}/")


def _server(url: str) -> str:
    return origin[1] if (origin := _ORIGIN.match(url)) else FOLDER_ORIGIN.partition("://")[2]


def _link(url: str, *, home: str, home_page: str) -> Markup:
    """A page by its path, linked if there is something to open."""
    origin = _ORIGIN.match(url)
    text = printable(unquote(url[origin.end() :] if origin and origin[1] == home else url))
    text = home_page if text == "/" else text if len(text) <= 160 else f"{text[:110]}…{text[-40:]}"
    if not origin or MASK in url or url.startswith(f"{FOLDER_ORIGIN}/"):
        return Markup('<span class="page">{}</span>').format(text)
    return Markup('<a class="page" href="{}">{}</a>').format(printable(url), text)


def _heading(finding: Finding) -> str:
    """The style sheet sets a value's groups apart, so that it is still copied and found in one piece."""
    groups = KINDS[finding.kind].groups(finding.value)
    if len(groups) == 1:
        return finding.value
    return Markup("").join(Markup('<span class="group">{}</span>').format(group) for group in groups)


def _remark(entry: Skipped, words: Wording) -> str:
    if entry.detail:
        return words.sentence(entry.detail) or entry.detail
    return f"HTTP {entry.status}" if entry.reason is Reason.HTTP_ERROR and entry.status else ""


def _card(finding: Finding, words: Wording) -> Card:
    # What the owner would not find by looking at the page comes first.
    occurrences = sorted(finding.occurrences, key=lambda occurrence: occurrence.place in ("text", "link"))
    spots = list(dict.fromkeys(_spot(finding, occurrence, words) for occurrence in occurrences))
    return Card(finding, spots, finding.page_count - len({spot.url for spot in spots}))


def _spot(finding: Finding, occurrence: Occurrence, words: Wording) -> Spot:
    place = [words(f"source.{occurrence.source}")] if occurrence.source != "html" else []
    if occurrence.place != "text" or not place:
        place.append(words(f"place.{occurrence.place}"))
    if occurrence.location and occurrence.location != occurrence.place:
        place.append(words.location(occurrence.location))
    before, match, after = _marked(occurrence.context, occurrence.raw, finding.value)
    disguise = occurrence.disguise and words(f"disguise.{occurrence.disguise}")
    spelling = occurrence.raw if disguise and match != " ".join(occurrence.raw.split()) else ""
    # A kind may have advice of its own, wherever it stands.
    advice = finding.kind if finding.kind in words.tables["advice"] else _advice(finding, occurrence)
    return Spot(occurrence.url, " · ".join(place), disguise, advice, before, match, after, spelling)


def _marked(context: str, raw: str, value: str) -> tuple[str, str, str]:
    for spelling in (raw, " ".join(raw.split()), value):
        if spelling and spelling in context:
            return context.partition(spelling)
    return (f"{context} " if context else ""), raw or value, ""


def _advice(finding: Finding, occurrence: Occurrence) -> str:
    if finding.severity_code == Concern.PASSWORD:
        return "password"
    if occurrence.source == "document":
        hidden = "document_hidden"
        return {"metadata": "document_metadata", "hidden": hidden, "comment": hidden, "header": "header"}.get(
            occurrence.place, "document"
        )
    if occurrence.source == "asset" and occurrence.place == "metadata":
        return "document_metadata"
    return "rendered" if occurrence.source == "rendered" else occurrence.place
