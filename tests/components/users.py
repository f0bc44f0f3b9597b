"""Spiders and components as a Scrapy user would write them."""

import json
import os
import signal
from pathlib import Path

from scrapy import FormRequest, Request, signals
from scrapy.exceptions import CloseSpider, DropItem, IgnoreRequest

from schulcrawler import spider
from schulcrawler.model import Segment
from schulcrawler.readers.workers.pool import workers


class Titles(spider.SiteSpider):
    name = "titles"

    async def parse(self, response):
        yield {"title": response.css("title::text").get()}
        async for item in super().parse(response):
            yield item


class Further(spider.SiteSpider):
    name = "further"

    async def start(self):
        async for request in super().start():
            yield request
        yield Request(self.plan.options.start + "extra", headers={"X-Grund": "Test"}, cookies={"ok": "1"})

    async def parse(self, response):
        async for item in super().parse(response):
            yield item
        for target in response.css("button::attr(data-page)").getall():
            yield response.follow(target, meta=response.meta)
        for target in response.css("button::attr(data-own)").getall():
            yield response.follow(target, self.parse_own, dont_filter="fremd" in target)
        for target in response.css("button::attr(data-post)").getall():
            yield FormRequest(response.urljoin(target), formdata={"q": "alle"})

    def parse_own(self, response):
        yield {"own": response.text}


class Failing(spider.SiteSpider):
    name = "failing"

    async def parse(self, response):
        if response.url.endswith("/zwei"):
            raise ValueError(response.text)
        if response.url.endswith("/genug"):
            raise CloseSpider("enough")
        async for item in super().parse(response):
            yield item


class Rewrite:
    def process_request(self, request):
        if request.url.endswith("/alt"):
            return request.replace(url=request.url.replace("/alt", "/intern/a"))
        if request.url.endswith("/frisch"):
            return Request(request.url.replace("/frisch", "/intern/b"))
        if request.url.endswith("/heimlich"):
            request._set_url(request.url.replace("/heimlich", "/intern/c"))
        if request.url.endswith("/hinaus"):
            return request.replace(url=os.environ["OTHER_SITE"], dont_filter=True)
        if request.url.endswith("/kurz"):
            return request.replace(url=request.url.replace("/kurz", "/lang"))
        return None


class Ignore:
    def process_request(self, request):
        if request.url.endswith("/zwei"):
            raise IgnoreRequest


class DropOutput:
    async def process_spider_output(self, response, result):
        async for output in result:
            if not response.url.endswith("/zwei"):
                yield output


class Drop:
    def process_item(self, item):
        if item["url"].endswith("/zwei"):
            raise DropItem("Nicht diese")
        return item


class Copy:
    def process_item(self, item):
        return item.copy()


class DeepCopy:
    def process_item(self, item):
        return item.deepcopy()


class Print:
    def process_item(self, item):
        print("Eine Seite")
        return item


class DumpStats:
    @classmethod
    def from_crawler(cls, crawler):
        extension = cls()
        extension.stats = crawler.stats
        crawler.signals.connect(extension.dump, signals.spider_closed)
        return extension

    def dump(self, reason):
        Path(os.environ["STATS_FILE"]).write_text(json.dumps({**self.stats.get_stats(), "reason": reason}, default=str))


class Amend:
    """Changes each tenth page after a worker has searched it, and notes what the workers did."""

    def process_item(self, item):
        if item["url"].endswith("0"):
            item["contents"][0].segments.append(Segment(f"nachtrag{item['url'].rpartition('/')[2]}@example.org"))
        with Path(os.environ["NOTES"]).open("a") as notes:
            print(len(workers().workers), bool(item["page"].found_ahead), file=notes)
        return item


class InterruptAtSheet:
    def process_item(self, item):
        if item["url"].endswith(".csv"):
            signal.raise_signal(signal.SIGINT)
        return item
