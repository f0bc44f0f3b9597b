import gzip
import zlib

import brotli
import pytest

from schulcrawler.system.unpacking import BrokenStreamError, Unpacker, zstd

TEXT = b"<p>Kontakt: info@example.org</p>" * 3
PACKERS = {
    "gzip": gzip.compress,
    " X-GZIP": gzip.compress,
    "deflate": zlib.compress,
    "Deflate": lambda data: zlib.compress(data, wbits=-15),
    "br": brotli.compress,
    "zstd": zstd.compress,
    "gzip,identity,br": lambda data: brotli.compress(gzip.compress(data)),
}


def unpacked(codings, packed, size):
    unpacker = Unpacker(codings.split(","))
    pieces = [piece for start in range(0, len(packed), size) for piece in unpacker.feed(packed[start : start + size])]
    unpacker.finish()
    return b"".join(pieces)


@pytest.mark.parametrize("size", [1, 7, 10_000])
@pytest.mark.parametrize("codings", PACKERS)
def test_a_stream_is_whole_only_with_its_last_byte(codings, size):
    packed = PACKERS[codings](TEXT)
    assert unpacked(codings, packed, size) == TEXT
    for length in range(1, len(packed)):
        with pytest.raises(BrokenStreamError):
            unpacked(codings, packed[:length], size)


@pytest.mark.parametrize("size", [1, 10_000])
@pytest.mark.parametrize("rest", [b"\n", b"\0" * 9, b"<!-- 0.2 s -->"])
@pytest.mark.parametrize("codings", ["gzip", "deflate", "zstd"])
def test_what_follows_the_stream_is_dropped(codings, rest, size):
    assert unpacked(codings, PACKERS[codings](TEXT) + rest, size) == TEXT


@pytest.mark.parametrize("size", [1, 10_000])
@pytest.mark.parametrize("codings", ["gzip", "zstd"])
def test_further_members_are_read_and_must_be_whole_too(codings, size):
    member = PACKERS[codings](TEXT)
    assert unpacked(codings, member * 3, size) == TEXT * 3
    for length in (1, 2, 20):
        with pytest.raises(BrokenStreamError):
            unpacked(codings, member + member[:length], size)


@pytest.mark.parametrize("codings", PACKERS)
def test_a_bomb_comes_in_pieces_and_none_is_lost(codings):
    sizes = [len(piece) for piece in Unpacker(codings.split(",")).feed(PACKERS[codings](bytes(3_000_000)))]
    assert (sum(sizes), max(sizes) < 1_000_000) == (3_000_000, True)
