"""Undoes HTTP's content codings piece by piece, and tells a whole stream from one that was cut off."""

import sys
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

ACCEPTED_CODINGS = "gzip, deflate, br, zstd"
GZIP_MAGIC = b"\x1f\x8b"
_PIECE = 1 << 18  # unpacked at once, so that a size limit can stop a bomb
_MOST_CODINGS = 5
_ZSTD_MAGICS = (b"\x28\xb5", *(bytes((first, 0x2A)) for first in range(0x50, 0x60)))  # the latter are skippable


class BrokenStreamError(Exception):
    """Packed data is damaged, or stops before its end."""


class Unpacker:
    """Takes the codings in the order of Content-Encoding. A name that is none, such as "utf-8", is passed over."""

    def __init__(self, codings: Iterable[str]) -> None:
        self._stages = [_STAGES[name]() for coding in codings if (name := coding.strip().lower()) in _STAGES]
        if len(self._stages) > _MOST_CODINGS:
            raise BrokenStreamError

    def feed(self, packed: bytes) -> Iterator[bytes]:
        pieces: Iterable[bytes] = (packed,)
        for stage in reversed(self._stages):
            pieces = stage.feed(pieces)
        try:
            yield from pieces
        except (zlib.error, brotli.error, zstd.ZstdError):
            raise BrokenStreamError from None

    def finish(self) -> None:
        """Raise `BrokenStreamError` unless the input has ended with the stream."""
        if any(stage.is_open for stage in self._stages):
            raise BrokenStreamError


def gunzipped(body: bytes) -> Iterator[bytes]:
    """Yield the pieces of a file that may be packed with gzip, whatever its name and headers say."""
    unpacker = Unpacker(["gzip"] if body.startswith(GZIP_MAGIC) else [])
    yield from unpacker.feed(body)
    unpacker.finish()


class _Stage:
    """One coding. Its stream may have several members, and what follows the last one is dropped, as in a browser."""

    next_member: tuple[bytes, ...] = ()  # the first two bytes of one

    def __init__(self) -> None:
        self._member: Any = None
        self._waiting = b""
        self._has_begun = self._has_ended = False

    @property
    def is_open(self) -> bool:
        may_begin_member = not self._has_begun or any(start.startswith(self._waiting) for start in self.next_member)
        return self._member is not None or (bool(self._waiting) and may_begin_member)

    def feed(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            self._waiting += piece
            while self._waiting and (self._member is not None or self._begin_member()):
                packed, self._waiting = self._waiting, b""
                yield from self._unpack(packed)

    def _begin_member(self) -> bool:
        if self._has_ended or (self._has_begun and self._waiting[1:] and self._waiting[:2] not in self.next_member):
            self._has_ended, self._waiting = True, b""
        elif self._can_begin():
            self._member, self._has_begun = self._decompressor(self._waiting), True
        return self._member is not None

    def _can_begin(self) -> bool:
        return len(self._waiting) >= 2

    def _end_member(self, rest: bytes) -> None:
        self._member, self._waiting = None, rest

    def _decompressor(self, start: bytes) -> object:
        raise NotImplementedError

    def _unpack(self, packed: bytes) -> Iterator[bytes]:
        raise NotImplementedError


class _Deflate(_Stage):
    def _decompressor(self, start: bytes) -> object:
        # Many servers leave out zlib's header.
        has_header = start[0] & 0x0F == zlib.DEFLATED and int.from_bytes(start[:2]) % 31 == 0
        return zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)

    def _unpack(self, packed: bytes) -> Iterator[bytes]:
        while not self._member.eof and (piece := self._member.decompress(packed, _PIECE)):
            yield piece
            packed = self._member.unconsumed_tail
        if self._member.eof:
            self._end_member(self._member.unused_data)


class _Gzip(_Deflate):
    next_member = (GZIP_MAGIC,)

    def _decompressor(self, start: bytes) -> object:
        return zlib.decompressobj(16 + zlib.MAX_WBITS)


class _Zstd(_Stage):
    next_member = _ZSTD_MAGICS

    def _decompressor(self, start: bytes) -> object:
        return zstd.ZstdDecompressor()

    def _unpack(self, packed: bytes) -> Iterator[bytes]:
        yield self._member.decompress(packed, _PIECE)
        while not self._member.eof and not self._member.needs_input:
            yield self._member.decompress(b"", _PIECE)
        if self._member.eof:
            self._end_member(self._member.unused_data)


class _Brotli(_Stage):
    """Its library refuses a piece that holds text after the stream, so that counts as damage."""

    def _can_begin(self) -> bool:
        return not self._has_begun  # An empty page is a single byte.

    def _decompressor(self, start: bytes) -> object:
        return brotli.Decompressor()

    def _unpack(self, packed: bytes) -> Iterator[bytes]:
        while not self._member.is_finished() and (piece := self._member.process(packed, output_buffer_limit=_PIECE)):
            yield piece
            packed = b""
        if self._member.is_finished():
            self._end_member(b"")


_STAGES: dict[str, type[_Stage]] = {"gzip": _Gzip, "x-gzip": _Gzip, "deflate": _Deflate, "br": _Brotli, "zstd": _Zstd}
