"""Inside the worker: reads a document and the files in it, and turns every failure into an obstacle."""

from schulcrawler.model import Content, Obstacle
from schulcrawler.readers.documents.builder import AllowanceSpent, ContentBuilder, UnreadableError, is_body_text
from schulcrawler.readers.documents.ocr_queue import take_pictures
from schulcrawler.readers.formats import File, ReadOptions, format_of, lacks_signature
from schulcrawler.readers.read import read

_MAX_ATTACHMENTS = 500


def read_document(file: File, options: ReadOptions) -> Content:
    builder = ContentBuilder(format_of(file).source, options)
    try:
        _read_file(file, builder)
        _read_attachments(builder)
    except AllowanceSpent:
        builder.content.obstacle = Obstacle.TOO_COSTLY
    if builder.content.obstacle is Obstacle.NO_TEXT and any(map(is_body_text, builder.content.segments)):
        builder.content.obstacle = Obstacle.PARTLY_NO_TEXT  # Only some of what it holds is a scan.
    builder.content.segments.sort(key=lambda segment: segment.place == "metadata")
    return builder.content


def _read_attachments(builder: ContentBuilder) -> None:
    for _ in range(_MAX_ATTACHMENTS):
        if not builder.attachments:
            return
        _, name, content_type, unpack, _ = builder.next_attachment()
        with builder.part():
            if body := unpack():
                _read_file(File(body, name, content_type), builder)
    if builder.attachments:
        raise AllowanceSpent


def _read_file(file: File, builder: ContentBuilder) -> None:
    with builder.part():
        row = format_of(file)
        if lacks_signature(file):
            builder.report(Obstacle.DAMAGED)
        if row.is_web:
            builder.add_content(read(file, builder.options))
        elif row.reader:
            take_pictures(file, row, builder)
            builder.begin_body()
            row.load_reader()(file, builder)
        else:
            raise UnreadableError(Obstacle.UNSUPPORTED)
