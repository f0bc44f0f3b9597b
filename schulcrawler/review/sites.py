"""The overview of all sites, and one site's report with the controls to settle it."""

import asyncio
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from aiohttp import web
from msgspec.structs import replace

from schulcrawler.findings.decisions import load_decisions
from schulcrawler.languages.wording import DEFAULT_LANGUAGE, LANGUAGES
from schulcrawler.report.collect import collect, summary_of, trend_of
from schulcrawler.report.html_report import html_report, site_name
from schulcrawler.report.overview import SiteResult, overview_of, row_of
from schulcrawler.report.sections import Sections
from schulcrawler.report.selection import Selection
from schulcrawler.report.summary import SHEET_NAME, read_summary
from schulcrawler.report.tasks import MAX_TASKS, SAMPLED_PAGES, Tasks
from schulcrawler.review.context import RequestContext, page
from schulcrawler.store.last_report import LastReport
from schulcrawler.store.read_only import open_last_report
from schulcrawler.store.results import Results
from schulcrawler.system import clock
from schulcrawler.system.clock import now
from schulcrawler.system.errors import AuditError


async def entrance(request: web.Request) -> web.Response:
    """Lead to the browser's language, or else to that of the reports."""
    visit = RequestContext(request)
    language = request.headers.get("Accept-Language", "").lower()[:2]
    if language == DEFAULT_LANGUAGE or language not in LANGUAGES:
        language = await asyncio.to_thread(_language_of_reports, visit)
    raise web.HTTPSeeOther(f"{visit.entrance}{language}/")


def _language_of_reports(visit: RequestContext) -> str:
    for folder in visit.folders():
        with suppress(AuditError), open_last_report(folder) as (report, _):
            return report.options.language
    return DEFAULT_LANGUAGE


async def overview(request: web.Request) -> web.Response:
    return page(await asyncio.to_thread(_overview, RequestContext(request)))


def _overview(visit: RequestContext) -> bytes:
    rows, waiting = [], []
    for folder in visit.folders():
        if summary := read_summary(folder):
            row = row_of(SiteResult(summary.site, summary, None, summary.exit_status("never")), visit.out)
            rows.append(replace(row, report=f"{visit.root}site/{quote(folder.name)}/"))
        else:
            waiting.append(folder.name)
    if not rows:
        return visit.render("empty.html", out=str(visit.out), quoted_out=shlex.quote(str(visit.out)), waiting=waiting)
    latest = max(row.finished_at or now() for row in rows)
    return visit.render("overview.html", overview=overview_of(rows, latest), site_name=site_name, waiting=waiting)


async def site(request: web.Request) -> web.Response:
    skip = request.query.get("skip", "")
    return page(await asyncio.to_thread(_site, RequestContext(request), int(skip[:9]) if skip.isdecimal() else 0))


@contextmanager
def surveying(
    folder: Path, sampled: float = SAMPLED_PAGES
) -> Iterator[tuple[LastReport, Results, Sections, Selection, Tasks]]:
    """The last report as today's decisions leave it. Nobody can decide about a masked value, so none is."""
    with open_last_report(folder) as (report, results), closing(Tasks(results, sampled=sampled)) as tasks:
        report.options.mask = False
        contents = Sections(report, results, load_decisions(folder))
        yield report, results, contents, collect(contents, tasks), tasks


def _site(visit: RequestContext, skip: int) -> bytes:
    folder = visit.folder()
    with surveying(folder) as (report, results, contents, digest, tasks):
        digest.tasks = tasks.worst(skip)
        if not digest.tasks.listed:  # The last ones of a long list have been settled.
            skip, digest.tasks = 0, tasks.worst()
        # A task is accepted by the ids that it had when it was shown, so a later audit cannot slip a newcomer in.
        ids = {task.id: " ".join(entry.finding.id for entry in tasks.entries(task.id)) for task in digest.tasks.listed}
        return html_report(
            summary_of(report, contents, digest, folder),
            digest,
            trend_of(report, results, digest),
            visit.language,
            template="review/site.html",
            **visit.frame,
            ids=ids,
            skip=skip,
            max_tasks=MAX_TASKS,
            decisions=load_decisions(folder)[::-1],
            rules=report.rules,
            today=clock.today(),
            has_sheet=(folder / SHEET_NAME).exists(),
        )


async def sheet(request: web.Request) -> web.FileResponse:
    return web.FileResponse(
        RequestContext(request).folder() / SHEET_NAME, headers={"Content-Disposition": "attachment"}
    )
