"""What a worker and its parent send each other: MessagePack, each message preceded by its length."""

from typing import IO

from msgspec import Raw, Struct

_LENGTH_BYTES = 8


class Call(Struct, array_like=True):
    """A function for the worker to run. With none, it only imports the module, and answers with an error or ""."""

    module: str
    function: str
    arguments: Raw  # of the types that the function declares


def send(pipe: IO[bytes], message: bytes) -> None:
    """Write one message to a pipe."""
    pipe.write(len(message).to_bytes(_LENGTH_BYTES) + message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """Return the next message. Raises EOFError when the other side has gone."""
    return _read_exactly(pipe, int.from_bytes(_read_exactly(pipe, _LENGTH_BYTES)))


def _read_exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data
