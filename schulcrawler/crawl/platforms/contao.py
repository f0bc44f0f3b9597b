"""Contao. The general rules cover its archives and print views."""

import re

from schulcrawler.crawl.platforms.definition import Platform

PLATFORM = Platform("Contao", re.compile("Contao"), re.compile(r"^/(?:_?contao|system|vendor)(?:/|$)"))
