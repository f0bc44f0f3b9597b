from schulcrawler.readers.formats import is_document
from schulcrawler.readers.formats import is_readable as is_text

__all__ = ["is_document", "is_text"]
