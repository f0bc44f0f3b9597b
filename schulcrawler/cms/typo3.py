"""TYPO3. The general rules cover its archives and print views."""

import re

from schulcrawler.cms.definition import Platform

PLATFORM = Platform(
    name="TYPO3",
    generator=re.compile("TYPO3"),
    admin_files=re.compile(r"/typo3(?:conf|temp|_src)?/"),
    library_folders="typo3conf/ext|typo3/sysext|typo3temp|_assets",
    signature="cHash",
)
