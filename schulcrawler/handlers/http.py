"""The download handler. Unlike Scrapy's, it lets a response's type and first bytes set its limits."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from time import thread_time

import aiohttp
from scrapy import Request
from scrapy.http import Response
from yarl import URL

from schulcrawler.components import VISIT, AuditComponent, purpose_of, require_http
from schulcrawler.config.scope import FOLDER_ORIGIN
from schulcrawler.crawl import robots
from schulcrawler.handlers.connections import explained, proxy_refusal, timed_out, trust
from schulcrawler.handlers.folder import Folder
from schulcrawler.handlers.responses import typed_response
from schulcrawler.handlers.streaming import MAX_HEADER_BYTES, PATIENCE, DownloadLimits, StreamedResponse, take_body
from schulcrawler.system.unpacking import ACCEPTED_CODINGS, BrokenStreamError


class _SloppyResponseError(Exception):
    """aiohttp refuses an answer that a browser may well read."""


class SiteHandler(AuditComponent):
    """Downloads with aiohttp, with the tolerant client where that refuses, or from the folder that is the site."""

    lazy = True

    def set_up(self) -> None:
        self._folder = self.audit.site.folder and Folder(self.audit.site.folder, self.audit.options)
        self._sloppy_origins: set[str] = set()
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(),
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
            middlewares=(_without_silent_retry,),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Accept-Encoding": ACCEPTED_CODINGS},
            auto_decompress=False,  # aiohttp would take a stream that is cut off for a whole one.
        )

    async def download_request(self, request: Request) -> Response:
        page_url, purpose = require_http(request.url), purpose_of(request)
        limits = DownloadLimits(
            self.audit.options,
            page_url.path,
            is_retry=bool(request.meta.get("retry_times")),
            is_picture=VISIT in request.meta and request.meta[VISIT].budget == "image",
            is_large=purpose == "sitemap",
            cut_at=robots.MAX_BYTES if purpose == "robots" else None,
        )
        if self._folder and page_url.origin == FOLDER_ORIGIN:
            return self._folder.respond(request.url, limits)
        proxy = request.meta.get("proxy", self.audit.options.proxy) or None
        try:
            async with self.audit.stop.guard():
                # aiohttp can send a header, such as a cookie in Latin-1, only as UTF-8.
                if page_url.origin not in self._sloppy_origins and (headers := _as_text(request)) is not None:
                    try:
                        return await _download(request, self._ask(request, headers, proxy), proxy, limits)
                    except _SloppyResponseError:
                        self._sloppy_origins.add(page_url.origin)
                    # Asking again is this URL's retry. The request still holds the pace, so it keeps the pause itself.
                    request.meta["retry_times"] = request.meta.get("retry_times") or 1
                    await asyncio.sleep(self.audit.pace.wait)
                return await _download(request, self._ask_tolerantly(request, proxy), proxy, limits)
        except TimeoutError:
            raise timed_out(limits.seconds, has_proxy=bool(proxy)) from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, UnicodeError) as error:
            raise explained(error, page_url.host, has_proxy=bool(proxy)) from None

    @asynccontextmanager
    async def _ask(
        self, request: Request, headers: list[tuple[str, str]], proxy: str | None
    ) -> AsyncIterator[StreamedResponse]:
        async with self._session.request(
            request.method,
            URL(request.url, encoded=True),
            headers=headers,
            data=request.body or None,
            allow_redirects=False,
            proxy=proxy,
            ssl=trust(self.audit.options.ca_file) if request.url.startswith("https:") else True,
        ) as response:
            content_type = response.headers.get("Content-Type", "")
            codings = response.headers.getall("Content-Encoding", ())
            read = partial(_next_piece, response)
            yield StreamedResponse(
                response.status, response.raw_headers, content_type, codings, response.content_length, read
            )

    def _ask_tolerantly(self, request: Request, proxy: str | None) -> AbstractAsyncContextManager[StreamedResponse]:
        from schulcrawler.handlers import tolerant  # Few audits need the second client.

        options = self.audit.options
        return tolerant.send(request, proxy, trust(options.ca_file), options.timeout * PATIENCE)

    async def close(self) -> None:
        await self._session.close()


async def _download(
    request: Request, asking: AbstractAsyncContextManager[StreamedResponse], proxy: str | None, limits: DownloadLimits
) -> Response:
    loop = asyncio.get_running_loop()
    began, worked = loop.time(), thread_time()
    async with asyncio.timeout(limits.seconds) as deadline, asking as answer:
        # The time that we spent reading other pages meanwhile is not the server's.
        request.meta["download_latency"] = max(0, loop.time() - began - (thread_time() - worked))
        if proxy and answer.status == 407:
            raise proxy_refusal(answer.status)
        body = await take_body(answer, limits, lambda: deadline.reschedule(began + limits.seconds))
    headers = (pair for pair in answer.headers if pair[0].lower() != b"content-encoding")
    return typed_response(request.url, answer.status, headers, body)


def _as_text(request: Request) -> list[tuple[str, str]] | None:
    try:
        return request.headers.to_tuple_list()
    except UnicodeDecodeError:
        return None


async def _next_piece(response: aiohttp.ClientResponse) -> bytes:
    try:
        return await response.content.readany()
    except aiohttp.ClientPayloadError:
        raise BrokenStreamError from None


async def _without_silent_retry(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        # On these errors aiohttp would send the request again at once, ahead of the pause.
        raise explained(error, request.url.host or "", has_proxy=request.proxy is not None) from None
    except aiohttp.ClientHttpProxyError:
        raise
    except aiohttp.ClientResponseError:
        raise _SloppyResponseError from None
