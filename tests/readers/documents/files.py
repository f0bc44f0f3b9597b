"""Sample files, small ones built to order, and what the finders make of them."""

import gzip
import re
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from schulcrawler.model import Content
from schulcrawler.readers.documents.dispatch import read_document
from schulcrawler.readers.formats import File, ReadOptions
from tests.support.scans import scan_emails, scan_phones

SAMPLES = Path(__file__).parent / "samples"
DEMO = Path(__file__).parents[3] / "site" / "dokumente"
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def sample(name: str) -> bytes:
    body = (SAMPLES / name).read_bytes()
    return gzip.decompress(body) if name.endswith(".gz") else body


def read(body: bytes, name: str = "file", content_type: str = "", **limits: int) -> Content:
    return read_document(File(body, f"https://example.org/{name}", content_type), ReadOptions(**limits))


def contacts(content: Content) -> dict[str, tuple[str, str | None]]:
    """The place and location of each address and number of high confidence."""
    hits = [*scan_emails(content), *scan_phones(content, "DE")]
    return {hit.value: (hit.place, hit.location) for hit in hits if hit.doubt is None}


def zipped(members: dict[str, str | bytes], base: bytes | None = None) -> bytes:
    """An archive with these members, on top of those of `base`."""
    if base:
        with ZipFile(BytesIO(base)) as original:
            members = {name: original.read(name) for name in original.namelist()} | members
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, body in members.items():
            archive.writestr(name, body)
    return buffer.getvalue()


def docx(body: str, prolog: str = "", parts: dict[str, str | bytes] | None = None) -> bytes:
    document = f"{prolog}<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document, **(parts or {})})


def paragraph(text: str) -> str:
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def pdf(*pages: str, page_entries: str = "", extra: bytes = b"") -> bytes:
    """A PDF whose pages have these content streams. It has no index, which every viewer rebuilds."""
    font = "<</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> >> >>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type /Catalog /Pages 2 0 R>>", f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>"]
    for stream in pages:
        entries = f"/MediaBox [0 0 595 842] /Resources {font} /Contents {len(objects) + 2} 0 R {page_entries}"
        objects.append(f"<</Type /Page /Parent 2 0 R {entries}>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body.encode("latin-1") + extra + b"trailer <</Root 1 0 R>>\n%%EOF\n"


def shown(text: str, x: int = 50, y: int = 700) -> str:
    return f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET "


def saved_again(body: bytes, objects: dict[int, str]) -> bytes:
    """A file of `pdf()` with an index, and an incremental save that replaces or adds these objects."""

    def indexed(body: bytes, start: int, entries: str) -> bytes:
        found = re.compile(rb"^(\d+) 0 obj", re.MULTILINE).finditer(body, start)
        index = "".join(f"{int(one[1])} 1\n{one.start():010} 00000 n \n" for one in found)
        trailer = f"trailer <</Root 1 0 R /Size 99 {entries}>>\nstartxref\n{len(body)}\n%%EOF\n"
        return body + f"xref\n0 1\n0000000000 65535 f \n{index}{trailer}".encode()

    if b"startxref" not in body:
        body = indexed(body.rpartition(b"trailer")[0], 0, "")
    added = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in objects.items())
    return indexed(body + added.encode("latin-1"), len(body), f"/Prev {int(body.split()[-2])}")


def stream(text: str, entries: str = "") -> str:
    return f"<</Length {len(text)} {entries}>>\nstream\n{text}\nendstream"
