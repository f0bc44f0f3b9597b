"""The record of all sites, of one, or of one page."""

import asyncio
from datetime import date

from aiohttp import web

from schulcrawler.report.record import record_of, record_page
from schulcrawler.review.context import Refusal, RequestContext, page


async def record(request: web.Request) -> web.Response:
    """Show the record."""
    context = RequestContext(request)
    folders = [context.folder()] if "site" in request.match_info else context.folders()
    try:
        since = date.fromisoformat(request.query["since"]) if request.query.get("since") else None
    except ValueError:
        raise Refusal(context.words("review.not_understood")) from None
    found = await asyncio.to_thread(record_of, folders, pages=request.query.getall("page", []), since=since)
    return page(record_page(found, context.language, **context.frame))
