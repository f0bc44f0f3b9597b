"""What a worker runs for a document. Importing this loads all readers."""

from schulcrawler.model import Content
from schulcrawler.readers.documents.dispatch import read_document
from schulcrawler.readers.formats import FORMATS, File, ReadOptions
from schulcrawler.system.processes import cap_memory

# A parser that cannot be imported must stop the worker here. Later, the error would be reported as a damaged file.
for _row in FORMATS:
    if _row.reader:
        _row.load_reader()


def read(file: File, options: ReadOptions) -> Content:
    """Read a document under the cap on memory."""
    cap_memory(options.memory_bytes)
    return read_document(file, options)
