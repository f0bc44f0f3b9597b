"""Feeds on standard output."""

import sys
from contextlib import redirect_stdout
from typing import Any

from scrapy.extensions.feedexport import StdoutFeedStorage


class RealStdoutStorage(StdoutFeedStorage):
    """Writes to the process's own standard output, from which our other lines are diverted meanwhile."""

    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        with redirect_stdout(sys.__stdout__):
            super().__init__(uri)
