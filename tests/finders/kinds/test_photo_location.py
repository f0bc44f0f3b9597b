"""The position in a photo, by itself and inside documents."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pypdfium2 as pdfium
import pytest
from PIL import ExifTags, Image

from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.readers.formats import File, ReadOptions
from schulcrawler.readers.read import ReadAhead

GATE = {1: "N", 2: (52, 30, 58), 3: "E", 4: (13, 22, 40)}
DOCX = Path(__file__).parents[2] / "readers/documents/samples/pictures/picture.docx"


def photo(position=GATE, file_format="JPEG"):
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = position
    Image.new("RGB", (60, 40), "skyblue").save(file := BytesIO(), file_format, exif=exif)
    return file.getvalue()


def in_pdf():
    document = pdfium.PdfDocument.new()
    page, image = document.new_page(600, 800), pdfium.PdfImage.new(document)
    image.load_jpeg(BytesIO(photo()), inline=True)
    image.set_matrix(pdfium.PdfMatrix().scale(60, 40))
    page.insert_obj(image)
    page.gen_content()
    document.save(file := BytesIO())
    return file.getvalue()


def in_docx():
    with ZipFile(file := BytesIO(DOCX.read_bytes()), "a") as package:
        package.writestr("word/media/image9.jpeg", photo())
    return file.getvalue()


def positions(body, suffix):
    content = ReadAhead((), ReadOptions(ocr=False)).read(File(body, f"https://schule.test/a.{suffix}", ""))
    return [hit.value for hit in scan(content, "photo_location", ScanOptions())]


@pytest.mark.parametrize(
    ("make", "suffix"),
    [
        (photo, "jpg"),
        (lambda: photo(file_format="PNG"), "png"),
        (lambda: photo(file_format="WEBP"), "webp"),
        (in_pdf, "pdf"),
        (in_docx, "docx"),
    ],
)
def test_it_is_found_with_no_ocr(make, suffix):
    assert positions(make(), suffix) == ["52.516,13.378"]


@pytest.mark.parametrize(
    ("position", "expected"),
    [(GATE | {1: "S", 3: "W"}, ["-52.516,-13.378"]), (GATE | {2: (0, 0, 0), 4: (0, 0, 0)}, []), ({1: "N"}, [])],
)
def test_other_sides_and_no_fix(position, expected):
    assert positions(photo(position), "jpg") == expected


def test_photos_that_a_page_holds_in_its_own_source():
    bodies = photo(), photo(GATE | {1: "S"}), photo()[:30]
    page = "".join(f'<img src="data:image/jpeg;base64,{b64encode(body).decode()}">' for body in bodies)
    assert positions(page.encode(), "html") == ["52.516,13.378", "-52.516,13.378"]
