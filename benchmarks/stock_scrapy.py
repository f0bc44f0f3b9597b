"""The baselines, as somebody would write them with stock parts: stock_scrapy.py MODE URL FILE

`follow` only follows links, `extract` also finds contacts, and `download` fetches the URLs in FILE.
The other two write the pages that they read to FILE.
"""

import sys
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path
from typing import Any

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor

SETTINGS = {
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    "COOKIES_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "LOG_LEVEL": "ERROR",
}


def stock_finders() -> Callable[[str], set[str]]:
    from linkify_it import LinkifyIt
    from phonenumbers import PhoneNumberMatcher
    from tldextract import TLDExtract

    linkify, split = LinkifyIt(), TLDExtract(suffix_list_urls=(), cache_dir=None)

    def find(text: str) -> set[str]:
        urls = {match.url for match in linkify.match(text) or ()}
        return urls | {split(url).fqdn for url in urls} | {match.raw_string for match in PhoneNumberMatcher(text, "DE")}

    return find


class Stock(scrapy.Spider):
    name = "stock"

    def __init__(self, mode: str, url: str, file: str) -> None:
        super().__init__()
        self.mode, self.url, self.file = mode, url, Path(file)
        self.links = LinkExtractor()
        self.find = stock_finders() if mode == "extract" else None
        self.read: list[str] = []
        self.found: set[str] = set()

    async def start(self) -> AsyncIterator[scrapy.Request]:
        for url in self.file.read_text().split() if self.mode == "download" else [self.url]:
            yield scrapy.Request(url)

    def parse(self, response: Response, **kwargs: Any) -> Iterator[scrapy.Request]:
        if self.mode == "download" or not isinstance(response, HtmlResponse):
            return
        self.read.append(response.url)
        if self.find:
            self.found |= self.find(" ".join(response.xpath("//body//text()").getall()))
        for link in self.links.extract_links(response):
            if link.url.startswith(self.url):
                yield scrapy.Request(link.url.partition("#")[0])

    def closed(self, reason: str) -> None:
        if self.mode != "download":
            self.file.write_text("\n".join(self.read))


if __name__ == "__main__":
    process = AsyncCrawlerProcess(SETTINGS)
    process.crawl(Stock, *sys.argv[1:])
    process.start()
