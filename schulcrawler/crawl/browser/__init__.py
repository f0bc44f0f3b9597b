"""Rendering through scrapy-playwright. Nothing here is imported unless `render` asks for it."""

from schulcrawler.crawl.browser.rendering import Browser

__all__ = ["Browser"]
