"""report.html: what its templates are given."""

from functools import partial
from pathlib import PurePath
from typing import Literal, NamedTuple
from urllib.parse import unquote

from schulcrawler.crawl.robots import Robots
from schulcrawler.finders.kinds import KINDS
from schulcrawler.finders.kinds.url import GRAVATAR
from schulcrawler.findings.masking import mask_value
from schulcrawler.findings.records import Finding, Unchecked
from schulcrawler.languages.wording import Wording, wording
from schulcrawler.model import Kind, Reason
from schulcrawler.report.gist import age
from schulcrawler.report.json_report import Skipped
from schulcrawler.report.rows import OccurrenceRow, heading, linker, occurrence_rows, task_row
from schulcrawler.report.selection import MAX_LISTED, Selection
from schulcrawler.report.sheet import sheet_of
from schulcrawler.report.summary import Summary, unsought
from schulcrawler.report.templating import render
from schulcrawler.report.trend import BASELINE, Point, bars
from schulcrawler.report.unchecked_tasks import unchecked_tasks

UNFOLDED_FINDINGS = 100  # With more, nobody scrolls to the sections below them.

# Nobody expects these to be read, so they come last.
_HARMLESS = (Reason.OFF_SITE, Reason.EXCLUDED, Reason.TRAP, Reason.ACTION, Reason.REPEATS, Reason.MEDIA, Reason.IMAGE)


class Card(NamedTuple):
    """A finding with the occurrences that the page shows."""

    finding: Finding
    places: list[OccurrenceRow]
    unlisted_pages: int


def html_report(
    summary: Summary,
    selection: Selection,
    audits: list[Point],
    language: str,
    template: str = "report.html",
    **further: object,
) -> bytes:
    """Render the report. The review page names a template that extends it, and gives that `further` values."""
    words = wording(language)
    cards = [_card(finding, words) for finding in selection.contacts()]
    rows = [task_row(task, words) for task in selection.tasks.listed]
    places = [place for card in cards for place in card.places]
    places += [place for row in rows for _, of_entry in row.entries for place in of_entry]
    needed = {place.advice for place in places} | {"disguise" for place in places if place.disguise}
    crawl, unread_tasks = summary.crawl, unchecked_tasks(selection.unchecked, summary.site)
    discovery = {"apis": crawl.unread_apis, "listings": crawl.open_listings, "unlinked": selection.unlinked}
    return render(
        template,
        language,
        summary=summary,
        counts=summary.last_known,
        crawl=crawl,
        name=title_of(summary, words),
        site_name=site_name,
        unsought=unsought(summary, words),
        cards=cards,
        open_cards=[card for card in cards if card.finding.is_open],
        doubtful=[card for card in cards if not card.finding.is_open and not card.finding.accepted],
        accepted=[card for card in cards if card.finding.accepted],
        advice=[name for name in words.tables["advice"] if name in needed],
        tasks=rows,
        sheet=sheet_of(summary.site, selection.tasks, rows, unread_tasks, selection.without_contacts, words),
        age=partial(age, words=words),
        deleted=selection.deleted,
        deleted_count=selection.deleted_count,
        task_counts=selection.tasks.counts,
        unchecked=unread_tasks,
        task_total=selection.tasks.counts.total() + len(unread_tasks),
        accepted_unchecked=[one for one in selection.unchecked if one.accepted],
        robots_lines=crawl.robots_lines or Robots().invitation(),
        gone=selection.gone,
        bars=bars(audits),
        baseline=BASELINE,
        unread=[
            (reason.value, selection.skipped_counts[reason], selection.skipped[reason])
            for reason in sorted(
                selection.skipped, key=lambda reason: (reason in _HARMLESS, list(Reason).index(reason))
            )
        ],
        unfolded=UNFOLDED_FINDINGS,
        max_listed=MAX_LISTED,
        inventory=inventory_groups(selection),
        avatars=avatars_in(selection),
        discovery=[(topic, urls) for topic, urls in discovery.items() if urls],
        contact_kinds=[kind for kind in KINDS if any(card.finding.kind == kind for card in cards)],
        link=linker(summary.site, words),
        heading=heading,
        remark=partial(_remark, words=words),
        **further,
    )


def site_name(label: str) -> str:
    """Return a start URL without its scheme, and a folder as it is."""
    return unquote(label.partition("://")[2]).removesuffix("/") or label


def title_of(summary: Summary, words: Wording) -> str:
    """Return what a report calls its site."""
    return site_title(summary.name, summary.site, words)


def site_title(name: str, label: str, words: Wording) -> str:
    """Return a site's name or, without one, its address or folder."""
    if name:
        return name
    # Whoever is handed the report has no use for a path on the machine that made it.
    return site_name(label) if "://" in label else words("page.folder", name=f"{PurePath(label).name}/")


def _remark(entry: Skipped | Unchecked, words: Wording) -> str:
    if entry.detail:
        return words.message(entry.detail)
    status = entry.status if isinstance(entry, Skipped) and entry.reason is Reason.HTTP_ERROR else None
    return f"HTTP {status}" if status else ""


def _card(finding: Finding, words: Wording) -> Card:
    places = occurrence_rows(finding, words)
    return Card(finding, places, finding.page_count - len({place.url for place in places}))


Topic = Literal["loaded", "library"]  # hosts that pages load from; what only a theme's or a library's files mention


class InventoryGroup(NamedTuple):
    """One table of the inventory."""

    kind: Kind
    topic: Topic | None
    findings: list[Finding]
    total: int


def inventory_groups(selection: Selection) -> list[InventoryGroup]:
    """Return the tables: hosts that pages load from, the rest of each kind, and then what libraries mention."""
    listed, counts = selection.inventory.items(), selection.counts

    def group(kind: Kind, topic: Topic | None, total: int) -> InventoryGroup:
        findings = [finding for finding in listed if finding.kind == kind and _topic_of(finding) == topic]
        return InventoryGroup(kind, topic, findings, total)

    kinds = sorted(counts.inventory_by_kind, key=lambda kind: kind == "url")
    loaded = group("domain", "loaded", counts.loaded_hosts)
    apart = [loaded, *(group(kind, "library", selection.in_libraries[kind]) for kind in kinds)]
    rest = [
        group(kind, None, counts.inventory_by_kind[kind] - sum(other.total for other in apart if other.kind == kind))
        for kind in kinds
    ]
    return [one for one in (loaded, *rest, *apart[1:]) if one.total]


def avatars_in(selection: Selection) -> Finding | None:
    """Return the finding that stands for Gravatar's pictures, if there is one."""
    values = (GRAVATAR, mask_value("url", GRAVATAR))
    return next((finding for finding in selection.inventory.items() if finding.value in values), None)


def _topic_of(finding: Finding) -> Topic | None:
    return "library" if finding.in_library else "loaded" if finding.kind == "domain" and finding.loaded else None
