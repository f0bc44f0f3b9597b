"""Tells without OCR whether a picture looks like text: lines of many strokes on a plain ground."""

from itertools import groupby

from PIL import Image

_GLANCE = 600  # pixels across
_CONTRAST = 60  # of 255
_FEWEST_LINES, _FEWEST_STROKES = 3, 12


def in_grey(image: Image.Image) -> Image.Image:
    """Return a small grey copy."""
    image.draft("L", (_GLANCE, _GLANCE))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    grey = image.convert("L")
    grey.thumbnail((_GLANCE, _GLANCE * 2), Image.Resampling.BOX)
    return grey


def looks_like_text(grey: Image.Image) -> bool:
    """Whether it has several lines. A logo or a sign has fewer."""
    shades = grey.histogram()
    ground = shades.index(max(shades))
    if sum(shades[max(ground - _CONTRAST // 3, 0) : ground + _CONTRAST // 3]) < grey.width * grey.height / 2:
        return False
    heights = line_heights(grey.point(lambda shade: abs(shade - ground)), _FEWEST_STROKES)
    return sum(height < grey.height / _FEWEST_LINES for height in heights) >= _FEWEST_LINES


def line_heights(contrasts: Image.Image, fewest_strokes: int) -> list[int]:
    """Return the height of each band in which every row of pixels crosses this many strokes. Ink is light here."""
    ink, width = contrasts.point(lambda contrast: contrast > _CONTRAST).tobytes(), contrasts.width
    are_written = (ink.count(b"\0\1", start, start + width) >= fewest_strokes for start in range(0, len(ink), width))
    return [height for is_written, rows in groupby(are_written) if is_written and (height := len(list(rows))) > 2]
