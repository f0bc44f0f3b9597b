"""The content management systems that the crawl knows, one module each."""

import re

from schulcrawler.cms import contao, dokuwiki, joomla, mediawiki, typo3, wordpress
from schulcrawler.cms.definition import Platform
from schulcrawler.config.scope import parse_canonical
from schulcrawler.model.urls import PageUrl

PLATFORMS: dict[str, Platform] = {
    module.PLATFORM.name: module.PLATFORM for module in (wordpress, dokuwiki, mediawiki, typo3, joomla, contao)
}

_HEAD_BYTES = 60_000
_GENERATOR = re.compile(rb"""<meta\s(?=[^<>]{0,300}name=["']?generator)[^<>]{0,300}?content=["']?([^"'<>]{1,200})""")


def generator_of(markup: bytes) -> str:
    """The platform that a page names as its generator, or nothing."""
    if markup.find(b"generator", 0, _HEAD_BYTES) < 0:
        return ""
    named = b"\n".join(_GENERATOR.findall(markup, 0, _HEAD_BYTES)).decode("latin-1")
    return next((name for name, platform in PLATFORMS.items() if platform.generator.search(named)), "")


def is_api_entry(address: PageUrl) -> bool:
    return any(platform.api and platform.api.is_entry(address) for platform in PLATFORMS.values())


def is_admin_file(url: str) -> bool:
    address = parse_canonical(url)
    return address is not None and any(platform.admin_files.search(address.path) for platform in PLATFORMS.values())
