"""The second client, for a server whose answers a browser reads and aiohttp refuses. It is Python's `http.client`."""

import asyncio
import http.client
import re
import socket
import ssl
import threading
from base64 import b64encode
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, suppress
from io import BufferedReader, BytesIO
from typing import Any, cast
from urllib.parse import unquote_to_bytes

from scrapy import Request
from urllib3.connection import HTTPConnection, HTTPSConnection, ProxyConfig
from urllib3.exceptions import HTTPError
from urllib3.util import Url, parse_url

from schulcrawler.handlers.connections import explained, proxy_refusal
from schulcrawler.handlers.streaming import MAX_HEADER_BYTES, RawHeaders, StreamedResponse
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason, Skip
from schulcrawler.system.unpacking import ACCEPTED_CODINGS, BrokenStreamError

_PIECE = 1 << 18
_STATUS = re.compile(rb".{0,4}?HTTP\S*[ \t]+([1-9]\d\d)(?!\d)", re.IGNORECASE)
_TUNNEL_REFUSAL = re.compile(r"Tunnel connection failed: (\d+)")


@asynccontextmanager
async def send(
    request: Request, proxy: str | None, tls: ssl.SSLContext, seconds: float
) -> AsyncIterator[StreamedResponse]:
    """Send a request. Leaving the block ends the download, and `seconds` bounds only the connecting."""
    exchange = _Exchange(request, parse_url(proxy) if proxy else None, tls, seconds)
    # A daemon, so that neither a timeout nor Ctrl-C has to wait for it.
    threading.Thread(target=exchange.run, daemon=True).start()
    try:
        response: _Response = await exchange.next()
        content_type, codings = response.texts(b"content-type")[:1], response.texts(b"content-encoding")
        yield StreamedResponse(
            response.status, response.all_headers, "".join(content_type), codings, response.length, exchange.read
        )
    finally:
        exchange.drop()


class _Exchange:
    """One request on a connection of its own. `run` blocks in a thread, and the other methods are the event loop's."""

    def __init__(self, request: Request, proxy: Url | None, tls: ssl.SSLContext, seconds: float) -> None:
        self._request, self._proxy, self._tls, self._seconds = request, proxy, tls, seconds
        scheme, _, self._authority, path = request.url.partition("#")[0].split("/", 3)
        self._origin = parse_url(f"{scheme}//{self._authority}")
        # The proxy then gets the request itself, and no tunnel.
        self._is_forwarded = proxy is not None and self._origin.scheme == "http"
        self._target = f"{self._origin.scheme}://{self._origin.netloc}/{path}" if self._is_forwarded else f"/{path}"
        self._loop = asyncio.get_running_loop()
        self._results: asyncio.Queue[Any] = asyncio.Queue()
        self._wanted = threading.Semaphore(0)
        self._is_dropped = False
        self._socket: socket.socket | None = None

    async def next(self) -> Any:
        result = await self._results.get()
        if isinstance(result, Exception):
            raise result
        return result

    async def read(self) -> bytes:
        self._wanted.release()
        return cast(bytes, await self.next())

    def drop(self) -> None:
        self._is_dropped = True
        self._wanted.release()
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def run(self) -> None:
        with suppress(RuntimeError):  # The event loop has ended.
            try:
                for result in self._steps():
                    self._loop.call_soon_threadsafe(self._results.put_nowait, result)
            except Exception as error:
                self._loop.call_soon_threadsafe(self._results.put_nowait, self._explained(error))

    def _steps(self) -> Iterator["_Response | bytes"]:
        with closing(self._connection()) as connection:
            connection.connect()
            connection.sock.settimeout(None)
            # A second handle on the socket, with which `drop` can end a read through any layers of TLS.
            with socket.fromfd(connection.sock.fileno(), socket.AF_INET, socket.SOCK_STREAM) as self._socket:
                if self._is_dropped:
                    return
                self._send(connection)
                with _Response(connection.sock, method=self._request.method) as response:
                    response.begin()
                    yield response
                    while self._wanted.acquire() and not self._is_dropped:
                        yield response.piece()

    def _connection(self) -> HTTPConnection:
        origin, proxy = self._origin, self._proxy
        hop = proxy or origin
        host, port = str(hop.host).strip("[]"), _port_of(hop)
        if "https" not in (origin.scheme, hop.scheme):
            return HTTPConnection(host, port, timeout=self._seconds)
        config = ProxyConfig(self._tls, False, None, None)
        connection = HTTPSConnection(
            host, port, timeout=self._seconds, ssl_context=self._tls, proxy=proxy, proxy_config=config
        )
        if proxy and not self._is_forwarded:
            connection.set_tunnel(str(origin.host), _port_of(origin), _login_at(proxy), str(proxy.scheme))
        return connection

    def _send(self, connection: http.client.HTTPConnection) -> None:
        request = self._request
        headers = {"Host": str(self._origin.netloc), "Accept": "*/*", "Accept-Encoding": ACCEPTED_CODINGS}
        headers |= _login_at(self._proxy) if self._proxy and self._is_forwarded else {}
        headers |= {"Content-Length": str(len(request.body))} if request.method not in ("GET", "HEAD") else {}
        connection.putrequest(request.method, self._target, skip_host=True, skip_accept_encoding=True)
        for name, value in (headers | {"Connection": "close"}).items():
            if name not in request.headers:
                connection.putheader(name, value)
        for given, values in request.headers.items():
            for one in values:
                connection.putheader(given.decode("latin-1"), one.decode("latin-1"))
        connection.endheaders(request.body or None)

    def _explained(self, error: BaseException) -> BaseException:
        while isinstance(error, HTTPError) and error.__cause__:
            error = error.__cause__
        if refusal := _TUNNEL_REFUSAL.match(str(error)):
            return proxy_refusal(int(refusal[1]))
        if isinstance(error, OSError | HTTPError | http.client.HTTPException) and not isinstance(error, TimeoutError):
            return explained(error, str(self._origin.host), has_proxy=self._proxy is not None)
        return error


def _port_of(url: Url) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def _login_at(proxy: Url) -> dict[str, str]:
    return {"Proxy-Authorization": f"Basic {b64encode(unquote_to_bytes(proxy.auth)).decode()}"} if proxy.auth else {}


class _Response(http.client.HTTPResponse):
    """`http.client` drops every header after an odd line, so it is shown only those that say where the body ends."""

    all_headers: RawHeaders

    def begin(self) -> None:
        stream = self.fp
        status, self.all_headers = _read_head(stream)
        while status < 200:
            status, self.all_headers = _read_head(stream)
        self.fp = cast(BufferedReader, BytesIO(f"HTTP/1.1 {status} \r\n{self._framing()}\r\n".encode()))
        super().begin()
        self.fp = stream

    def texts(self, name: bytes) -> list[str]:
        return [value.decode("latin-1") for given, value in self.all_headers if given.lower() == name]

    def piece(self) -> bytes:
        try:
            piece = self.read1(_PIECE)
        except http.client.HTTPException:
            raise BrokenStreamError from None
        if not piece and self.length:
            raise BrokenStreamError
        return piece

    def _framing(self) -> str:
        if "chunked" in ",".join(self.texts(b"transfer-encoding")).lower():
            return "Transfer-Encoding: chunked\r\n"
        given = {length.strip() for length in ",".join(self.texts(b"content-length")).split(",")}
        lengths = {int(length) for length in given if re.fullmatch(r"[0-9]{1,18}", length)}
        if len(lengths) > 1:
            raise Skip(Reason.CONNECTION, Message("conflicting_header", header="Content-Length"))
        return "".join(f"Content-Length: {length}\r\n" for length in lengths)


def _read_head(stream: BufferedReader) -> tuple[int, RawHeaders]:
    """The status, and each line with a colon. As in a browser, other lines are passed over."""
    first = next(filter(bytes.strip, (stream.readline(MAX_HEADER_BYTES) for _ in range(5))), b"")
    if not (status := _STATUS.match(first)):
        raise Skip(Reason.CONNECTION, Message("not_http") if first else Message("disconnected"))
    lines: list[bytes] = []
    room = MAX_HEADER_BYTES
    while (line := stream.readline(room)) not in (b"\r\n", b"\n"):
        room -= len(line)
        lines.append(lines.pop() + b" " + line.strip() if lines and line[:1] in (b" ", b"\t") else line.strip())
        if not room:
            name = max(lines, key=len).partition(b":")[0][:40].decode("ascii", "replace")
            raise Skip(Reason.CONNECTION, Message("headers_too_large", kilobytes=MAX_HEADER_BYTES // 1024, header=name))
        if not line:
            raise Skip(Reason.CONNECTION, Message("cut_off"))
    pairs = (line.partition(b":") for line in lines)
    return int(status[1]), [(name.strip(), value.strip()) for name, colon, value in pairs if colon and name]
