"""What an OCR worker runs for a picture. Importing this loads the models."""

import os

from schulcrawler.model import Content, Picture
from schulcrawler.readers.formats import File, ReadOptions
from schulcrawler.system.processes import cap_memory

# By default, NumPy's linear algebra starts a thread for each core as it is loaded.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from schulcrawler.readers.ocr.reader import PictureReader

_READER = PictureReader()


def read(file: File, options: ReadOptions, picture: Picture) -> Content:
    """Read one picture of a file under the cap on memory."""
    cap_memory(options.memory_bytes)
    return _READER.read(file.body, picture, options)
