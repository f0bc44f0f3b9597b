"""The watch list of a running audit: what finds its names, and what keeps them out of logs."""

import hashlib
import logging
from collections.abc import Sequence
from functools import cache
from typing import Any

from schulcrawler.finders.full_names.finder import NameFinder, patterns_of
from schulcrawler.finders.full_names.name import FullName
from schulcrawler.findings.name_mask import NameMask

logger = logging.getLogger("schulcrawler")
_open_masks: list[NameMask] = []  # one process may run several audits


class WatchList:
    """The people who must not stand on the site. Until it is closed, no log record names one of them."""

    def __init__(self, names: Sequence[FullName] = ()) -> None:
        self.names = names
        self.digest = hashlib.sha256(repr(names).encode()).hexdigest()[:16] if names else ""
        self.finder = NameFinder(pattern for name in names for pattern in patterns_of(name))
        self.mask = NameMask(names)
        if names:
            _mask_log_records()
            _open_masks.append(self.mask)

    def close(self) -> None:
        if self.mask in _open_masks:
            _open_masks.remove(self.mask)


def watch_for(path: str) -> WatchList:
    """Raises UsageError if the list cannot be used."""
    if not path:
        return WatchList()
    # It loads the document readers.
    from schulcrawler.config.watch_list import read_watch_list

    names, notices = read_watch_list(path)
    for notice in notices:
        logger.warning("%s", notice)
    return WatchList(names)


@cache
def _mask_log_records() -> None:
    """A filter would see only one logger or handler, and Scrapy replaces its handler with each crawl."""
    make_record = logging.getLogRecordFactory()

    def masked_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        for mask in _open_masks:
            if isinstance(record.args, tuple):
                record.args = tuple(mask.text(part) if isinstance(part, str) else part for part in record.args)
        return record

    logging.setLogRecordFactory(masked_record)
