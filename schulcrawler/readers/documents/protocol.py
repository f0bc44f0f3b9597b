"""What the worker and its parent send each other: MessagePack, each message preceded by its length."""

from typing import IO

from msgspec import Struct

_MEGABYTE = 1024 * 1024
_LENGTH_BYTES = 8


class Limits(Struct, frozen=True):
    """What one file may cost."""

    seconds: float = 60
    memory_bytes: int = 1024 * _MEGABYTE
    unpacked_bytes: int = 200 * _MEGABYTE


class Request(Struct, frozen=True):
    body: bytes
    url: str
    content_type: str
    limits: Limits


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next message. Raises EOFError when the other side has gone."""
    return _read_exactly(pipe, int.from_bytes(_read_exactly(pipe, _LENGTH_BYTES)))


def _read_exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data
