"""A PDF's pages, annotations, form fields, metadata and attachments."""

import ctypes
import re
import zlib
from collections.abc import Callable
from contextlib import closing, suppress

import pypdfium2 as pdfium
from msgspec.structs import replace
from pypdfium2 import raw

from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.model import Obstacle, Segment
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.pdf.forms import read_form
from schulcrawler.readers.documents.pdf.ocr_choice import PdfPictures
from schulcrawler.readers.documents.pdf.page_text import is_picture_of_text, text_of_page
from schulcrawler.readers.documents.pdf.wraps import mend_wraps, wrapping_end
from schulcrawler.readers.documents.xmp import read_xmp
from schulcrawler.readers.formats import File
from schulcrawler.system.charset import decode

_INFO_KEYS = ("Title", "Author", "Subject", "Keywords", "Creator", "Producer")
_INFO_REFERENCE = re.compile(rb"/Info\s+(\d{1,9})\s+\d+\s+R")
_TEXT_ENTRY = re.compile(rb"/(?!CreationDate|ModDate|PTEX)([\w.-]{1,60})\s*[(<]")
_LONGEST_INFO = 64 * 1024
# Bookmarks and the tooltips of links repeat text without its context, so they are searched for personal data alone.
_REPEATED_KINDS = frozenset(personal_kinds())
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_TRAILER_BYTES = 4096
_SHORTEST_BOOKLET = 4  # pages
_METADATA_STREAM = re.compile(rb"/Type\s*/Metadata\b.{0,300}?stream\r?\n", re.DOTALL)
_MAX_PACKET_BYTES = 16 * 1024 * 1024


def read_pdf(file: File, builder: ContentBuilder) -> None:
    body = file.body
    try:
        document = pdfium.PdfDocument(body)
    except pdfium.PdfiumError as error:
        raise UnreadableError(Obstacle.ENCRYPTED if error.err_code in _LOCKED else Obstacle.DAMAGED) from error
    with document:
        if b"%%EOF" not in body.rstrip(b"\x00")[-_TRAILER_BYTES:]:
            builder.report(Obstacle.DAMAGED)  # PDFium opens what is left of a cut-off file and reports no error.
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            builder.report(Obstacle.UNSUPPORTED)  # The form's only page is a note to use another viewer.
        document.init_forms()
        actions = _Actions(document)
        _read_pages(document, actions, PdfPictures(body, builder), builder)
        for key in dict.fromkeys((*_INFO_KEYS, *_custom_info_keys(body))):
            builder.add_metadata(key, document.get_metadata_value(key))
        with builder.part():
            _read_bookmarks(document, actions, builder)
        if actions.has_others:
            with builder.part():
                read_form(document, builder, actions.targets)
        for index in range(document.count_attachments()):
            with builder.part():
                attachment = document.get_attachment(index)
                builder.attach(attachment.get_name(), bytes(attachment.get_data()))
    _read_xmp_streams(body, builder)


class _Actions:
    """The targets of a document's links so far, and whether it has fields or actions that PDFium does not explain."""

    def __init__(self, document: pdfium.PdfDocument) -> None:
        self._document = document
        self.targets: set[str] = set()
        self.has_others = bool(document.get_formtype() or raw.FPDFDoc_GetJavaScriptActionCount(document) > 0)

    def target_of(self, action: object) -> str | None:
        if size := raw.FPDFAction_GetURIPath(self._document, action, None, 0):
            buffer = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(self._document, action, buffer, size)
            self.targets.add(target := decode(buffer.raw[:-1]))
            return target
        self.has_others |= bool(action) and raw.FPDFAction_GetType(action) != raw.PDFACTION_GOTO
        return None


def _read_bookmarks(document: pdfium.PdfDocument, actions: _Actions, builder: ContentBuilder) -> None:
    bookmarks = list(document.get_toc())
    titles = (bookmark.get_title() for bookmark in bookmarks)
    builder.add(Segment("\n".join(titles), "metadata", "bookmarks", kinds=_REPEATED_KINDS))
    for bookmark in bookmarks:
        if target := actions.target_of(raw.FPDFBookmark_GetAction(bookmark)):
            builder.add_target(target, "bookmarks")


def _custom_info_keys(body: bytes) -> list[str]:
    """PDFium gives a property's value, but does not list the names."""
    references = _INFO_REFERENCE.findall(body)
    starts = re.finditer(rb"%b(?<!\d%b)\s+\d+\s+obj" % (references[-1], references[-1]), body) if references else ()
    start = max((found.end() for found in starts), default=len(body))
    info = body[start : start + _LONGEST_INFO].partition(b"endobj")[0]
    return [key.decode() for key in _TEXT_ENTRY.findall(info)]


def _read_xmp_streams(body: bytes, builder: ContentBuilder) -> None:
    """PDFium has no function for XMP."""
    read_xmp(body, builder)
    for start in _METADATA_STREAM.finditer(body):
        with suppress(zlib.error):  # Most are not compressed, and have been read above.
            packet = zlib.decompressobj().decompress(memoryview(body)[start.end() :], _MAX_PACKET_BYTES)
            builder.spend(len(packet))
            read_xmp(packet, builder)


def _read_pages(
    document: pdfium.PdfDocument, actions: _Actions, pictures: PdfPictures, builder: ContentBuilder
) -> None:
    segments = builder.content.segments
    last_text: int | None = None  # the index of the previous page's
    for index in range(len(document)):
        with builder.part(), closing(document[index]) as page:
            location = f"page {index + 1}"
            targets = _link_targets(actions, page)
            text = text_of_page(page)
            mended = mend_wraps(text if last_text is None else _take_over(segments, last_text, text), targets)
            last_text = len(segments) if mended.text.strip() else None
            whole = Segment(mended.text, location=location)
            with builder.part():
                is_scan = is_picture_of_text(page, text, is_cover=index == 0 and len(document) >= _SHORTEST_BOOKLET)
                whole = replace(whole, ocr=pictures.add_page(page, index, text, is_scan=is_scan))
            builder.add(whole)
            for other in mended.other_segments(location, ocr=whole.ocr):
                builder.add(other)
            for target in targets:
                builder.add_target(target, location)
            _read_annotations(document, page, location, builder, "\n".join([mended.text, *targets]))
    pictures.finish()


def _take_over(segments: list[Segment], previous: int, text: str) -> str:
    """A page's text, with the start of a contact that wraps to it moved here from the previous page."""
    earlier = segments[previous]
    if end := wrapping_end(earlier.text, text):
        segments[previous] = replace(earlier, text=earlier.text.removesuffix(end))
        return f"{end}\n{text}"
    return text


def _link_targets(actions: _Actions, page: pdfium.PdfPage) -> list[str]:
    targets = []
    position, link = ctypes.c_int(0), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, position, link):
        if target := actions.target_of(raw.FPDFLink_GetAction(link)):
            targets.append(target)
    return list(dict.fromkeys(targets))  # A link that wraps has an annotation for each line.


def _read_annotations(
    document: pdfium.PdfDocument, page: pdfium.PdfPage, location: str, builder: ContentBuilder, known_text: str
) -> None:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            _read_annotation(annotation, document.formenv, location, builder, known_text)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _read_annotation(annotation: object, form: object, location: str, builder: ContentBuilder, known_text: str) -> None:
    def entry(key: bytes) -> str:
        return _wide_string(raw.FPDFAnnot_GetStringValue, annotation, key)

    match raw.FPDFAnnot_GetSubtype(annotation):
        case raw.FPDF_ANNOT_POPUP:
            pass  # It repeats the text of a comment.
        case raw.FPDF_ANNOT_LINK:
            if (tooltip := entry(b"Contents")) not in known_text:
                builder.add(Segment(tooltip, "attribute", f"{location}, tooltip", kinds=_REPEATED_KINDS))
        case raw.FPDF_ANNOT_WIDGET:
            name = _wide_string(raw.FPDFAnnot_GetFormFieldName, form, annotation) or entry(b"T")
            value = _wide_string(raw.FPDFAnnot_GetFormFieldValue, form, annotation) or entry(b"V")
            is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
            builder.add(Segment(value, "hidden" if is_hidden else "text", f"{location}, form field", label=name))
        case subtype:
            builder.add_text(entry(b"Contents"), "text" if subtype == raw.FPDF_ANNOT_FREETEXT else "comment", location)
            builder.add_metadata("Reviewer", entry(b"T"))
            if attached := raw.FPDFAnnot_GetFileAttachment(annotation):
                attachment = pdfium.PdfAttachment(attached, None)
                builder.attach(attachment.get_name(), bytes(attachment.get_data()))


def _wide_string(getter: Callable[..., int], *handles: object) -> str:
    """PDFium's getters tell the size when called without a buffer, and then fill one with UTF-16."""
    size = getter(*handles, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*handles, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace").replace("\r\n", "\n").replace("\r", "\n")
