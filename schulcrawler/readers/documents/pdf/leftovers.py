"""What a PDF keeps of its past, as files that PDFium can open: earlier revisions, deleted pages and pictures."""

import re
from collections.abc import Iterator

from schulcrawler.readers.documents.pdf.objects import Objects

_END = re.compile(rb"startxref\s+(\d{1,12})\s+%%EOF")
_INDEX = re.compile(rb"\s*(?:xref|\d+\s+\d+\s+obj)")
_HEAD_BYTES = 1024
_PAGE = re.compile(rb"/Type\s*/Page(?![\w#])")
_REFERENCE = re.compile(rb"(\d{1,9})\s+\d+\s+R\b")
_ROOT, _TREE = (re.compile(rb"/%b\s+%b" % (key, _REFERENCE.pattern)) for key in (b"Root", b"Pages"))
_KIDS = re.compile(rb"/Kids\s*(\[[^\]]*|%b)|\A\s*(\[[^\]]*)" % _REFERENCE.pattern)
_CONTENTS = re.compile(rb"/Contents\s*(?:\[[^\]]*|\d+\s+\d+\s+R)")
_LENGTH_OR_FILTER = rb"\s*/Length\s[\d\sR]+|\s*/Filter[\s\[]*/FlateDecode[\s\]]*"
_PLAIN_STREAM = re.compile(rb"obj\s*<<(?:%b){1,2}>>\s*stream\r?\n" % _LENGTH_OR_FILTER)
_SHOWS_TEXT = re.compile(rb"[)>\]]\s*T[jJ]\b")
_DICTIONARY = re.compile(rb".*?(?=stream|endobj|\Z)", re.DOTALL)
_STREAM_START = re.compile(rb"stream\s?\n?")
_IMAGE = re.compile(rb"/Subtype\s*/Image\b")
_NO_DRAWING = re.compile(rb"/Subtype(?!\s*/Form\b)|/Length1\b|/Type\s*/(?:ObjStm|XRef|EmbeddedFile)\b")
_OTHER_FILTER = re.compile(rb"/(?!Flate)\w+Decode\b")
_NAMED_REFERENCE = re.compile(rb"/([^\s/<>]+)\s+%b" % _REFERENCE.pattern)
_DRAWN_NAME = re.compile(rb"/([^\s/]+)\s+Do\b")


def earlier_revisions(body: bytes) -> Iterator[bytes]:
    """Yield them, the latest first. An incremental save only appends, so each is the file cut at an earlier end."""
    header = max(body.find(b"%PDF-", 0, _HEAD_BYTES), 0)
    ends = list(_END.finditer(body))
    if b"/Linearized" in body[:_HEAD_BYTES]:
        ends = ends[1:]  # That one closes the index of the first page.
    later = len(body)
    for end in reversed(ends):
        # The end of an attached PDF points to no index of this one. Word appends a second index, and no object.
        if _INDEX.match(body, header + int(end[1])) and body.find(b"endobj", end.end(), later) >= 0:
            yield body[: end.end()] + b"\n"
            later = end.end()


def deleted_pages(objects: Objects, page_count: int) -> bytes | None:
    """Return a file of the pages that have left the page tree. A bookmark or a link often keeps them in the file."""
    if len(objects.find(_PAGE)) <= page_count or not (listed := _listed(objects)):
        return None
    lost = [number for number in _pages(objects) if number not in listed]
    return _with_pages(objects, [b"%d 0 R" % number for number in lost]) if lost else None


def replaced_pages(objects: Objects) -> bytes | None:
    """Return a file of the page contents that nothing points to, which some programs keep when they save an edit."""
    used = {int(number) for contents in objects.find(_CONTENTS) for number in _REFERENCE.findall(contents)}
    lost = []
    for stream in _PLAIN_STREAM.finditer(objects.body):
        number = objects.number_before(stream.start())
        if number is None or number in used or objects.refers_to(number):
            continue
        start, is_packed = stream.end(), b"/FlateDecode" in stream[0]
        stored = objects.body[start : objects.body.find(b"endstream", start)]
        if _SHOWS_TEXT.search(objects.inflated(stored, 0) if is_packed else stored):
            lost.append(number)
    if not (lost and (pages := _pages(objects))):
        return None
    # Each borrows its fonts and its size from the page that was written closest to it.
    parents = (min((abs(page - number), page) for page in pages)[1] for number in lost)
    kids = [b"<</Type /Page /Parent %d 0 R /Contents %d 0 R>>" % pair for pair in zip(parents, lost, strict=True)]
    return _with_pages(objects, kids)


def unplaced_pictures(objects: Objects) -> tuple[bytes | None, bytes | None]:
    """Return two files of images that are no page's objects: those that fill a shape, and those that nothing draws."""
    if not objects.find(_IMAGE):
        return None, None
    images, fills = set[int](), set[bytes]()
    placed = {b"SMask", b"Mask", b"Thumb", b"Image"}  # Under these keys, an image belongs to another.
    for number, source in objects.by_number.items():
        entries = own[0] if (own := _DICTIONARY.match(source)) else b""
        if not (stream := _STREAM_START.match(source, len(entries))):
            continue
        if _IMAGE.search(entries):
            images.add(number)
        elif not _NO_DRAWING.search(entries):
            if _OTHER_FILTER.search(entries):
                return None, None  # This one might draw any of them.
            stored = bytes(source[stream.end() :])
            names = _DRAWN_NAME.findall(objects.inflated(stored, 0) if b"/FlateDecode" in entries else stored)
            (fills if b"/PatternType" in entries else placed).update(names)
    references = objects.find(_NAMED_REFERENCE)
    images -= {int(number) for name, number in references if name in placed}
    filling = images & {int(number) for name, number in references if name in fills}
    return _with_images(objects, sorted(filling)), _with_images(objects, sorted(images - filling))


def _with_images(objects: Objects, numbers: list[int]) -> bytes | None:
    resources = b"<</XObject <<%b>> >>" % b" ".join(b"/I%d %d 0 R" % (number, number) for number in numbers)
    page = b"<</Type /Page /Resources %b /Contents %d 0 R>>" % (resources, max(objects.by_number) + 1)
    return _with_pages(objects, [page], b" ".join(b"/I%d Do" % number for number in numbers)) if numbers else None


def _pages(objects: Objects) -> list[int]:
    sources = objects.by_number.items()
    return [number for number, source in sources if (own := _DICTIONARY.match(source)) and _PAGE.search(own[0])]


def _listed(objects: Objects) -> set[int]:
    """The objects of the page tree."""
    roots = _ROOT.findall(objects.body)
    trees = (_TREE.search(objects.by_number.get(int(root), b"")) for root in reversed(roots))
    waiting, listed = [int(tree[1]) for tree in trees if tree][:1], set()
    while waiting:
        if (number := waiting.pop()) not in listed:
            listed.add(number)
            if kids := _KIDS.search(objects.by_number.get(number, b"")):
                waiting += map(int, _REFERENCE.findall(kids[0]))
    return listed


def _with_pages(objects: Objects, pages: list[bytes], drawing: bytes = b"") -> bytes:
    """The file with an incremental save that gives it a page tree of its own. `drawing` gets the first free number."""
    body = objects.body[max(objects.body.find(b"%PDF-", 0, _HEAD_BYTES), 0) :] + b"\n"
    first = max(objects.by_number) + 1
    added = (
        b"<</Length %d>> stream\n%b\nendstream" % (len(drawing), drawing),
        b"<</Type /Pages /Kids [%b] /Count %d>>" % (b" ".join(pages), len(pages)),
        b"<</Type /Catalog /Pages %d 0 R>>" % (first + 1),
    )
    index = b"xref\n%d %d\n" % (first, len(added))
    for number, source in enumerate(added, first):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj %b endobj\n" % (number, source)
    ends = _END.findall(objects.body)
    trailer = b"trailer <</Root %d 0 R /Size %d /Prev %b>>\n" % (first + 2, first + 3, ends[-1] if ends else b"1")
    return body + index + trailer + b"startxref\n%d\n%%%%EOF\n" % len(body)
