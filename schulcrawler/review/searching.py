"""Searches all sites for a person or a contact."""

import asyncio
from urllib.parse import quote

from aiohttp import web

from schulcrawler.report.html_report import site_name, title_of
from schulcrawler.report.rows import linker, marked
from schulcrawler.report.summary import read_summary
from schulcrawler.review.context import RequestContext, page
from schulcrawler.search.lookup import search

_MAX_LISTED = 50  # values of one site, and places of one value


async def form(request: web.Request) -> web.Response:
    """Show the empty screen."""
    return page(RequestContext(request).render("search.html", result=None))


async def results(request: web.Request) -> web.Response:
    """Show the hits. The name comes by POST, which keeps it out of the browser's history."""
    text = str((await request.post()).get("text", "")).strip()
    return page(await asyncio.to_thread(_results, RequestContext(request), text)) if text else await form(request)


def _results(context: RequestContext, text: str) -> bytes:
    folders = context.folders()
    result = search(folders, text)
    summaries = {str(folder): read_summary(folder) for folder in folders}
    names = {folder: title_of(summary, context.words) for folder, summary in summaries.items() if summary}
    return context.render(
        "search.html",
        result=result,
        called=lambda site: names.get(site.folder) or site_name(site.site),
        addresses={str(folder): f"{context.root}site/{quote(folder.name)}/" for folder in folders},
        linker=lambda site: linker(site.site, context.words),
        marked=marked,
        max_listed=_MAX_LISTED,
    )
