"""`scrapy crawl site -a start=URL`"""

from schulcrawler import spider


class SiteSpider(spider.SiteSpider):
    """Scrapy lists only the spiders that a module defines, so importing this one would not do."""
