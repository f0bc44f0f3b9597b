"""Find the email addresses, phone numbers, URLs and domains in a text."""

from schulcrawler.finders.public import find_domains, find_emails, find_phones, find_urls
from schulcrawler.model import Match

__all__ = ["Match", "find_domains", "find_emails", "find_phones", "find_urls"]
