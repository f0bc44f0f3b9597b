"""Text with a shadow is drawn twice, and PDFium weaves the two copies into each other."""

from collections import defaultdict

import pypdfium2 as pdfium
from pypdfium2 import raw

_FARTHEST = 0.2  # of the text's height; less than the narrowest letter
_MOST_COMPARED = 100


def hide_shadows(page: pdfium.PdfPage) -> bool:
    """Switches off each piece of text that lies on an earlier one of the same size. True if there was one."""
    by_size: defaultdict[tuple[float, float], list[tuple[float, float]]] = defaultdict(list)
    has_shadows = False
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        left, bottom, right, top = text.get_bounds()
        places, reach = by_size[round(right - left, 1), round(top - bottom, 1)], _FARTHEST * (top - bottom)
        if any(abs(left - x) < reach and abs(bottom - y) < reach for x, y in places[-_MOST_COMPARED:]):
            has_shadows = bool(raw.FPDFPageObj_SetIsActive(text, False))
        else:
            places.append((left, bottom))
    return has_shadows
