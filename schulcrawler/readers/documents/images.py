"""The EXIF, IPTC and XMP metadata and the comments of an image. What it shows is left for the OCR worker."""

from PIL import ExifTags, IptcImagePlugin, PngImagePlugin, UnidentifiedImageError
from PIL.ImageFile import ImageFile

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.documents.ocr_queue import add_image, open_image
from schulcrawler.readers.documents.xmp import read_xmp
from schulcrawler.readers.formats import File
from schulcrawler.system.charset import decode

_EXIF_TEXTS = (
    *("Artist", "CameraOwnerName", "Copyright", "DocumentName", "HostComputer", "ImageDescription", "Software"),
    *("UserComment", "XPAuthor", "XPComment", "XPKeywords", "XPSubject", "XPTitle"),
)
_IPTC_TEXTS = {
    5: "Title",
    25: "Keywords",
    40: "Instructions",
    80: "Byline",
    105: "Headline",
    110: "Credit",
    115: "Source",
    116: "Copyright",
    118: "Contact",
    120: "Caption",
    122: "Writer",
}
_CHARSET_CODE_BYTES = 8


def read_image(file: File, builder: ContentBuilder) -> None:
    body = file.body
    read_xmp(body, builder)
    try:
        image = open_image(body)
    except UnidentifiedImageError:
        is_heic = body[4:8] == b"ftyp" and not body.startswith(b"avi", 8)
        raise UnreadableError(Obstacle.UNSUPPORTED if is_heic else Obstacle.DAMAGED) from None
    with image:
        add_image(body, None, builder)
        builder.add_metadata("Comment", _as_text(image.info.get("comment")))
        _read_exif(image, builder)
        _read_iptc(image, builder)
        if isinstance(image, PngImagePlugin.PngImageFile):
            _read_png_texts(image, body, builder)


def _read_exif(image: ImageFile, builder: ContentBuilder) -> None:
    exif = image.getexif()
    tags = {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
    for name in _EXIF_TEXTS:
        value = tags.get(ExifTags.Base[name])
        if isinstance(value, tuple):
            value = bytes(value)
        if isinstance(value, bytes) and name == "UserComment":
            value = value[_CHARSET_CODE_BYTES:].rstrip(b" ")
        elif isinstance(value, bytes) and name.startswith("XP"):  # Windows writes these in UTF-16.
            value = value.decode("utf-16-le", "replace").encode()
        elif isinstance(value, str):
            value = value.encode("latin-1", "replace")  # Pillow's guess; most programs write UTF-8.
        builder.add_metadata(f"EXIF {name}", _as_text(value))


def _read_iptc(image: ImageFile, builder: ContentBuilder) -> None:
    for (record, number), values in (IptcImagePlugin.getiptcinfo(image) or {}).items():
        if record == 2 and number in _IPTC_TEXTS:
            for value in values if isinstance(values, list) else [values]:
                builder.add_metadata(f"IPTC {_IPTC_TEXTS[number]}", _as_text(value))


def _read_png_texts(image: PngImagePlugin.PngImageFile, body: bytes, builder: ContentBuilder) -> None:
    for name, text in image.text.items():
        if name == "XML:com.adobe.xmp":
            if text.encode() not in body:  # Compressed, so the scan of the bytes missed it.
                read_xmp(text.encode(), builder)
        elif not name.startswith("Raw profile"):
            builder.add_metadata(name, text)


def _as_text(value: object) -> str:
    return decode(value).replace("\x00", "\n").strip() if isinstance(value, bytes) else ""
