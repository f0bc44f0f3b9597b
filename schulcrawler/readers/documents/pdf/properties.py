"""A PDF's properties: its Info dictionary, and its XMP."""

import re

import pypdfium2 as pdfium

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.pdf.objects import Objects
from schulcrawler.readers.documents.xmp import read_xmp

_INFO_KEYS = ("Title", "Author", "Subject", "Keywords", "Creator", "Producer")
_INFO_REFERENCE = re.compile(rb"/Info\s+(\d{1,9})\s+\d+\s+R")
_TEXT_ENTRY = re.compile(rb"/(?!CreationDate|ModDate|PTEX)([\w.-]{1,60})\s*[(<]")
_LONGEST_INFO = 64 * 1024
_METADATA_STREAM = re.compile(rb"/Type\s*/Metadata\b.{0,300}?stream\r?\n", re.DOTALL)


def read_properties(
    document: pdfium.PdfDocument, objects: Objects, builder: ContentBuilder, *, has_revisions: bool
) -> None:
    for key in dict.fromkeys((*_INFO_KEYS, *_custom_info_keys(objects))):
        builder.add_metadata(key, document.get_metadata_value(key))
    # PDFium has no function for XMP. A packet that a later save has replaced belongs to its own revision.
    body = b"".join(objects.by_number.values()) if has_revisions else objects.body
    first = len(builder.content.segments)
    read_xmp(body, builder)
    for start in _METADATA_STREAM.finditer(body):
        read_xmp(objects.inflated(body, start.end()), builder)  # Most are not compressed, and have been read above.
    builder.content.segments[first:] = dict.fromkeys(builder.content.segments[first:])


def _custom_info_keys(objects: Objects) -> list[str]:
    """PDFium gives a property's value, but does not list the names."""
    body = objects.body
    if not (references := _INFO_REFERENCE.findall(body)):
        return []
    starts = re.finditer(rb"%b(?<!\d%b)\s+\d+\s+obj" % (references[-1], references[-1]), body)
    start = max((found.end() for found in starts), default=len(body))
    info = body[start : start + _LONGEST_INFO].partition(b"endobj")[0] or objects.packed(int(references[-1]))
    return [key.decode() for key in _TEXT_ENTRY.findall(info)]
