"""What the QR codes in a picture hold."""

import re

import zxingcpp
from msgspec.structs import replace

from schulcrawler.model import QR_CODE, Segment
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.cards import read_cards
from schulcrawler.readers.formats import File
from schulcrawler.readers.ocr.pixels import Pixels

_CARD = re.compile(r"BEGIN:V(?:CARD|CALENDAR|EVENT)", re.IGNORECASE)
_FIELD_LIST = re.compile(r"(?:MECARD|MATMSG|BIZCARD):(.*)", re.IGNORECASE | re.DOTALL)
_FIELD = re.compile(r"([\w-]+):((?:\\.|[^;])*)", re.DOTALL)
_TEXT_MESSAGE = re.compile(r"SMSTO:([^:]*):?(.*)", re.IGNORECASE | re.DOTALL)
_TARGET = re.compile(r"(?:mailto|tel|sms|whatsapp|https?):.*", re.IGNORECASE)
_KEY = re.compile(r"WIFI:|otpauth", re.IGNORECASE)  # no contact, and nothing to keep


def read_codes(pixels: Pixels, builder: ContentBuilder) -> None:
    """Add the content of each QR code in a picture."""
    formats = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    for code in zxingcpp.read_barcodes(pixels, formats, text_mode=zxingcpp.TextMode.Plain):
        found = ContentBuilder("asset", builder.options)
        _read_payload(code.text.strip(), found)
        # Only a segment can say that it comes from a picture, so a link becomes one.
        links = [Segment(link.url) for link in found.content.links]
        for segment in found.content.segments + links:
            builder.add(replace(segment, place="text", location=QR_CODE))


def _read_payload(text: str, builder: ContentBuilder) -> None:
    if _CARD.match(text):
        read_cards(File(text.encode()), builder)
    elif fields := _FIELD_LIST.match(text):
        for name, value in _FIELD.findall(fields[1]):
            builder.add(Segment(re.sub(r"\\(.)", r"\1", value), label=name))
    elif message := _TEXT_MESSAGE.match(text):
        builder.add(Segment(message[1], label="tel"))
        builder.add(Segment(message[2]))
    elif _TARGET.fullmatch(text):
        builder.add_target(text, None)
    elif not _KEY.match(text):
        builder.add(Segment(text))
