"""The pictures that a web file holds as `data:` URLs, wherever in its source they stand."""

import base64
import re
from hashlib import sha256
from typing import Literal
from urllib.parse import unquote

from schulcrawler.model import Picture, PictureFile
from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.disguises import entities, escapes

# Locations. Style sheets and scripts hold sheets of icons, which pass for illegible text.
SHOWN, IN_CODE = "picture", "picture in code"

_START = re.compile(
    r"data:image(?:\\?/|\\u002[fF])(?i:(?P<svg>svg)|png|jpe?g|gif|webp|avif|bmp)(?P<encoding>[\w+;=% -]{0,40}),"
)
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/\s]++|&#\w{1,7};|%(?!3[dD])\w\w|\\[/nru])*+")
_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/]+")
_CLOSERS = {'"': '"', "'": "'", "`": "`", "(": ")", ";": "&quot;"}  # by the character before the URL
_SOURCE_ATTRIBUTE = re.compile(r"""(?:src|href)\s?=\s?["']?\Z""", re.IGNORECASE)
_DEEPEST_SVG = 2
_EXIF_WITHIN = 64  # bytes from a JPEG's start
_FEWEST_BYTES = 120  # Anything shorter only holds the place of a picture.
_LOWEST_LINE, _LARGEST_ICON = 8, 64  # pixels
# Pixels are decoded only in a worker, under its caps. These find the two sides in a file's header.
_SIDES: dict[bytes, Literal["big", "little"]] = {
    rb"\x89PNG.{12}(.{4})(.{4})": "big",
    rb"\xff\xd8.*?\xff[\xc0-\xc2]\0[\x0b\x11]\x08(..)(..)": "big",
    rb"GIF...(..)(..)": "little",
    rb"RIFF.{4}WEBPVP8 .{10}(..)(..)": "little",
    rb"RIFF.{4}WEBPVP8X.{8}(...)(...)": "little",
}


def read_data_pictures(found: Collector, source: str, depth: int = 0) -> list[PictureFile]:
    """Collect the text of those that are SVG and the position of photos, and return the others for the OCR worker."""
    files, end = [], 0
    while start := _START.search(source, end):
        body, end = _body_after(start)
        location = SHOWN if _SOURCE_ATTRIBUTE.search(source, max(start.start() - 9, 0), start.start()) else IN_CODE
        if not start["svg"]:
            if b"Exif" in body[:_EXIF_WITHIN]:
                from schulcrawler.readers.documents.positions import position_in_jpeg  # loads Pillow

                position = position_in_jpeg(body, location)
                found.add_text(position.text, Origin.of(position), position.kinds, position.label)
            if len(body) >= _FEWEST_BYTES and not _is_icon(body):
                files.append(PictureFile(body, [Picture(sha256(body).hexdigest(), location)]))
        elif depth < _DEEPEST_SVG:
            svg = body.decode(errors="replace")
            if "<text" in svg:
                found.add_markup(svg, Origin("text", location))
            files += read_data_pictures(found, svg, depth + 1)
    return list({file.body: file for file in reversed(files)}.values())[::-1]


def _body_after(start: re.Match[str]) -> tuple[bytes, int]:
    """The bytes that a URL stands for, and where it ends."""
    source = start.string
    if start["encoding"].lower().endswith("base64") and (written := _BASE64.match(source, start.end())):
        digits = _NOT_BASE64.sub("", _unescaped(written[0]))
        return base64.b64decode(digits + ("A==" if len(digits) % 4 == 1 else "==")), written.end()
    end = source.find(_CLOSERS.get(source[start.start() - 1], '"'), start.end())
    end = end if end >= 0 else len(source)
    return _unescaped(source[start.end() : end]).encode(errors="replace") if start["svg"] else b"", end


def _unescaped(written: str) -> str:
    return unquote(escapes.undo_script(entities.undo(written)))


def _is_icon(body: bytes) -> bool:
    """Or the blur that stands in for a picture while it loads."""
    for header, order in _SIDES.items():
        if sides := re.match(header, body, re.DOTALL):
            short, long = sorted(int.from_bytes(side, order) for side in sides.groups())
            is_code = short == long > 20 and long % 4  # A small QR code has such sides, and an icon has not.
            return short < _LOWEST_LINE or (long <= min(_LARGEST_ICON, 3 * short) and not is_code)
    return False
