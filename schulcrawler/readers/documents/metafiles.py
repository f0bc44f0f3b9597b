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
    if sum(len(run.text) for run in runs if run.is_glyphs) > _LONGEST_LOGO:
        builder.report(Obstacle.ILLEGIBLE, location)
    mended = mend_wraps(_laid_out([run for run in runs if not run.is_glyphs]), [])
    builder.add_text(mended.text, "text", location)
    for other in mended.other_segments(location):
        builder.add(other)
    return bool(mended.text.strip())


def _runs(body: bytes) -> Iterator[_Run]:
    header = _SIGNATURE.match(body)
    if header is None:
        return iter(())
    return _emf_runs(body) if header["emf"] else _wmf_runs(body, header.end())


def _emf_runs(body: bytes) -> Iterator[_Run]:
    position = 0
    while position < len(body):
        kind, size = struct.unpack_from("<II", body, position)
        if kind in (_EMF_NARROW_TEXT, _EMF_WIDE_TEXT):
            record = body[position : position + size]
            x, y, count, start, options, steps = struct.unpack_from("<iiIII16xI", record, 36)
            is_wide, axes = kind == _EMF_WIDE_TEXT, 2 if options & _HAS_RISES else 1
            written = record[start : start + count * (1 + is_wide)]
            text = written.decode("utf-16-le", "replace") if is_wide else decode(written)
            has_steps = 0 < steps <= len(record) - 4 * count * axes
            width = sum(struct.unpack_from(f"<{count * axes}i", record, steps)[::axes]) if has_steps else 0
            yield _Run(text, x, y, width, bool(options & _HAS_GLYPHS))
        position += size or len(body)


def _wmf_runs(body: bytes, position: int) -> Iterator[_Run]:
    while position < len(body):
        words, kind = struct.unpack_from("<IH", body, position)
        if kind == _WMF_PLAIN_TEXT:
            record = body[position + 6 : position + 2 * words]
            (count,) = struct.unpack_from("<H", record)
            y, x = struct.unpack_from("<hh", record, 2 + count + count % 2)
            yield _Run(decode(record[2 : 2 + count]), x, y, 0)
        elif kind == _WMF_SPACED_TEXT:
            record = body[position + 6 : position + 2 * words]
            y, x, count, options = struct.unpack_from("<hhHH", record)
            rest = record[16 if options & _HAS_RECTANGLE else 8 :]
            steps = rest[count + count % 2 :]
            width = sum(struct.unpack_from(f"<{len(steps) // 2}h", steps))
            yield _Run(decode(rest[:count]), x, y, width, bool(options & _HAS_GLYPHS))
        position += 2 * words or len(body)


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
