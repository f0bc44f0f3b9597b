"""The spiders of this checkout. Put your own beside `site_spider.py`."""
