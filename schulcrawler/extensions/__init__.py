"""Scrapy extensions: the life cycle of an audit, its faults, its stats and its log."""
