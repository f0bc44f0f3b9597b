"""Keeps findings out of Scrapy's log."""

from typing import Any

from scrapy.logformatter import LogFormatter, LogFormatterResult

# A traceback may quote the page, so these stay below every log level. The report names the fault and its place.
_UNSEEN: LogFormatterResult = {"level": 1, "msg": "A component failed", "args": {}}


class DiscreetLogFormatter(LogFormatter):
    """Says nothing of URLs and items. The audit logs each URL itself, masked."""

    def crawled(self, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        return None

    def scraped(self, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        return None

    def dropped(self, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        return None

    def item_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return _UNSEEN

    def spider_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return _UNSEEN

    def download_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return _UNSEEN
