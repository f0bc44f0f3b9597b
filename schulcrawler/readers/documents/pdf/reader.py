"""A PDF's pages, annotations, form fields and attachments, and what it keeps of its past."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import groupby

import pypdfium2 as pdfium
from msgspec.structs import replace
from pypdfium2 import raw

from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.model import Hiding, Obstacle, Segment
from schulcrawler.readers.documents.boxed import with_boxes_joined
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.out_of_sight import (
    Word,
    hidden_part,
    is_contact,
    spelling,
    spellings_in,
    without,
    words_beyond,
)
from schulcrawler.readers.documents.pdf.covers import Covers, annotations_of
from schulcrawler.readers.documents.pdf.drawing import drawn_on
from schulcrawler.readers.documents.pdf.forms import read_form
from schulcrawler.readers.documents.pdf.leftovers import (
    deleted_pages,
    earlier_revisions,
    replaced_pages,
    unplaced_pictures,
)
from schulcrawler.readers.documents.pdf.objects import Objects, rewritten
from schulcrawler.readers.documents.pdf.ocr_choice import PdfPictures, add_bare_images
from schulcrawler.readers.documents.pdf.page_text import text_of_page
from schulcrawler.readers.documents.pdf.properties import read_properties
from schulcrawler.readers.documents.pdf.sight import hiding_of_annotation
from schulcrawler.readers.documents.pdf.wraps import mend_wraps, wrapping_end
from schulcrawler.readers.formats import File
from schulcrawler.system.charset import decode

# Bookmarks and the tooltips of links repeat text without its context, so they are searched for personal data alone.
_REPEATED_KINDS = frozenset(personal_kinds())
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_TRAILER_BYTES = 4096
_SHORTEST_BOOKLET = 4  # pages
_PROGRAM_NAMES = ("Producer", "Creator", "CreatorTool")  # which any save may change


def read_pdf(file: File, builder: ContentBuilder) -> None:
    body, first = file.body, len(builder.content.segments)
    try:
        document = pdfium.PdfDocument(body)
    except pdfium.PdfiumError as error:
        raise UnreadableError(Obstacle.ENCRYPTED if error.err_code in _LOCKED else Obstacle.DAMAGED) from error
    with document:
        if b"%%EOF" not in body.rstrip(b"\x00")[-_TRAILER_BYTES:]:
            builder.report(Obstacle.DAMAGED)  # PDFium opens what is left of a cut-off file and reports no error.
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            builder.report(Obstacle.UNSUPPORTED)  # The form's only page is a note to use another viewer.
        objects = _objects_of(document, body, builder)
        deleted = replaced = filling = unused = None
        with builder.part():
            deleted, replaced = deleted_pages(objects, len(document)), replaced_pages(objects)
            filling, unused = unplaced_pictures(objects)
        has_revisions = any(earlier_revisions(body))
        seen = set[int]() if deleted or replaced or has_revisions else None
        _read_version(document, objects, PdfPictures(body, builder, seen), builder, has_revisions=has_revisions)
    with builder.part():
        _read_alt_texts(objects, first, builder)
    if filling:
        with builder.part(), pdfium.PdfDocument(filling) as document:
            add_bare_images(document[0], builder)
    for hiding, pages in ((Hiding.DELETED_PAGE, deleted), (Hiding.EARLIER_REVISION, replaced)):
        if pages:
            with _keeping_only_new(hiding, first, builder), pdfium.PdfDocument(pages) as document:
                _read_pages(document, _Actions(document), PdfPictures(pages, builder, seen), builder)
    for earlier in earlier_revisions(body) if has_revisions else ():
        with _keeping_only_new(Hiding.EARLIER_REVISION, first, builder), pdfium.PdfDocument(earlier) as document:
            objects, pictures = _objects_of(document, earlier, builder), PdfPictures(earlier, builder, seen)
            _read_version(document, objects, pictures, builder, has_revisions=True)
    if unused:
        with _keeping_only_new(Hiding.EARLIER_REVISION, first, builder), pdfium.PdfDocument(unused) as document:
            add_bare_images(document[0], builder)


def _objects_of(document: pdfium.PdfDocument, body: bytes, builder: ContentBuilder) -> Objects:
    is_encrypted = raw.FPDF_GetSecurityHandlerRevision(document) >= 0
    return Objects(rewritten(document) if is_encrypted else body, builder)


def _read_version(
    document: pdfium.PdfDocument,
    objects: Objects,
    pictures: PdfPictures,
    builder: ContentBuilder,
    *,
    has_revisions: bool,
) -> None:
    document.init_forms()
    actions = _Actions(document)
    _read_pages(document, actions, pictures, builder)
    with builder.part():
        _read_bookmarks(document, actions, builder)
    if actions.has_others:
        with builder.part():
            read_form(document, builder, actions.targets)
    for index in range(document.count_attachments()):
        with builder.part():
            _attach(document.get_attachment(index), builder)
    read_properties(document, objects, builder, has_revisions=has_revisions)


def _attach(attachment: pdfium.PdfAttachment, builder: ContentBuilder) -> None:
    name, body = attachment.get_name(), bytes(attachment.get_data())
    if not (builder.is_hidden and any(one.name == name and one.unpack() == body for one in builder.attachments)):
        builder.attach(name, body)


@contextmanager
def _keeping_only_new(hiding: Hiding, first: int, builder: ContentBuilder) -> Iterator[None]:
    """Of what the block reads, keep what the file's segments, which begin at `first`, and its links lack."""
    segments, links = builder.content.segments, builder.content.links
    known, known_urls = spellings_in(segments[first:]), {link.url for link in links}
    count, link_count = len(segments), len(links)
    try:
        # What PDFium cannot open, no viewer brings back.
        with builder.part(hiding), builder.hiding(hiding), suppress(pdfium.PdfiumError):
            yield
    finally:
        read = (one for one in segments[count:] if not (one.location or "").endswith(_PROGRAM_NAMES))
        segments[count:] = [hidden_part(one, words) for one in read if (words := words_beyond(one, known))]
        links[link_count:] = [link for link in links[link_count:] if link.url not in known_urls]


def _read_alt_texts(objects: Objects, first: int, builder: ContentBuilder) -> None:
    """A link has one too, which repeats its text or target and is left out."""
    if texts := dict.fromkeys(objects.texts("Alt")):
        urls = Segment("\n".join(link.url for link in builder.content.links))
        shown = "\n".join(segment.text for segment in (*builder.content.segments[first:], urls))
        for text in texts:
            segment = Segment(text, "hidden", Hiding.ALT_TEXT)
            repeated = (word for word in words_beyond(segment, ()) if is_contact(word) and _is_in(word, shown))
            builder.add(without(segment, repeated))


def _is_in(word: Word, text: str) -> bool:
    return word[0].removeprefix("mailto:").strip("()<>,.") in text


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


def _read_pages(
    document: pdfium.PdfDocument, actions: _Actions, pictures: PdfPictures, builder: ContentBuilder
) -> None:
    segments = builder.content.segments
    first = len(segments)
    last_text: int | None = None  # where the previous page's text stands in `segments`
    cut_off: list[tuple[Segment, list[Word]]] = []
    table = None
    for index in range(len(document)):
        with builder.part(), closing(document[index]) as page:
            location = f"page {index + 1}"
            targets = _link_targets(actions, page)
            drawn = drawn_on(page)
            covers = Covers(page, drawn)
            found = text_of_page(page, drawn, covers, table)
            table = found.open_table
            text = found.text if last_text is None or found.hidings else _take_over(segments, last_text, found.text)
            mended = mend_wraps(text, targets)
            whole = Segment(mended.text, location=location, ocr=found.is_recognised)
            hidden = found.hidden_words(mended.text) if found.hidings else {}
            last_text = len(segments) if mended.text.strip() and not hidden else None
            builder.add(without(whole, (word for words in hidden.values() for word in words)) if hidden else whole)
            for hiding, words in hidden.items():
                part = replace(whole, location=f"{location}, {hiding}")
                if hiding is Hiding.CUT_OFF:
                    cut_off.append((part, words))
                else:
                    builder.add(hidden_part(part, words))
            for other in mended.other_segments(location, ocr=whole.ocr):
                builder.add(other)
            with builder.part():
                is_cover = index == 0 and len(document) >= _SHORTEST_BOOKLET
                pictures.add_page(page, index, drawn, covers, found, is_cover=is_cover)
            for target in targets:
                builder.add_target(target, location)
            _read_annotations(page, covers, location, builder, "\n".join([mended.text, *targets]))
    # A line at a page break, or half of a double page, is cut off on one page and shown on the next.
    shown = spellings_in(segments[first:]) if cut_off else set()
    for part, words in cut_off:
        if lost := [word for word in words if spelling(word) not in shown]:
            builder.add(hidden_part(part, lost))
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
    page: pdfium.PdfPage, covers: Covers, location: str, builder: ContentBuilder, known_text: str
) -> None:
    segments = builder.content.segments
    first = len(segments)
    for annotation in annotations_of(page):
        _read_annotation(annotation, page, covers, location, builder, known_text)
    for is_box, group in groupby(segments[first:], lambda field: len(field.text) == 1):  # one field a character
        boxes = list(group)
        row = f"{boxes[0].label}\n{' '.join(box.text for box in boxes)}" if is_box else ""
        if (joined := with_boxes_joined(row)) != row:
            segments.append(replace(boxes[0], text=joined.rpartition("\n")[2]))


def _read_annotation(
    annotation: object, page: pdfium.PdfPage, covers: Covers, location: str, builder: ContentBuilder, known_text: str
) -> None:
    def entry(key: bytes) -> str:
        return _wide_string(raw.FPDFAnnot_GetStringValue, annotation, key)

    def add_shown(segment: Segment) -> None:
        if segment.text and (hiding := hiding_of_annotation(page, annotation, covers)):
            segment = replace(segment, place="hidden", location=f"{segment.location}, {hiding}")
        builder.add(segment)

    match raw.FPDFAnnot_GetSubtype(annotation):
        case raw.FPDF_ANNOT_POPUP:
            pass  # It repeats the text of a comment.
        case raw.FPDF_ANNOT_LINK:
            if (tooltip := entry(b"Contents")) not in known_text:
                builder.add(Segment(tooltip, "attribute", f"{location}, tooltip", kinds=_REPEATED_KINDS))
        case raw.FPDF_ANNOT_WIDGET:
            name = _wide_string(raw.FPDFAnnot_GetFormFieldName, page.formenv, annotation) or entry(b"T")
            value = _wide_string(raw.FPDFAnnot_GetFormFieldValue, page.formenv, annotation) or entry(b"V")
            is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
            add_shown(Segment(value, "hidden" if is_hidden else "text", f"{location}, form field", label=name))
        case subtype:
            if subtype == raw.FPDF_ANNOT_FREETEXT:
                add_shown(Segment(entry(b"Contents"), "text", location))
            else:
                builder.add_text(entry(b"Contents"), "comment", location)
            builder.add_metadata("Reviewer", entry(b"T"))
            if attached := raw.FPDFAnnot_GetFileAttachment(annotation):
                _attach(pdfium.PdfAttachment(attached, None), builder)


def _wide_string(getter: Callable[..., int], *handles: object) -> str:
    """PDFium's getters tell the size when called without a buffer, and then fill one with UTF-16."""
    size = getter(*handles, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*handles, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace").replace("\r\n", "\n").replace("\r", "\n")
