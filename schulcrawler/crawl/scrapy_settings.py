"""What the audit changes in Scrapy's settings. A user's own spiders keep the stock components."""

import sys
from contextlib import redirect_stdout
from typing import Any

from scrapy.extensions.feedexport import StdoutFeedStorage
from scrapy.logformatter import LogFormatter
from scrapy.settings.default_settings import DOWNLOADER_MIDDLEWARES_BASE, EXTENSIONS_BASE

from schulcrawler.settings import ITEM_PIPELINES


class DiscreetLogFormatter(LogFormatter):
    """The crawl logs each URL itself, masked."""

    def crawled(self, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        return None

    def scraped(self, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        return None

    def item_error(self, *args: Any, **kwargs: Any) -> Any:
        # The report names the fault. Its traceback may quote the page, so it stays below every log level.
        return {"level": 1, "msg": "A pipeline failed", "args": {}}


class RealStdoutStorage(StdoutFeedStorage):
    """While a feed goes to standard output, our own lines are diverted from it."""

    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        with redirect_stdout(sys.__stdout__):
            super().__init__(uri)


def _only(components: dict[str, int], *names: str) -> dict[str, int]:
    # Left out of the base setting, a component is not even imported.
    return {path: order for path, order in components.items() if path.endswith(names)}


_HANDLER = "schulcrawler.handlers.http.SiteHandler"
AUDIT: dict[str, Any] = {
    "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER, "file": None, "ftp": None, "data": None, "s3": None},
    # The fetcher does the work of the offsite, robots, retry and redirect middlewares; the handler that of the others.
    "DOWNLOADER_MIDDLEWARES_BASE": _only(DOWNLOADER_MIDDLEWARES_BASE, "UserAgentMiddleware", "DownloaderStats"),
    "SPIDER_MIDDLEWARES_BASE": {},
    "EXTENSIONS_BASE": _only(EXTENSIONS_BASE, "CoreStats", "CloseSpider", "FeedExporter"),
    # As the base, so that `-s ITEM_PIPELINES=…` adds to ours.
    "ITEM_PIPELINES_BASE": ITEM_PIPELINES,
    # The throttle alone sets the pace.
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 64,
    "CONCURRENT_ITEMS": 1,
    "FEED_STORAGES": {"stdout": RealStdoutStorage},
    "LOG_FORMATTER": DiscreetLogFormatter,
}
