"""The position that a camera has written into a photo."""

from contextlib import suppress

from PIL import ExifTags, Image

from schulcrawler.finders.kinds import photo_location
from schulcrawler.model import Segment
from schulcrawler.readers.documents.builder import ContentBuilder

_GPS = ExifTags.GPS
_AXES = ((_GPS.GPSLatitude, _GPS.GPSLatitudeRef, 90), (_GPS.GPSLongitude, _GPS.GPSLongitudeRef, 180))


def add_position(image: Image.Image, location: str | None, builder: ContentBuilder) -> None:
    """Add it to about a hundred metres. A camera with no fix writes zeros, or fractions that are no numbers."""
    if image.format == "PNG" and "exif" not in image.info and location:
        return  # Pillow would decode all pixels to look for more.
    position = []
    with suppress(KeyError, TypeError, ValueError, SyntaxError):
        tags = image.getexif().get_ifd(ExifTags.IFD.GPSInfo)
        for value, side, limit in _AXES:
            degrees = sum(float(part) / 60**place for place, part in enumerate(tags[value]))
            if degrees <= limit:
                position.append(-degrees if tags.get(side) in ("S", "W") else degrees)
    if len(position) == len(_AXES) and any(position):
        text, where = ",".join(f"{axis:.3f}" for axis in position), ", ".join(filter(None, (location, "EXIF GPS")))
        kinds = frozenset({photo_location.KIND.name})
        builder.add(Segment(text, "metadata", where, label=photo_location.POSITION_LABEL, kinds=kinds))
