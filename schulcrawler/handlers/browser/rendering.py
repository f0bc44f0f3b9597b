"""Shows a page that is already fetched to the browser, and reads what its scripts make of it."""

import asyncio
from contextlib import suppress
from importlib.resources import files
from itertools import count
from typing import NamedTuple

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from schulcrawler.audit.running import RunningAudit
from schulcrawler.handlers.browser.chromium import Chromium
from schulcrawler.handlers.browser.driver_loop import in_driver_loop
from schulcrawler.handlers.browser.relay import AssetCache, Relay
from schulcrawler.handlers.responses import header
from schulcrawler.handlers.streaming import MB, PATIENCE
from schulcrawler.languages.wording import Message
from schulcrawler.model import Content, PageUrl, Reason, Skip
from schulcrawler.readers.web.page import read_html
from schulcrawler.store.notes import Topic
from schulcrawler.system.charset import decode_web_file, lazy_query_charset

LATE_CONTENT_SECONDS = 5
_POLL_SECONDS = 0.1
_QUIET_MS = 200
_CLOSE_SECONDS = 5
_WATCH = files(__package__).joinpath("watch.js").read_text(encoding="utf-8")


class Rendering(NamedTuple):
    """What the browser made of one page."""

    content: Content | None
    shortfall: Skip | None  # why the page's main content may be missing
    is_whole: bool  # the page ran to its end, so a contact that it lacks is gone


class Browser:
    """Chromium for one audit. It renders one page at a time."""

    def __init__(self, crawler: Crawler, audit: RunningAudit) -> None:
        self._crawler = crawler
        self._audit = audit
        self._options = audit.options
        self._chromium = Chromium(crawler)
        self._context = {
            "user_agent": crawler.settings["USER_AGENT"],
            "service_workers": "block",
            "accept_downloads": False,
        }
        self._cache = AssetCache()
        self._numbers = count()
        self._one_page = asyncio.Lock()

    async def launch(self) -> None:
        await in_driver_loop(self._chromium.launch(self._options.browser))

    async def close(self) -> None:
        # After Ctrl-C the driver may be gone already, and says so with a bare Exception.
        with suppress(Exception):
            await asyncio.wait_for(in_driver_loop(self._chromium.quit()), _CLOSE_SECONDS)

    async def render(self, page_url: PageUrl, response: Response, source: Content) -> Rendering:
        content_type = header(response, "Content-Type")
        markup = decode_web_file(response.body, content_type).encode(errors="replace")
        relay = Relay(markup, self._crawler, self._audit, self._cache)
        async with self._one_page, self._audit.pace:
            try:
                rendered = await self._show(page_url, relay)
            except Skip as failure:
                return Rendering(None, failure, is_whole=False)
        for host in relay.refused_hosts:
            self._audit.session.store.notes.add(Topic.REFUSED_HOST, host)
        content = read_html(rendered, page_url.url, lazy_query_charset(response.body, content_type))
        content.source = "rendered"
        content.links += relay.links
        shortfall = self._shortfall(source, content, relay)
        return Rendering(content, shortfall, is_whole=not (shortfall or relay.was_barred))

    def _shortfall(self, source: Content, content: Content, relay: Relay) -> Skip | None:
        if trouble := relay.trouble:
            if trouble.reason in (Reason.GAVE_UP, Reason.INTERNAL_ERROR, Reason.INTERRUPTED):
                raise trouble
            return Skip(Reason.RENDER_FAILED, Message("page_request_failed", cause=trouble.cause))
        if source.needs_browser and content.visible_text == source.visible_text:
            if relay.was_barred:
                return Skip(Reason.RENDER_FAILED, Message("script_barred"))
            if relay.refused_hosts:
                return Skip(Reason.RENDER_FAILED, Message("script_elsewhere"))
        if content.needs_browser == "click":
            return Skip(Reason.NEEDS_BROWSER, Message("needs_click"))
        return None

    async def _show(self, page_url: PageUrl, relay: Relay) -> str:
        # A context for each page: closing it ends a renderer that hangs, and every pop-up.
        name = f"page {next(self._numbers)}"
        seconds = self._options.timeout * PATIENCE + LATE_CONTENT_SECONDS
        try:
            async with asyncio.timeout(seconds):
                markup = await in_driver_loop(self._markup_of(page_url, relay, name))
        except TimeoutError:
            raise Skip(Reason.RENDER_FAILED, Message("browser_timeout", seconds=f"{seconds:g}")) from None
        except PlaywrightError:
            raise Skip(Reason.RENDER_FAILED, Message("browser_crash")) from None
        finally:
            relay.close()
            with suppress(Exception):
                await asyncio.wait_for(in_driver_loop(self._chromium.close_context(name)), _CLOSE_SECONDS)
        if len(markup) > self._options.max_page_mb * MB:
            raise Skip(Reason.RENDER_FAILED, Message("rendered_too_large"))
        return markup

    async def _markup_of(self, page_url: PageUrl, relay: Relay, context: str) -> str:
        page = await self._open(page_url, relay, context)
        await _come_to_rest(page, relay)
        if not page.url.startswith(page_url.origin):
            raise Skip(Reason.RENDER_FAILED, Message("page_left"))
        return str(await page.evaluate("window.schulcrawler.markup()"))

    async def _open(self, page_url: PageUrl, relay: Relay, context: str) -> Page:
        async def take_over(page: Page, request: Request) -> None:
            await page.unroute_all()
            await page.context.route("**", relay.respond)
            await page.context.route_web_socket("**", relay.refuse_socket)
            await page.add_init_script(_WATCH)

        meta = {
            "verbatim_url": True,
            "playwright": True,
            "playwright_context": context,
            "playwright_context_kwargs": self._context,
            "playwright_include_page": True,
            "playwright_page_init_callback": take_over,
            # A script that redirects keeps the load event from ever coming.
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
        }
        request = Request(page_url.url, meta=meta)
        await self._chromium.download_request(request)
        page: Page = request.meta["playwright_page"]
        return page


async def _come_to_rest(page: Page, relay: Relay) -> None:
    """Wait for requests, timers and changes to end. Time spent on the page's requests does not count."""
    idle_polls, quiet_polls = 0, 0
    while idle_polls * _POLL_SECONDS < LATE_CONTENT_SECONDS and quiet_polls < 2:
        await asyncio.sleep(_POLL_SECONDS)
        is_at_rest = await page.evaluate("quiet => window.schulcrawler.isAtRest(quiet)", _QUIET_MS)
        idle_polls += not relay.is_busy
        quiet_polls = quiet_polls + 1 if is_at_rest and not relay.is_busy else 0
