"""Readers turn the bytes of a file into labelled segments and links. They know nothing of Scrapy."""
