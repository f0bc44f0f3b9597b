"""From a response to the contents and the page record that its item carries."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote

from scrapy.http import Response

from schulcrawler.audit.running import RunningAudit
from schulcrawler.changes.walls.signature import signature_of
from schulcrawler.crawl.frontier.traps import text_digest
from schulcrawler.crawl.pages.forwarding import forward_target
from schulcrawler.crawl.pages.links import take_site_links
from schulcrawler.crawl.pages.region import region_of
from schulcrawler.crawl.visit import Visit, VisitResult
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.handlers.responses import all_headers, header
from schulcrawler.middlewares.challenge import challenge
from schulcrawler.model import Content, Obstacle
from schulcrawler.model.details import Cause
from schulcrawler.model.outcomes import HALF_ANSWERS, Reason, Skip
from schulcrawler.model.readings import Reading
from schulcrawler.model.unread import explain
from schulcrawler.readers.formats import File, format_of
from schulcrawler.readers.options import ReadOptions
from schulcrawler.readers.read import read, read_later
from schulcrawler.readers.web.headers import read_headers

if TYPE_CHECKING:
    from schulcrawler.handlers.browser import Browser

_CONDITIONS = frozenset((b"If-None-Match", b"If-Modified-Since"))


async def read_page(
    response: Response, visit: Visit, audit: RunningAudit, browser: "Browser | None"
) -> tuple[VisitResult, list[Content]]:
    """Raises `Skip` if the response is no page."""
    is_conditional = response.request and not _CONDITIONS.isdisjoint(response.request.headers)
    if response.status == 304 and is_conditional and (last := audit.reusable_reading(visit.address)):
        audit.region = last.region
        page, contents = VisitResult(visit.id, 200, last, is_unchanged=True), list[Content]()
    else:
        page, contents = await _read_anew(response, visit, audit, browser)
    if page.reading.obstacle:
        parts = {name: Obstacle.from_code(code) for name, code in page.reading.unread_parts.items()}
        page.skip = Skip(Reason.UNREADABLE, explain(Obstacle.from_code(page.reading.obstacle), parts), page.status)
    elif page.reading.needs_browser and not browser:
        page.gap = Skip(Reason.NEEDS_BROWSER)
    return page, contents


async def _read_anew(
    response: Response, visit: Visit, audit: RunningAudit, browser: "Browser | None"
) -> tuple[VisitResult, list[Content]]:
    body = await _read_body(response, visit, audit)
    await _read_pictures(body, visit, audit)
    if body.source != "html":
        body.file_name = unquote(visit.address.path.rpartition("/")[2])
    headers = read_headers(all_headers(response), visit.address.url)
    audit.region = audit.region or region_of(audit.site.start.host, body.language or headers.language)
    reading = Reading(
        has_read_pictures=audit.reads_pictures,
        region=audit.region,
        content_type=header(response, "Content-Type").partition(";")[0].strip().lower(),
        needs_browser=body.needs_browser is not None and visit.budget == "page",
        obstacle=body.obstacle and body.obstacle.code,
        unread_parts={mask_passwords(name): cause.code for name, cause in body.unread_parts.items()},
    )
    header_of = partial(header, response)
    contents = [*audit.discovery.parts(visit, response.body, header_of, body, reading), headers]
    page = VisitResult(visit.id, response.status, reading)
    if visit.depth == 0 and not audit.site.folder:
        page.forwards_to = forward_target(response.body, contents)
        if page.forwards_to and not audit.site.is_own(page.forwards_to):
            raise Skip(Reason.OFF_SITE, Cause.REDIRECT_TO(url=mask_passwords(page.forwards_to)))
    is_html_page = body.source == "html" and visit.budget == "page" and response.status < 300
    rendered = None
    if browser and is_html_page and (reading.needs_browser or audit.options.render == "always"):
        # A rendering may change while its source does not, so it gets no validators.
        rendered, page.gap, reading.is_rendered = await browser.render(visit.address, response, body)
        if rendered:
            await _read_pictures(rendered, visit, audit)
            contents.append(rendered)
    elif not page.forwards_to:
        reading.fingerprint = audit.stored.fingerprint
        reading.etag, reading.last_modified = _validators_of(response)
    hints = {url: hint for content in (body, *contents) for url, hint in content.picture_hints.items()}
    for content in contents:
        reading.links += audit.frontier.pictures.apply_hints(take_site_links(content, audit.site), hints)
    reading.text_digest = text_digest(contents, visit.address, reading.links)
    reading.look = signature_of(body, response.body, sum(link.budget == "page" for link in reading.links), rendered)
    if is_html_page:
        page.markup = response.body
        audit.discovery.examine(visit, response.body, header_of, reading)
    return page, contents


async def _read_body(response: Response, visit: Visit, audit: RunningAudit) -> Content:
    refuse_half_answer(response)
    if 300 <= response.status < 400 and (location := header(response, "Location")):
        if location.lower().startswith(("mailto:", "tel:")):
            return Content("html")  # The header is what this URL exposes.
        raise Skip(Reason.OFF_SITE, Cause.REDIRECT_TO(url=mask_passwords(location)[:300]), response.status)
    if not 200 <= response.status < 300:
        raise Skip(Reason.HTTP_ERROR, status=response.status)
    if not response.body.strip():
        if visit.budget == "page":
            raise Skip(Reason.UNREADABLE, Cause.EMPTY_RESPONSE(), response.status)
        return Content("asset")
    content = await _read_file(File(response.body, visit.address.url, header(response, "Content-Type")), visit, audit)
    if content.is_challenge:
        raise challenge(response)
    return content


async def _read_file(file: File, visit: Visit, audit: RunningAudit) -> Content:
    if format_of(file).is_web:
        return read(file)
    reading = asyncio.wrap_future(read_later(file, ReadOptions(ocr=audit.reads_pictures)))
    # All of a folder's files are queued from the start, so none has to wait for a document's links.
    if audit.site.folder and audit.has_read_start_page:
        visit.awaits = "document"
        audit.wake()
    content = await reading
    visit.awaits = None
    return content


async def _read_pictures(content: Content, visit: Visit, audit: RunningAudit) -> None:
    if not (content.picture_files and audit.reads_pictures):
        return
    if audit.has_read_start_page:
        # The file's links keep their place in the queue, however long its pictures take.
        links = take_site_links(Content(content.source, links=content.links), audit.site)
        audit.frontier.add_all((link for link in links if link.budget == "page"), visit.depth + 1)
        visit.awaits = "ocr"
        audit.wake()
    await audit.pictures.read(content)
    visit.awaits = None


def refuse_half_answer(response: Response) -> None:
    """We ask for no range, but some servers call the whole file one."""
    whole = f"bytes 0-{len(response.body) - 1}/{len(response.body)}"
    if response.status in HALF_ANSWERS and header(response, "Content-Range") != whole:
        raise Skip(Reason.HTTP_ERROR, status=response.status)


def _validators_of(response: Response) -> tuple[str | None, str | None]:
    # A file may change again within the second of its response, and keep both validators (RFC 9110, 8.8.2.2).
    modified = header(response, "Last-Modified")
    if modified and modified == header(response, "Date"):
        return None, None
    return header(response, "ETag") or None, modified or None
