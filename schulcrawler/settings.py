"""Scrapy's settings: those of the project, and below them the components of an audit."""

import os
from typing import Any

from scrapy.settings import BaseSettings, get_settings_priority

from schulcrawler.system.version import VERSION

# Scrapy's cookie handling would otherwise download the suffix list, for a user's own spiders too.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

BOT_NAME = "schulcrawler"
SPIDER_MODULES = ["schulcrawler.spider"]
COMMANDS_MODULE = "schulcrawler.commands"

USER_AGENT = f"schulcrawler/{VERSION} (audit of exposed contact data for the site's owner)"
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_MAX_DELAY = 30
DOWNLOAD_DELAY = 1  # The option `delay` has the same default. Any other value here is a floor under that option.

# An audit always behaves like this. These make a user's own spiders do the same.
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = BOT_NAME
DOWNLOAD_DELAY_JITTER = 0
DOWNLOAD_VERIFY_CERTIFICATES = True

# Both listen on a port and run the Python that they are sent.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

ITEM_PIPELINES = {
    "schulcrawler.pipelines.WorkersPipeline": 90,
    "schulcrawler.pipelines.EmailPipeline": 100,
    "schulcrawler.pipelines.UrlPipeline": 200,
    "schulcrawler.pipelines.DomainPipeline": 300,
    "schulcrawler.pipelines.PhonePipeline": 400,
    "schulcrawler.pipelines.FurtherKindsPipeline": 450,
    "schulcrawler.pipelines.StorePipeline": 500,
}
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "WARNING"
LOG_VERSIONS: list[str] = []

# These come after all other downloader middlewares, so they see each request as it goes out. None can be switched off.
_LAST_MIDDLEWARES = (
    "schulcrawler.middlewares.scope.ScopeMiddleware",
    "schulcrawler.middlewares.scope.RobotsTxtMiddleware",
    "schulcrawler.middlewares.credentials.LoginMiddleware",
    "schulcrawler.middlewares.throttle.ThrottleMiddleware",
    "scrapy.downloadermiddlewares.stats.DownloaderStats",
)
_HANDLER = "schulcrawler.handlers.http.SiteHandler"
# For the `site` spider alone. A user's settings add to the `_BASE` lists, and win over the rest.
_AUDIT: dict[str, Any] = {
    "SCHEDULER": "schulcrawler.scheduler.StoreScheduler",
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "schulcrawler.middlewares.bot_protection.BanMiddleware": 100,
        "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": 300,
        "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
        "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
        "schulcrawler.middlewares.throttle.RetryMiddleware": 550,
        "schulcrawler.middlewares.redirect.RedirectMiddleware": 600,
        "schulcrawler.middlewares.bot_protection.ChallengeMiddleware": 650,
        "schulcrawler.middlewares.credentials.CookiesMiddleware": 700,
        "schulcrawler.middlewares.revalidation.RevalidationMiddleware": 800,
        "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 900,
    },
    "DOWNLOAD_HANDLERS_BASE": {"http": _HANDLER, "https": _HANDLER},
    "SPIDER_MIDDLEWARES_BASE": {
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": 50,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": 900,
    },
    "ITEM_PIPELINES_BASE": ITEM_PIPELINES,
    "EXTENSIONS_BASE": {
        "scrapy.extensions.corestats.CoreStats": -300,
        "schulcrawler.extensions.lifecycle.AuditLifecycle": -200,
        "schulcrawler.extensions.faults.ComponentFaults": -100,
        "schulcrawler.extensions.lifecycle.AuditStats": -100,
        "scrapy.extensions.closespider.CloseSpider": 0,
        "scrapy.extensions.feedexport.FeedExporter": 0,
    },
    "LOG_FORMATTER": "schulcrawler.extensions.faults.DiscreetLogFormatter",
    # Scrapy's default asks for English, to which a site in several languages would switch.
    "DEFAULT_REQUEST_HEADERS": {},
    "HTTPCACHE_IGNORE_HTTP_CODES": [401, 408, 429, 500, 502, 503, 504],
    "CONCURRENT_ITEMS": 1,
    # The crawl goes on until this many bytes of files wait for the document and OCR workers.
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 100_000_000,
}


def apply_audit_settings(settings: BaseSettings) -> None:
    """Add the components and settings that only the `site` spider uses."""
    settings.setdict(_AUDIT, priority="addon")
    orders = settings.getdict("DOWNLOADER_MIDDLEWARES").values()
    first = max([1000, *filter(None, orders)]) + 1
    _add(settings, "DOWNLOADER_MIDDLEWARES", {path: first + step for step, path in enumerate(_LAST_MIDDLEWARES)})
    _add(settings, "DOWNLOAD_SLOTS", {"audit": {"concurrency": 128, "delay": 0}})  # The throttle alone sets the pace.
    _add(settings, "FEED_STORAGES", {"stdout": "schulcrawler.extensions.feeds.RealStdoutStorage"})
    files = dict.fromkeys(("", "file"), "schulcrawler.extensions.feeds.CheckedFileStorage")
    _add(settings, "FEED_STORAGES", files | settings.getdict("FEED_STORAGES"))
    exporters = {"csv": "schulcrawler.extensions.feeds.PageCsvExporter"}
    _add(settings, "FEED_EXPORTERS", exporters | settings.getdict("FEED_EXPORTERS"))


def _add(settings: BaseSettings, name: str, entries: dict[str, Any]) -> None:
    """Above all other priorities, since Scrapy applies the command line's settings once more."""
    settings.set(name, settings.getdict(name) | entries, priority=get_settings_priority("cmdline") + 1)


def own_download_delay(settings: BaseSettings) -> float:
    """DOWNLOAD_DELAY if the user has set it, else 0."""
    delay, priority = settings.getfloat("DOWNLOAD_DELAY"), settings.getpriority("DOWNLOAD_DELAY") or 0
    return 0 if delay == DOWNLOAD_DELAY and priority <= get_settings_priority("project") else delay
