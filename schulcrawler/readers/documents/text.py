"""Plain text, and the tables that are saved as text."""

from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.delimited import cells_of, separator_of
from schulcrawler.readers.formats import File
from schulcrawler.system.charset import declared_charset, decode


def read_text(file: File, builder: ContentBuilder, *, is_table: bool = False) -> None:
    text = decode(file.body, declared_charset(file.content_type)).replace("\r\n", "\n").replace("\r", "\n")
    if separator := separator_of(text, is_table):
        for cell in cells_of([text], separator):
            builder.add(cell.segment)
    else:
        builder.add_text(text, "text", None)


def read_csv(file: File, builder: ContentBuilder) -> None:
    read_text(file, builder, is_table=True)
