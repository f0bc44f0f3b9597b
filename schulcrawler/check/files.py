"""Checks the files and folders that the user names, in order."""

import os
from collections.abc import Iterator, Sequence
from itertools import tee
from pathlib import Path

from schulcrawler.check.rating import load_finders
from schulcrawler.check.verdict import CheckOptions, Verdict, verdict_on
from schulcrawler.extract.inputs import MAX_WHOLE_BYTES, file_named
from schulcrawler.languages.wording import Message
from schulcrawler.model import Obstacle
from schulcrawler.readers.formats import LITTER, File, ReadOptions, format_of
from schulcrawler.readers.ocr.extra import reads_pictures
from schulcrawler.readers.read import ReadAhead
from schulcrawler.system.errors import UsageError
from schulcrawler.system.paths import unlimited


def files_among(names: Sequence[str]) -> list[str]:
    """Return the files, with those of each folder and the folders in it. Raises `UsageError` for an empty folder."""
    files = []
    for name in names:
        if name.lower().startswith(("http://", "https://")):
            raise UsageError("`check` takes files, and opens no connection. To audit a site, use `schulcrawler crawl`")
        if not (found := sorted(_files_in(name)) if os.path.isdir(name) else [name]):  # noqa: PTH112
            raise UsageError(f"the folder {name} holds no file")
        files += found
    return list(dict.fromkeys(files))


def _files_in(folder: str) -> list[str]:
    """A folder that cannot be listed, or is a link, stands for itself and so is named as not read."""
    found: list[str] = []
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        found += (str(path) for name in folders if (path := Path(parent, name)).is_symlink())
        found += (str(Path(parent, name)) for name in names if not LITTER.search(name))
    return found + [error.filename for error in errors]


def check_files(names: Sequence[str], options: CheckOptions) -> Iterator[Verdict]:
    """Yield a verdict on each. The next documents are read meanwhile."""
    load_finders()  # while the worker starts
    opened, ahead = tee(map(_opened, names))
    documents = (file for file in ahead if isinstance(file, File) and not format_of(file).is_web)
    reader = ReadAhead(documents, ReadOptions(ocr=reads_pictures(options.ocr)))
    for name, file in zip(names, opened, strict=True):
        yield (
            verdict_on(name, file, reader.read(file), options) if isinstance(file, File) else Verdict(name, unread=file)
        )


def _opened(name: str) -> File | Message:
    path = unlimited(Path(name))
    try:
        if path.exists() and not path.is_file():
            return Message("no_plain_file")
        if path.stat().st_size > MAX_WHOLE_BYTES:
            return Message("over_megabytes", cause=Message(Obstacle.TOO_COSTLY), megabytes=MAX_WHOLE_BYTES >> 20)
        return file_named(path, path.read_bytes())
    except OSError as error:
        return Message("cannot_read", path=path.name, why=error.strerror)
