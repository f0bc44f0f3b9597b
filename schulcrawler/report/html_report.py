"""report.html: what its templates are given."""

from functools import partial
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import unquote

from schulcrawler.finders.kinds import KINDS, selectable_kinds
from schulcrawler.findings.records import Finding
from schulcrawler.languages.wording import Wording, wording
from schulcrawler.model.outcomes import Reason
from schulcrawler.report.inventory import avatars_in, inventory_groups
from schulcrawler.report.json_report import Skipped
from schulcrawler.report.occurrence_rows import OccurrenceRow, heading, linker, occurrence_rows
from schulcrawler.report.selection import MAX_LISTED, Selection
from schulcrawler.report.summary import Summary
from schulcrawler.report.task_rows import task_row
from schulcrawler.report.templating import render
from schulcrawler.report.trend import BASELINE, Point, bars

UNFOLDED_FINDINGS = 100  # More would bury the sections below them.

# Nobody expects these to be read, so they come last.
_HARMLESS = (Reason.OFF_SITE, Reason.EXCLUDED, Reason.TRAP, Reason.ACTION, Reason.REPEATS, Reason.MEDIA, Reason.IMAGE)


class Card(NamedTuple):
    """A finding with the occurrences that the page shows."""

    finding: Finding
    spots: list[OccurrenceRow]
    unlisted_pages: int


def html_report(
    summary: Summary,
    digest: Selection,
    audits: list[Point],
    language: str,
    template: str = "report.html",
    **further: object,
) -> bytes:
    """The review page names a template that extends the report's, and gives it `further` values."""
    words = wording(language)
    cards = [_card(finding, words) for finding in digest.contacts()]
    rows = [task_row(task, words) for task in digest.tasks.listed]
    spots = [spot for card in cards for spot in card.spots]
    spots += [spot for row in rows for _, entry_spots in row.entries for spot in entry_spots]
    needed = {spot.advice for spot in spots} | {"disguise" for spot in spots if spot.disguise}
    crawl = summary.crawl
    discovery = {"apis": crawl.unread_apis, "listings": crawl.open_listings, "unlinked": digest.unlinked}
    return render(
        template,
        language,
        summary=summary,
        counts=summary.counts,
        crawl=crawl,
        name=title_of(summary, words),
        site_name=site_name,
        unsought=[words(f"kind_plural.{kind}") for kind in selectable_kinds() if kind not in crawl.kinds],
        cards=cards,
        open_cards=[card for card in cards if card.finding.is_open],
        doubtful=[card for card in cards if not card.finding.is_open and not card.finding.accepted],
        accepted=[card for card in cards if card.finding.accepted],
        advice=[name for name in words.tables["advice"] if name in needed],
        tasks=rows,
        task_counts=digest.tasks.counts,
        gone=digest.gone,
        bars=bars(audits),
        baseline=BASELINE,
        unread=[
            (reason.value, digest.skipped_counts[reason], digest.skipped[reason])
            for reason in sorted(digest.skipped, key=lambda reason: (reason in _HARMLESS, list(Reason).index(reason)))
        ],
        unfolded=UNFOLDED_FINDINGS,
        max_listed=MAX_LISTED,
        inventory=inventory_groups(digest),
        avatars=avatars_in(digest),
        discovery=[(topic, urls) for topic, urls in discovery.items() if urls],
        contact_kinds=[kind for kind in KINDS if any(card.finding.kind == kind for card in cards)],
        link=linker(summary.site, words),
        heading=heading,
        remark=partial(_remark, words=words),
        **further,
    )


def site_name(label: str) -> str:
    """A start URL without its scheme. A folder stays as it is."""
    return unquote(label.partition("://")[2]).removesuffix("/") or label


def title_of(summary: Summary, words: Wording) -> str:
    label = summary.site
    if summary.name:
        return summary.name
    # Whoever is handed the report has no use for a path on the machine that made it.
    return site_name(label) if "://" in label else words("page.folder", name=f"{PurePath(label).name}/")


def _remark(entry: Skipped, words: Wording) -> str:
    if entry.detail:
        return words.message(entry.detail)
    return f"HTTP {entry.status}" if entry.reason is Reason.HTTP_ERROR and entry.status else ""


def _card(finding: Finding, words: Wording) -> Card:
    spots = occurrence_rows(finding, words)
    return Card(finding, spots, finding.page_count - len({spot.url for spot in spots}))
