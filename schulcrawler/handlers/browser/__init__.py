"""Rendering through scrapy-playwright. Nothing here is imported unless `render` asks for it."""

from schulcrawler.handlers.browser.rendering import Browser

__all__ = ["Browser"]
