"""How a file is to be read. The caller fills this in from its own options, and it travels with each file."""

from msgspec import Struct

_MEGABYTE = 1024 * 1024


class ReadOptions(Struct, frozen=True, kw_only=True):
    """The settings for reading one document, with all the files inside it."""

    seconds: float = 60
    memory_bytes: int = 1024 * _MEGABYTE
    unpacked_bytes: int = 200 * _MEGABYTE
    ocr: bool = False  # leave pictures in `Content.picture_files`, for the OCR worker


DEFAULT_OPTIONS = ReadOptions()
