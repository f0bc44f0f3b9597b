"""Reads web pages on a second core, for a crawl that has no pause to read them in."""

import asyncio
import socket
import subprocess
from collections import deque
from functools import cache

from msgspec import msgpack

from schulcrawler.model import Content
from schulcrawler.readers.documents.protocol import ReadRequest, framed, take_messages
from schulcrawler.readers.formats import File
from schulcrawler.readers.options import DEFAULT_OPTIONS
from schulcrawler.system import children

PAGES_BEFORE_START = 10  # A smaller site is done before the worker is ready.
_MOST_BYTES_WAITING = 1_000_000


class PageWorker(asyncio.Protocol):
    """One subprocess that answers in order. It only saves time: what it does not read, the caller does."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._transport: asyncio.Transport | None = None
        self._is_ready = False
        self._pages_offered = 0
        self._received = bytearray()
        self._waiting: deque[tuple[asyncio.Future[bytes | None], int]] = deque()

    async def read(self, file: File) -> Content | None:
        """None while it is starting or behind, and once it has died."""
        self._pages_offered += 1
        if self._pages_offered == PAGES_BEFORE_START and children.cores() > 1:
            await self._start()
        if not (self._transport and self._is_ready) or sum(size for _, size in self._waiting) > _MOST_BYTES_WAITING:
            return None
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((answer, len(file.body)))
        self._transport.write(framed(msgpack.encode(ReadRequest(file, DEFAULT_OPTIONS))))
        message = await answer
        return None if message is None else msgpack.decode(message, type=Content)

    async def _start(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                self.process = subprocess.Popen(
                    children.command_for("schulcrawler.readers.page_child"),
                    stdin=theirs.fileno(),
                    stdout=theirs.fileno(),
                    stderr=subprocess.DEVNULL,
                    env=children.environment(),
                    start_new_session=True,  # out of reach of the terminal's Ctrl-C
                )
            except OSError:
                ours.close()
                return
        self._transport, _ = await asyncio.get_running_loop().create_unix_connection(lambda: self, sock=ours)

    def data_received(self, data: bytes) -> None:
        self._received += data
        for message in take_messages(self._received):
            if self._is_ready:
                self._answer(message)
            self._is_ready = True

    def connection_lost(self, _: Exception | None) -> None:
        self._is_ready = False
        while self._waiting:
            self._answer(None)

    def _answer(self, message: bytes | None) -> None:
        answer, _ = self._waiting.popleft()
        if not answer.cancelled():
            answer.set_result(message)


@cache
def page_worker() -> PageWorker:
    """The one that all audits of this process share. It ends with the process."""
    return PageWorker()
