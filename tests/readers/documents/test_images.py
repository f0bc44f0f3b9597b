from io import BytesIO

import pytest
from PIL import ExifTags, Image, PngImagePlugin

from schulcrawler.model import Content, Obstacle
from tests.readers.documents.files import contacts, read
from tests.support.scans import scan_urls

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:core="http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/"><core:CreatorContactInfo
core:CiEmailWork="foto@example.org" core:CiTelWork="03023125100"/></rdf:Description></rdf:RDF></x:xmpmeta>"""


def image(image_format: str, **options: object) -> bytes:
    buffer = BytesIO()
    Image.new("RGB", (16, 16)).save(buffer, image_format, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
def test_exif(image_format):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "jörg@example.org".encode()
    exif[ExifTags.Base.XPComment] = "windows@example.org\0".encode("utf-16-le")
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.UserComment: b"UNICODE\0" + "notiz@example.org".encode("utf-16-be")}
    assert contacts(read(image(image_format, exif=exif.tobytes()))) == {
        "jörg@example.org": ("metadata", "EXIF Artist"),
        "windows@example.org": ("metadata", "EXIF XPComment"),
        "notiz@example.org": ("metadata", "EXIF UserComment"),
    }


def test_tags_of_a_tiff():
    assert set(contacts(read(image("TIFF", artist="foto@example.org")))) == {"foto@example.org"}


def test_xmp_without_its_namespaces():
    content = read(image("JPEG", xmp=XMP.encode()))
    assert set(contacts(content)) == {"foto@example.org", "+493023125100"}
    assert scan_urls(content, lambda _: False) == []


def test_compressed_texts_of_a_png():
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Author", "png@example.org", zip=True)
    texts.add_itxt("XML:com.adobe.xmp", XMP, zip=True)
    assert set(contacts(read(image("PNG", pnginfo=texts)))) == {"png@example.org", "foto@example.org", "+493023125100"}


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "ICO"])
def test_an_image_without_metadata_has_no_obstacle(image_format):
    assert read(image(image_format)) == Content("asset")


def test_a_broken_image():
    assert read(image("JPEG")[:30]) == Content("asset", obstacle=Obstacle.DAMAGED)
