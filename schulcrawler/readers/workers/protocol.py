"""What the worker and its parent send each other: MessagePack, each message preceded by its length."""

from collections.abc import Iterator
from typing import IO

from msgspec import Struct

from schulcrawler.model import Picture
from schulcrawler.readers.formats import File, ReadOptions

_LENGTH_BYTES = 8


class ReadRequest(Struct, frozen=True):
    """One file for the worker. The response is its `Content`."""

    file: File
    options: ReadOptions
    picture: Picture | None = None  # the part of the file that the OCR worker is to read


def framed(message: bytes) -> bytes:
    """Return a message's bytes, preceded by their length."""
    return len(message).to_bytes(_LENGTH_BYTES) + message


def take_messages(received: bytearray) -> Iterator[bytes]:
    """Remove the messages that have arrived whole."""
    while len(received) >= (end := _LENGTH_BYTES + int.from_bytes(received[:_LENGTH_BYTES])):
        yield bytes(received[_LENGTH_BYTES:end])
        del received[:end]


def send(pipe: IO[bytes], message: bytes) -> None:
    """Write one message to a pipe."""
    pipe.write(framed(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """Return the next message. Raises EOFError when the other side has gone."""
    return _read_exactly(pipe, int.from_bytes(_read_exactly(pipe, _LENGTH_BYTES)))


def _read_exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data
