"""Scrapy extensions: the life cycle of an audit, its faults, its feeds, its stats and its log."""
