"""XMP, the metadata that images and PDFs carry as a packet of XML."""

import re

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.safe_xml import Element, local_name, parse

_PACKET_START = re.compile(rb"<rdf:RDF[\s>]")
_PACKET_END = b"</rdf:RDF>"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
# Schema descriptions, edit histories, camera settings and thumbnails: full of identifiers, and of no contacts.
_TECHNICAL = re.compile(
    r"\{http://(?:www\.aiim\.org/pdf|www\.w3\.org/|ns\.google\.com/"
    r"|ns\.adobe\.com/(?:xap/1\.0/(?:mm|sType|g|t)/|camera-raw))"
)
_IDENTIFIER_NAME = re.compile(r"(?:ID|Digest|Date|SerialNumber|DocumentAncestors|DigitalSourceType)$")


def read_xmp(data: bytes, builder: ContentBuilder) -> None:
    """Read every packet in the bytes. XMP is made to be found by scanning, whatever the file around it."""
    position = 0
    while (start := _PACKET_START.search(data, position)) and (end := data.find(_PACKET_END, start.end())) >= 0:
        position = end + len(_PACKET_END)
        with builder.part():
            _read_node(parse(data[start.start() : position], recover=True), "XMP", builder)


def _read_node(node: Element, name: str, builder: ContentBuilder) -> None:
    for key, value in node.attrib.items():
        if key == f"{_RDF}resource":
            _add(node, name, str(value), builder)
        elif _is_of_interest(str(key)):
            _add(node, str(key).rpartition("}")[2], str(value), builder)
    _add(node, name, node.text, builder)
    for child in node:
        if child.tag.startswith(_RDF):  # a list or a structure, which has its property's name
            _read_node(child, name, builder)
        elif _is_of_interest(child.tag):
            _read_node(child, local_name(child), builder)


def _is_of_interest(tag: str) -> bool:
    return not _TECHNICAL.match(tag) and not _IDENTIFIER_NAME.search(tag)


def _add(node: Element, name: str, value: str | None, builder: ContentBuilder) -> None:
    if value not in node.nsmap.values():
        builder.add_metadata(f"XMP {name}", value)
