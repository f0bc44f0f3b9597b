"""What a PDF's form holds beside its values: where it is sent, its scripts, tooltips and choices."""

import re

import pypdfium2 as pdfium

from schulcrawler.model import Place
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.pdf.objects import Objects, rewritten

_URL = re.compile(r"(?:mailto|tel|https?):", re.IGNORECASE)
_TEXTS: dict[str, tuple[Place, str]] = {
    "TU": ("attribute", "tooltip"),
    "CA": ("text", "button"),
    "Opt": ("hidden", "choice list"),
    "DV": ("hidden", "default value"),
}


def read_form(document: pdfium.PdfDocument, builder: ContentBuilder, known_targets: set[str]) -> None:
    objects = Objects(rewritten(document), builder)
    for target in dict.fromkeys((*objects.texts("URI"), *objects.texts("F"))):
        if _URL.match(target) and target not in known_targets:
            builder.add_target(target, "form action")
    shown = {segment.text for segment in builder.content.segments}
    for key, (place, location) in _TEXTS.items():
        for text in dict.fromkeys(objects.texts(key)):
            if text not in shown:
                builder.add_text(text, place, location)
    if scripts := "\n".join(dict.fromkeys(objects.texts("JS"))):
        builder.attach("script", scripts.encode(), "text/javascript; charset=utf-8")
