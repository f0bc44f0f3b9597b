"""A server's answer as either client hands it over, and how its body is taken within the limits."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from typing import NamedTuple

from schulcrawler.handlers.limits import HEAD_BYTES, DownloadLimits
from schulcrawler.languages.wording import Message
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.system.unpacking import BrokenStreamError, Unpacker

MAX_HEADER_BYTES = 256 * 1024  # of all headers together, as in Chromium

RawHeaders = Sequence[tuple[bytes, bytes]]


class Answer(NamedTuple):
    """A response whose body is still to come."""

    status: int
    headers: RawHeaders
    content_type: str
    codings: Sequence[str]  # the values of Content-Encoding
    length: int | None
    read: Callable[[], Awaitable[bytes]]  # the next piece, still packed; empty at the end


async def take_body(answer: Answer, limits: DownloadLimits, on_widened: Callable[[], None]) -> bytes:
    """`on_widened` is called whenever the limits may have changed."""
    limits.judge_headers(answer.status, answer.content_type)
    on_widened()
    body, is_judged = bytearray(), False
    try:
        async with aclosing(_unpacked(answer)) as pieces:
            async for piece in pieces:
                body += piece
                if not is_judged and len(body) >= HEAD_BYTES:
                    is_judged = True
                    limits.judge_head(bytes(body))
                    on_widened()
                if is_judged:
                    limits.judge_size(max(len(body), answer.length or 0))
                if limits.cut_at and len(body) >= limits.cut_at:
                    break
    except BrokenStreamError:
        # The status of a redirect or an error holds whatever becomes of its body.
        if answer.status < 300:
            raise Skip(Reason.CONNECTION, Message("cut_off")) from None
    if not is_judged:
        limits.judge_head(bytes(body))
        limits.judge_size(len(body))
    return bytes(body[: limits.cut_at])


async def _unpacked(answer: Answer) -> AsyncGenerator[bytes]:
    unpacker = Unpacker(",".join(answer.codings).split(","))
    while packed := await answer.read():
        for piece in unpacker.feed(packed):
            yield piece
    unpacker.finish()
