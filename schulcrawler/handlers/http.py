"""The Scrapy download handler. Unlike the stock one, it lets an answer's type set its limits."""

import asyncio
import os
import ssl
from functools import cache
from pathlib import Path
from time import thread_time
from typing import cast

import aiohttp
from scrapy import Request
from scrapy.http import Response
from yarl import URL

from schulcrawler.handlers.folder import Folder
from schulcrawler.handlers.limits import HEAD_BYTES, Intake
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.system.errors import UsageError

_HEADER_BYTES = 65_536  # A content security policy outgrows the default of 8 KB.


class SiteHandler:
    lazy = True

    def __init__(self) -> None:
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(),
            max_line_size=_HEADER_BYTES,
            max_field_size=_HEADER_BYTES,
            middlewares=(_without_silent_retry,),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def download_request(self, request: Request) -> Response:
        intake: Intake = request.meta["intake"]
        if folder := request.meta.get("folder"):
            return cast(Folder, folder).answer(request.url, intake)
        try:
            async with asyncio.timeout(intake.seconds) as deadline:
                return await self._download(request, intake, deadline)
        except TimeoutError:
            raise Skip(Reason.TIMEOUT, f"No whole answer within {intake.seconds:g} s") from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, UnicodeError) as error:
            raise _explained(error) from None

    async def _download(self, request: Request, intake: Intake, deadline: asyncio.Timeout) -> Response:
        loop = asyncio.get_running_loop()
        began, worked = loop.time(), thread_time()
        async with self._session.request(
            request.method,
            URL(request.url, encoded=True),
            headers=request.headers.to_tuple_list(),
            data=request.body or None,
            allow_redirects=False,
            ssl=trust(intake.options.ca_file) if request.url.startswith("https:") else True,
        ) as answer:
            # The time that we spent reading other pages meanwhile is not the server's.
            request.meta["download_latency"] = max(0, loop.time() - began - (thread_time() - worked))
            intake.judge_headers(answer.status, answer.headers.get("Content-Type", ""))
            deadline.reschedule(began + intake.seconds)
            body = bytearray()
            while len(body) < HEAD_BYTES and (chunk := await answer.content.readany()):
                body += chunk
            intake.judge_head(bytes(body))
            intake.judge_size(max(len(body), answer.content_length or 0))
            deadline.reschedule(began + intake.seconds)
            while not (intake.cut_at and len(body) >= intake.cut_at) and (chunk := await answer.content.readany()):
                body += chunk
                intake.judge_size(len(body))
            return Response(request.url, answer.status, answer.raw_headers, bytes(body[: intake.cut_at]))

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
    # On these errors aiohttp would ask again at once, ahead of the pause.
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise _explained(error) from None


def _explained(error: Exception) -> Skip:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            cause = getattr(error.certificate_error, "verify_message", "it cannot be verified").rstrip(".")
            advice = "If your own certificate authority signed it, name that with the option ca_file"
            return Skip(Reason.CERTIFICATE, f"The certificate of {error.host} is not trusted: {cause}. {advice}")
        case aiohttp.ClientSSLError():
            return Skip(Reason.CONNECTION, "No TLS connection came about; does the site speak https?")
        case aiohttp.ClientConnectorDNSError():
            return Skip(Reason.CONNECTION, f"The host name {error.host} was not found")
        case aiohttp.ClientPayloadError():
            return Skip(Reason.CONNECTION, "The answer was cut off or could not be unpacked")
        case aiohttp.ServerDisconnectedError():
            return Skip(Reason.CONNECTION, "The server closed the connection without an answer")
        case OSError(errno=int(number)) if number > 0:
            return Skip(Reason.CONNECTION, os.strerror(number))
        case OSError() | UnicodeError():
            return Skip(Reason.CONNECTION, "The server could not be reached")
    return Skip(Reason.CONNECTION, "The answer is not valid HTTP")
