"""PDFium's functions that run for each object or character, declared so that a call costs half as much.

They take and return a handle as a plain address, and keep the interpreter's lock. Use them only for what is quick.
"""

import ctypes
from typing import Any

from pypdfium2 import raw


def _declared(function: Any) -> Any:
    def plain(c_type: Any) -> Any:
        return ctypes.c_void_p if hasattr(c_type, "contents") else c_type

    prototype = ctypes.PYFUNCTYPE(plain(function.restype), *map(plain, function.argtypes))
    return ctypes.cast(function, prototype)


def address_of(handle: Any) -> int:
    """Return the address of one of pypdfium2's objects."""
    return ctypes.addressof(handle.raw.contents)


def as_object(address: int) -> Any:
    """Return a page object's address as PDFium's other functions take it."""
    return ctypes.cast(address, raw.FPDF_PAGEOBJECT)


page_object = _declared(raw.FPDFPage_GetObject)
form_object = _declared(raw.FPDFFormObj_GetObject)
object_type = _declared(raw.FPDFPageObj_GetType)
object_bounds = _declared(raw.FPDFPageObj_GetBounds)
fill_colour = _declared(raw.FPDFPageObj_GetFillColor)
render_mode = _declared(raw.FPDFTextObj_GetTextRenderMode)
font = _declared(raw.FPDFTextObj_GetFont)
segment_count = _declared(raw.FPDFPath_CountSegments)
clip = _declared(raw.FPDFPageObj_GetClipPath)
clip_path_count = _declared(raw.FPDFClipPath_CountPaths)
clip_segment_count = _declared(raw.FPDFClipPath_CountPathSegments)
clip_segment = _declared(raw.FPDFClipPath_GetPathSegment)
segment_point = _declared(raw.FPDFPathSegment_GetPoint)
character_index = _declared(raw.FPDFText_GetCharIndexFromTextIndex)
character_object = _declared(raw.FPDFText_GetTextObject)
character_box = _declared(raw.FPDFText_GetLooseCharBox)
character_matrix = _declared(raw.FPDFText_GetMatrix)
character_origin = _declared(raw.FPDFText_GetCharOrigin)
font_size = _declared(raw.FPDFText_GetFontSize)
is_generated = _declared(raw.FPDFText_IsGenerated)
lacks_unicode = _declared(raw.FPDFText_HasUnicodeMapError)
