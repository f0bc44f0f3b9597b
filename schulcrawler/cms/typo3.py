"""TYPO3. The general rules cover its archives and print views."""

import re

from schulcrawler.cms.definition import Platform

PLATFORM = Platform("TYPO3", re.compile("TYPO3"), re.compile(r"/typo3(?:conf|temp|_src)?/"))
