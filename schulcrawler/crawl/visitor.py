"""Fetches one job and reads the answer into segments and leads."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TYPE_CHECKING

from scrapy.http import Response

from schulcrawler.config.options import Options
from schulcrawler.config.scope import Address, Site
from schulcrawler.crawl.fetcher import Errand, Fetcher, challenge
from schulcrawler.crawl.forwarding import forward_target
from schulcrawler.crawl.frontier import Frontier
from schulcrawler.crawl.headers import all_headers, header
from schulcrawler.crawl.leads import take_leads
from schulcrawler.crawl.region import region_of
from schulcrawler.crawl.sitemaps import read_sitemap
from schulcrawler.crawl.traps import text_digest
from schulcrawler.crawl.visit import Hop, Job, Visit
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.handlers.limits import MB
from schulcrawler.model import Content
from schulcrawler.model.outcomes import DENIALS, Reason, Skip
from schulcrawler.readers.documents.worker import DocumentWorker
from schulcrawler.readers.web import read_headers, read_web
from schulcrawler.store.pages import Pages, Reading

if TYPE_CHECKING:
    from schulcrawler.handlers.browser import Browser

_DENIALS_IN_A_ROW = 10
_DENIALS_AT_THE_END = 3


@cache
def document_worker() -> DocumentWorker:
    """One for all the sites of this process."""
    return DocumentWorker()


# Its own thread, as the loop's pool also resolves host names.
_document_thread = ThreadPoolExecutor(1)


class _Duplicate(Exception):
    pass


class Visitor:
    def __init__(
        self,
        site: Site,
        options: Options,
        fetcher: Fetcher,
        frontier: Frontier,
        pages: Pages,
        browser: "Browser | None",
        fingerprint: str,
    ) -> None:
        self._site = site
        self._options = options
        self._fetcher = fetcher
        self._frontier = frontier
        self._pages = pages
        self._browser = browser
        self._fingerprint = fingerprint
        self._denials = 0
        self.region = options.region
        self.under_way: set[Visit] = set()  # until the walk has settled them

    async def visit(self, job: Job, *, may_retry: bool) -> Visit:
        visit = Visit(job, job.address)
        self.under_way.add(visit)
        try:
            if job.budget == "sitemap":
                await self._read_sitemap(visit, may_retry)
            else:
                await self._read_page(visit, may_retry)
        except _Duplicate:
            visit.is_duplicate = True
        except Skip as skip:
            visit.skip = skip
        except sqlite3.Error:
            raise
        except Exception as error:
            visit.blame(error)
        return visit

    def _before_hop(self, visit: Visit, target: Address, status: int) -> None:
        visit.hops.append(Hop(visit.address, status in (301, 308)))
        visit.address = target
        if visit.job.budget == "sitemap":
            return
        others = (other for other in self.under_way if other is not visit and not other.is_duplicate)
        is_taken = any(other.address.key == target.key and other.job.budget != "sitemap" for other in others)
        if is_taken or self._frontier.is_answered(target.key):
            raise _Duplicate

    async def _read_sitemap(self, visit: Visit, may_retry: bool) -> None:
        before_hop = partial(self._before_hop, visit)
        errand = Errand(before_hop=before_hop, may_leave_prefix=True, may_retry=may_retry, is_large=True)
        response = await self._fetcher.get(visit.address, errand)
        _require_success(response)
        visit.sitemap = read_sitemap(response.body, response.url, int(self._options.max_document_mb * MB))

    async def _read_page(self, visit: Visit, may_retry: bool) -> None:
        validators, before_hop = partial(self._validators, visit), partial(self._before_hop, visit)
        errand = Errand(validators, before_hop, may_retry=may_retry, keeps_cookies=visit.job.depth == 0)
        response = await self._fetcher.get(visit.address, errand)
        await self._watch_denials(response)
        if response.status == 304 and visit.reading.fingerprint:
            visit.status, visit.is_unchanged = 200, True
            self.region = visit.reading.region
        else:
            await self._read_answer(visit, response)
        visit.has_page = True
        if visit.reading.obstacle:
            visit.skip = Skip(Reason.UNREADABLE, visit.reading.obstacle, visit.status)
        elif visit.reading.needs_browser and not self._browser:
            visit.gap = Skip(Reason.NEEDS_BROWSER)

    async def _watch_denials(self, response: Response) -> None:
        """A run of 403s is a protected area, or a firewall that has shut us out. The start page tells which."""
        self._denials = self._denials + 1 if response.status in DENIALS else 0
        if self._denials == _DENIALS_IN_A_ROW:
            await self.require_welcome()

    async def require_welcome(self) -> None:
        """Raises `Skip` if the last answers were denials and the start page is now denied too."""
        denials, self._denials = self._denials, 0
        if denials >= _DENIALS_AT_THE_END:
            start = await self._fetcher.get(self._site.home, Errand(may_retry=False))
            if start.status in DENIALS:
                detail = f"The server now refuses every URL, the start page too (HTTP {start.status})"
                raise Skip(Reason.GAVE_UP, detail, start.status)

    def _validators(self, visit: Visit, address: Address) -> dict[str, str]:
        """Ask only for a change, if the last reading can stand in for the page."""
        last = self._pages.reading(address.key)
        holds = last and last.fingerprint == self._fingerprint and self.region in ("", last.region)
        visit.reading = last if last and holds else Reading()
        validators = {"If-None-Match": visit.reading.etag, "If-Modified-Since": visit.reading.last_modified}
        return {name: value for name, value in validators.items() if value}

    async def _read_answer(self, visit: Visit, response: Response) -> None:
        url, content_type = visit.address.url, header(response, "Content-Type")
        content = await self._content(visit, response, content_type)
        if content.is_challenge:
            raise challenge(response)
        headers = read_headers(all_headers(response), url)
        self.region = self.region or region_of(self._site.start.host, content.language or headers.language)
        visit.status = response.status
        visit.contents = [content, headers]
        if visit.job.depth == 0 and not self._site.folder:
            visit.forwards_to = forward_target(response.body, visit.contents)
            if visit.forwards_to and not self._site.is_own(visit.forwards_to):
                raise Skip(Reason.OFF_SITE, f"Redirects to {mask_passwords(visit.forwards_to)}")
        visit.reading = reading = Reading(
            region=self.region,
            content_type=content_type.partition(";")[0].strip().lower(),
            needs_browser=content.needs_browser is not None and visit.job.budget == "page",
            obstacle=content.obstacle,
        )
        is_html_page = content.source == "html" and visit.job.budget == "page" and response.status < 300
        if self._browser and is_html_page and (reading.needs_browser or self._options.render == "always"):
            rendered, visit.gap, reading.is_rendered = await self._browser.render(visit.address, response, content)
            visit.contents += [rendered] if rendered else []
        elif not visit.forwards_to:
            # A rendering may change while its source does not, so it is never reused.
            reading.fingerprint = self._fingerprint
            reading.etag, reading.last_modified = _validators_of(response)
        for part in visit.contents:
            reading.leads += take_leads(part, self._site)
        reading.text_digest = text_digest(visit.contents, visit.address, reading.leads)

    async def _content(self, visit: Visit, response: Response, content_type: str) -> Content:
        location = header(response, "Location")
        if 300 <= response.status < 400 and location.lower().startswith(("mailto:", "tel:")):
            return Content("html")  # The header is what this URL exposes.
        if 300 <= response.status < 400 and location:
            raise Skip(Reason.OFF_SITE, f"Redirects to {mask_passwords(location)[:300]}", response.status)
        _require_success(response)
        if not response.body.strip():
            if visit.job.budget == "page":
                raise Skip(Reason.UNREADABLE, "The answer is empty", response.status)
            return Content("asset")
        source = (response.body, visit.address.url, content_type)
        if content := read_web(*source):
            return content
        return await asyncio.get_running_loop().run_in_executor(_document_thread, document_worker().read, *source)


def _require_success(response: Response) -> None:
    if not 200 <= response.status < 300:
        raise Skip(Reason.HTTP_ERROR, status=response.status)


def _validators_of(response: Response) -> tuple[str | None, str | None]:
    # A file may change again within the second of its answer, and keep both validators (RFC 9110, 8.8.2.2).
    modified = header(response, "Last-Modified")
    if modified and modified == header(response, "Date"):
        return None, None
    return header(response, "ETag") or None, modified or None
