"""The policy of a crawl, with no Scrapy in it: what comes next, at what pace, and what each response means."""
