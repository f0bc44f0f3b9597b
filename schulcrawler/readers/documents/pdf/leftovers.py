"""What a PDF keeps of its past, as files that PDFium can open: its earlier revisions and its deleted pages."""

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
_DICTIONARY = re.compile(rb".*?(?=stream|endobj|\Z)", re.DOTALL)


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
    if objects.count(_PAGE) <= page_count or not (listed := _listed(objects)):
        return None
    lost = [
        number
        for number, source in objects.by_number.items()
        if number not in listed and (own := _DICTIONARY.match(source)) and _PAGE.search(own[0])
    ]
    return _with_pages(objects, lost) if lost else None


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


def _with_pages(objects: Objects, pages: list[int]) -> bytes:
    """The file with an incremental save that gives it a page tree of its own."""
    body = objects.body[max(objects.body.find(b"%PDF-", 0, _HEAD_BYTES), 0) :] + b"\n"
    number, kids = max(objects.by_number) + 1, b" ".join(b"%d 0 R" % page for page in pages)
    tree = b"%d 0 obj <</Type /Pages /Kids [%b] /Count %d>> endobj\n" % (number, kids, len(pages))
    root = b"%d 0 obj <</Type /Catalog /Pages %d 0 R>> endobj\n" % (number + 1, number)
    index = b"xref\n%d 2\n%010d 00000 n \n%010d 00000 n \n" % (number, len(body), len(body) + len(tree))
    ends = _END.findall(body)
    trailer = b"trailer <</Root %d 0 R /Size %d /Prev %b>>\n" % (number + 1, number + 2, ends[-1] if ends else b"1")
    return body + tree + root + index + trailer + b"startxref\n%d\n%%%%EOF\n" % (len(body) + len(tree) + len(root))
