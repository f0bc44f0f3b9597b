"""The download handler. Unlike Scrapy's, it lets a response's type and first bytes set its limits."""

import asyncio
import ssl
from functools import cache
from pathlib import Path
from time import thread_time

import aiohttp
from scrapy import Request
from scrapy.http import Response
from yarl import URL

from schulcrawler.components import AuditComponent, address_at, purpose_of
from schulcrawler.config.scope import FOLDER_ORIGIN
from schulcrawler.crawl import robots
from schulcrawler.handlers.connection_errors import explained, proxy_refusal, timed_out
from schulcrawler.handlers.folder import Folder
from schulcrawler.handlers.limits import HEAD_BYTES, DownloadLimits
from schulcrawler.handlers.responses import typed_response
from schulcrawler.system.errors import UsageError

_HEADER_BYTES = 65_536  # A content security policy outgrows the default of 8 KB.


class SiteHandler(AuditComponent):
    """Downloads with aiohttp, or from the folder that stands for the site."""

    lazy = True

    def set_up(self) -> None:
        self._folder = self.audit.site.folder and Folder(self.audit.site.folder, self.audit.options)
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(),
            max_line_size=_HEADER_BYTES,
            max_field_size=_HEADER_BYTES,
            middlewares=(_without_silent_retry,),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def download_request(self, request: Request) -> Response:
        address, purpose = address_at(request.url), purpose_of(request)
        limits = DownloadLimits(
            self.audit.options,
            address.path,
            is_retry=bool(request.meta.get("retry_times")),
            is_large=purpose == "sitemap",
            cut_at=robots.MAX_BYTES if purpose == "robots" else None,
        )
        if self._folder and address.origin == FOLDER_ORIGIN:
            return self._folder.respond(request.url, limits)
        proxy = request.meta.get("proxy", self.audit.options.proxy) or None
        try:
            async with self.audit.stop.guard(), asyncio.timeout(limits.seconds) as deadline:
                return await self._download(request, proxy, limits, deadline)
        except TimeoutError:
            raise timed_out(limits.seconds, has_proxy=bool(proxy)) from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, UnicodeError) as error:
            raise explained(error, has_proxy=bool(proxy)) from None

    async def _download(
        self, request: Request, proxy: str | None, limits: DownloadLimits, deadline: asyncio.Timeout
    ) -> Response:
        loop = asyncio.get_running_loop()
        began, worked = loop.time(), thread_time()
        async with self._session.request(
            request.method,
            URL(request.url, encoded=True),
            headers=request.headers.to_tuple_list(),
            data=request.body or None,
            allow_redirects=False,
            proxy=proxy,
            ssl=trust(limits.options.ca_file) if request.url.startswith("https:") else True,
        ) as response:
            # The time that we spent reading other pages meanwhile is not the server's.
            request.meta["download_latency"] = max(0, loop.time() - began - (thread_time() - worked))
            if proxy and response.status == 407:
                raise proxy_refusal(response.status)
            limits.judge_headers(response.status, response.headers.get("Content-Type", ""))
            deadline.reschedule(began + limits.seconds)
            body = bytearray()
            while len(body) < HEAD_BYTES and (chunk := await response.content.readany()):
                body += chunk
            limits.judge_head(bytes(body))
            limits.judge_size(max(len(body), response.content_length or 0))
            deadline.reschedule(began + limits.seconds)
            while not (limits.cut_at and len(body) >= limits.cut_at) and (chunk := await response.content.readany()):
                body += chunk
                limits.judge_size(len(body))
            # aiohttp has unpacked the body.
            headers = (pair for pair in response.raw_headers if pair[0].lower() != b"content-encoding")
            return typed_response(request.url, response.status, headers, bytes(body[: limits.cut_at]))

    async def close(self) -> None:
        await self._session.close()


@cache
def trust(ca_file: str) -> ssl.SSLContext:
    """The system's certificate authorities, and the user's own."""
    context = ssl.create_default_context()
    # From Python 3.13 on, this would refuse home-made authorities that every browser takes.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if ca_file:
        try:
            context.load_verify_locations(Path(ca_file).expanduser())
        except ssl.SSLError:
            raise UsageError(f"ca_file '{ca_file}' holds no certificate in PEM format") from None
        except OSError as error:
            raise UsageError(f"ca_file '{ca_file}' cannot be read: {error.strerror}") from None
    return context


async def _without_silent_retry(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    # On these errors aiohttp would send the request again at once, ahead of the pause.
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise explained(error, has_proxy=request.proxy is not None) from None
