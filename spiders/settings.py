"""The package's settings, with this folder as the place for spiders."""

from schulcrawler.settings import *  # noqa: F403

SPIDER_MODULES = ["spiders"]
NEWSPIDER_MODULE = "spiders"
