"""Four pipelines find the contacts of a page, and a fifth stores it."""

from typing import ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from schulcrawler.crawl.leads import lead_in_text
from schulcrawler.finders.scan import scan_domains, scan_emails, scan_phones, scan_urls
from schulcrawler.items import PageItem
from schulcrawler.model import Content, Hit, Kind
from schulcrawler.spider import SiteSpider


class AuditPipeline:
    def __init__(self, spider: SiteSpider) -> None:
        self.spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not isinstance(crawler.spider, SiteSpider):
            raise NotConfigured
        return cls(crawler.spider)


class FinderPipeline(AuditPipeline):
    kind: ClassVar[Kind]

    def scan(self, content: Content, item: PageItem) -> list[Hit]:
        raise NotImplementedError

    def process_item(self, item: PageItem) -> PageItem:
        found: list[Hit] = []
        try:
            for content in item.visit.contents:
                hits = self.scan(content, item)
                if content.source == "rendered":
                    in_source = {hit.value for hit in found if hit.doubt is None}
                    in_doubt = {(hit.value, hit.doubt) for hit in found}
                    hits = [h for h in hits if h.value not in in_source and (h.value, h.doubt) not in in_doubt]
                found += hits
        except Exception as error:
            # Raising would cost the page the other finders and the store.
            item.visit.blame(error)
        item.set_hits(self.kind, found)
        return item


class EmailPipeline(FinderPipeline):
    kind = "email"

    def scan(self, content: Content, item: PageItem) -> list[Hit]:
        return scan_emails(content)


class UrlPipeline(FinderPipeline):
    kind = "url"

    def scan(self, content: Content, item: PageItem) -> list[Hit]:
        is_own = self.spider.site.is_own
        hits = []
        for hit in scan_urls(content, is_own):
            if hit.has_password or not is_own(hit.value):
                hits.append(hit)
            elif lead := lead_in_text(hit):
                item.visit.reading.leads.append(lead)
        return hits


class DomainPipeline(FinderPipeline):
    kind = "domain"

    def scan(self, content: Content, item: PageItem) -> list[Hit]:
        return scan_domains(content, self.spider.site.is_own)


class PhonePipeline(FinderPipeline):
    kind = "phone"

    def scan(self, content: Content, item: PageItem) -> list[Hit]:
        return scan_phones(content, item.visit.reading.region)


class StorePipeline(AuditPipeline):
    def process_item(self, item: PageItem) -> PageItem:
        assert self.spider.walk, "there is no item before the walk"
        visit, pages = item.visit, self.spider.walk.pages
        job, address = visit.job, visit.address
        if visit.is_unchanged:
            visit.hits = pages.confirm(address.key, address.url)
        else:
            visit.hits = item.hits()
            pages.save(
                address.key, address.url, job.budget, job.depth, visit.reading, visit.hits, is_whole=visit.is_whole
            )
        visit.is_stored = True
        if self.spider.has_feeds:
            item.prepare_export(mask=self.spider.plan.options.mask)
        return item
