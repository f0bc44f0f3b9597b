"""The document properties of Office Open XML and OpenDocument, which have the same shape."""

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.safe_xml import Element, attributes, local_name

_FAMILIAR_NAMES = {"creator": "Author", "initial-creator": "Author", "lastModifiedBy": "Last modified by"}
# Times, the program's version, and copies of the headings and links in the body.
_SKIPPED = frozenset(
    ("created", "modified", "lastPrinted", "date", "creation-date", "print-date", "generator", "Application")
) | {"AppVersion", "HLinks", "HeadingPairs", "schema"}


def read_properties(parent: Element, builder: ContentBuilder, given_name: str | None = None) -> None:
    for element in parent:
        tag = local_name(element)
        if tag not in _SKIPPED:
            name = attributes(element).get("name") or given_name  # of a property that the user defined
            builder.add_metadata(name or _FAMILIAR_NAMES.get(tag, tag[:1].upper() + tag[1:]), element.text)
            read_properties(element, builder, name)
