"""Scrapy's commands `crawl` and `parse`, adapted to the `site` spider."""
