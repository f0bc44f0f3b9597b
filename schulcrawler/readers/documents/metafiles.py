"""The text in EMF and WMF drawings, such as a pasted table. The records are those of [MS-EMF] and [MS-WMF]."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.pdf.wraps import mend_wraps
from schulcrawler.system.charset import decode

_SIGNATURE = re.compile(rb"(?P<emf>\x01\0\0\0.{36} EMF)|(?:\xd7\xcd\xc6\x9a.{18})?[\x01\x02]\0\x09\0.{14}", re.DOTALL)
_EMF_NARROW_TEXT, _EMF_WIDE_TEXT = 83, 84
_WMF_PLAIN_TEXT, _WMF_SPACED_TEXT = 0x0521, 0x0A32
_EMF_PLUS_TEXT = re.compile(rb"\x1c\x40..(.{4})(.{4}).{8}(.{4}).{16}", re.DOTALL)
_EMF_PLUS_IMAGE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff[\xe0\xe1]..(?:JFIF|Exif)", re.DOTALL)
# The records that draw a bitmap, each with the offset of that or of what points to it
_EMF_BITMAPS, _WMF_BITMAPS = {76: 84, 77: 84, 80: 48, 81: 48, 114: 84}, {0x0940: 16, 0x0B41: 20, 0x0D33: 18, 0x0F43: 22}
_BITMAP_HEADER = b"\x28\0\0\0"
_HAS_RECTANGLE, _HAS_GLYPHS, _HAS_RISES = 0x0006, 0x0010, 0x2000
_LONGEST_LOGO = 40  # characters
# In the mean width of a character
_OVERLAP, _NO_GAP, _WORD_GAP = -0.5, 0.25, 1


class _Run(NamedTuple):
    """Text that one record draws."""

    text: str
    x: int
    y: int
    width: int  # 0 if the record does not say
    is_glyphs: bool = False  # It holds a font's own numbers in place of letters.


def read_metafile(body: bytes, location: str, builder: ContentBuilder) -> bool:
    """True if it has text."""
    runs = []
    with suppress(struct.error):  # As in a viewer, the drawing ends where it is cut off.
        for run in _runs(body):
            builder.spend(0)
            if run.text:
                runs.append(run)
    # A drawing that has both kinds of record says everything twice.
    runs = runs or [run for run in _emf_plus_runs(body) if run.text]
    if sum(len(run.text) for run in runs if run.is_glyphs) > _LONGEST_LOGO:
        builder.report(Obstacle.ILLEGIBLE, location)
    mended = mend_wraps(_laid_out([run for run in runs if not run.is_glyphs]), [])
    builder.add_text(mended.text, "text", location)
    for other in mended.other_segments(location):
        builder.add(other)
    return bool(mended.text.strip())


def bitmaps_in(body: bytes) -> Iterator[bytes]:
    """Yield the images in a drawing, as files."""
    has_bitmaps = False
    with suppress(struct.error):
        for kind, record, is_emf in _records(body):
            if is_emf and kind in _EMF_BITMAPS:
                header, header_size, bits, size = struct.unpack_from("<4I", record, _EMF_BITMAPS[kind])
                bitmap = record[header : header + header_size] + record[bits : bits + size]
            else:
                bitmap = record[_WMF_BITMAPS[kind] :] if not is_emf and kind in _WMF_BITMAPS else b""
            if bitmap.startswith(_BITMAP_HEADER):
                has_bitmaps = True
                yield bitmap
    for image in () if has_bitmaps else _EMF_PLUS_IMAGE.finditer(body):
        yield body[image.start() :]


def _records(body: bytes) -> Iterator[tuple[int, bytes, bool]]:
    """The type and bytes of each, and whether they are EMF. Those of WMF are without their header."""
    if (header := _SIGNATURE.match(body)) is None:
        return
    is_emf = bool(header["emf"])
    position = 0 if is_emf else header.end()
    while position < len(body):
        if is_emf:
            kind, size = struct.unpack_from("<II", body, position)
        else:
            words, kind = struct.unpack_from("<IH", body, position)
            size = 2 * words
        yield kind, body[position + (0 if is_emf else 6) : position + size], is_emf
        position += size or len(body)


def _runs(body: bytes) -> Iterator[_Run]:
    for kind, record, is_emf in _records(body):
        if is_emf and kind in (_EMF_NARROW_TEXT, _EMF_WIDE_TEXT):
            x, y, count, start, options, steps = struct.unpack_from("<iiIII16xI", record, 36)
            is_wide, axes = kind == _EMF_WIDE_TEXT, 2 if options & _HAS_RISES else 1
            written = record[start : start + count * (1 + is_wide)]
            text = written.decode("utf-16-le", "replace") if is_wide else decode(written)
            has_steps = 0 < steps <= len(record) - 4 * count * axes
            width = sum(struct.unpack_from(f"<{count * axes}i", record, steps)[::axes]) if has_steps else 0
            yield _Run(text, x, y, width, bool(options & _HAS_GLYPHS))
        elif kind == _WMF_PLAIN_TEXT:
            (count,) = struct.unpack_from("<H", record)
            y, x = struct.unpack_from("<hh", record, 2 + count + count % 2)
            yield _Run(decode(record[2 : 2 + count]), x, y, 0)
        elif kind == _WMF_SPACED_TEXT:
            y, x, count, options = struct.unpack_from("<hhHH", record)
            rest = record[16 if options & _HAS_RECTANGLE else 8 :]
            steps = rest[count + count % 2 :]
            width = sum(struct.unpack_from(f"<{len(steps) // 2}h", steps))
            yield _Run(decode(rest[:count]), x, y, width, bool(options & _HAS_GLYPHS))


def _emf_plus_runs(body: bytes) -> Iterator[_Run]:
    """Each string is a line of its own."""
    for line, found in enumerate(_EMF_PLUS_TEXT.finditer(body) if b"EMF+" in body else ()):
        size, data_size, length = (int.from_bytes(field, "little") for field in found.groups())
        if size == data_size + 12 and 2 * length <= data_size:
            yield _Run(body[found.end() : found.end() + 2 * length].decode("utf-16-le", "replace"), 0, line, 0)


def _laid_out(runs: list[_Run]) -> str:
    """In the order of drawing. A change of font cuts a word into runs, and only their positions join them again."""
    joints = [_joint(before, after) for before, after in pairwise(runs)]
    # A text that just fills its cell touches the next one, so the other rows must tell where a column starts.
    columns = {run.x for joint, run in zip(joints, runs[1:], strict=True) if joint == "\t"}
    pieces = [run.text for run in runs[:1]]
    for joint, run in zip(joints, runs[1:], strict=True):
        pieces += ["\t" if joint != "\n" and run.x in columns else joint, run.text]
    return "".join(pieces).replace("\0", " ")


def _joint(before: _Run, after: _Run) -> str:
    letter = (before.width + after.width) / (len(before.text) + len(after.text))
    if abs(after.y - before.y) > abs(letter):
        return "\n"
    if before.width <= 0 or letter <= 0:
        return "\t"
    gap = (after.x - before.x - before.width) / letter
    return "\t" if not _OVERLAP < gap < _WORD_GAP else " " if gap > _NO_GAP else ""
