"""The position that a camera has written into a photo."""

from contextlib import suppress
from io import BytesIO
from warnings import catch_warnings

from PIL import ExifTags, Image

from schulcrawler.finders.kinds.photo_location import KIND, POSITION_LABEL
from schulcrawler.model import Segment
from schulcrawler.readers.documents.builder import ContentBuilder

_GPS = ExifTags.GPS
_AXES = ((_GPS.GPSLatitude, _GPS.GPSLatitudeRef, 90), (_GPS.GPSLongitude, _GPS.GPSLongitudeRef, 180))


def add_position(image: Image.Image, location: str | None, builder: ContentBuilder) -> None:
    if image.format == "PNG" and "exif" not in image.info and location:
        return  # Pillow would decode all pixels to look for more.
    builder.add(_position(image, location))


def position_in_jpeg(body: bytes, location: str) -> Segment:
    """Only its header is read, so this needs no worker."""
    with suppress(OSError, Image.DecompressionBombError), catch_warnings(action="ignore"):
        return _position(Image.open(BytesIO(body), formats=["JPEG"]), location)
    return Segment("")


def _position(image: Image.Image, location: str | None) -> Segment:
    """To about a hundred metres, or empty. A camera with no fix writes zeros, or fractions that are no numbers."""
    position = []
    with suppress(KeyError, TypeError, ValueError, SyntaxError):
        tags = image.getexif().get_ifd(ExifTags.IFD.GPSInfo)
        for value, side, limit in _AXES:
            degrees = sum(float(part) / 60**place for place, part in enumerate(tags[value]))
            if degrees <= limit:
                position.append(-degrees if tags.get(side) in ("S", "W") else degrees)
    text = ",".join(f"{axis:.3f}" for axis in position) if len(position) == len(_AXES) and any(position) else ""
    where = ", ".join(filter(None, (location, "EXIF GPS")))
    return Segment(text, "metadata", where, label=POSITION_LABEL, kinds=frozenset({KIND.name}))
