"""XML from strangers: no entities, no DTD, no network."""

from collections.abc import Iterator
from io import BytesIO

from lxml import etree

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import UnreadableError

Element = etree._Element


def parse(xml: bytes, *, recover: bool = False) -> Element:
    _refuse_entities(xml)
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True, recover=recover
    )
    try:
        return etree.fromstring(xml, parser)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:  # type: ignore[attr-defined]
            raise MemoryError from error
        raise


def stream(xml: bytes, *names: str) -> Iterator[Element]:
    """The elements with these local names, each emptied after use so that a large sheet fits in memory."""
    _refuse_entities(xml)
    for _, element in etree.iterparse(BytesIO(xml), tag=[f"{{*}}{name}" for name in names], resolve_entities=False):
        yield element
        element.clear()


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attributes(element: Element) -> dict[str, str]:
    """The attributes by local name, since each version of a format has its own namespaces."""
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.attrib.items()}


def _refuse_entities(xml: bytes) -> None:
    """No office program declares entities, and what they stand for would go unread."""
    if any("<!ENTITY".encode(codec) in xml for codec in ("utf-8", "utf-16-le")):
        raise UnreadableError(Obstacle.DAMAGED)
