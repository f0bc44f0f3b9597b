"""Scrapy's settings for the project. Those of the audit alone are in the spider's `custom_settings`."""

import os

from schulcrawler.system.version import VERSION

# Scrapy's cookie handling would otherwise download the suffix list, for a user's own spiders too.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

BOT_NAME = "schulcrawler"
SPIDER_MODULES = ["schulcrawler.spider"]
COMMANDS_MODULE = "schulcrawler.commands"

USER_AGENT = f"schulcrawler/{VERSION} (audit of exposed contact data for the site's owner)"
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = BOT_NAME
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_MAX_DELAY = 30
DOWNLOAD_DELAY = 1
DOWNLOAD_DELAY_JITTER = 0
DOWNLOAD_VERIFY_CERTIFICATES = True

# Both listen on a port and run the Python that they are sent.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

ITEM_PIPELINES = {
    "schulcrawler.pipelines.EmailPipeline": 100,
    "schulcrawler.pipelines.UrlPipeline": 200,
    "schulcrawler.pipelines.DomainPipeline": 300,
    "schulcrawler.pipelines.PhonePipeline": 400,
    "schulcrawler.pipelines.StorePipeline": 500,
}
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "WARNING"
LOG_VERSIONS: list[str] = []
