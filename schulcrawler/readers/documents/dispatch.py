"""Picks the reader for a file, and turns every failure into an obstacle."""

from collections.abc import Callable

from schulcrawler.model import Content, Obstacle
from schulcrawler.readers.documents.collector import Collector, UnreadableError
from schulcrawler.readers.documents.pdf import read_pdf
from schulcrawler.readers.documents.protocol import Limits
from schulcrawler.readers.documents.signatures import Format, format_of, is_text
from schulcrawler.readers.charset import declared_charset, decode

_READERS: dict[Format, Callable[[bytes, Collector], None]] = {"pdf": read_pdf}


def read_document(body: bytes, url: str, content_type: str, limits: Limits) -> Content:
    collector = Collector(limits)
    try:
        if reader := _READERS.get(format_of(body)):
            reader(body, collector)
        elif is_text(body):
            collector.add_text(decode(body, declared_charset(content_type)), "text", None)
        else:
            collector.report(Obstacle.UNSUPPORTED)
    except UnreadableError as error:
        collector.report(error.obstacle)
    except Exception:
        collector.report(Obstacle.DAMAGED)
    return collector.content
