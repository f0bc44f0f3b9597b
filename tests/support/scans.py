"""One scan for each released kind, as its pipeline runs it."""

from schulcrawler.finders.scan import ScanOptions, scan


def scan_emails(content):
    return scan(content, "email", ScanOptions())


def scan_phones(content, region):
    return scan(content, "phone", ScanOptions(region=region))


def scan_urls(content, is_own):
    return scan(content, "url", ScanOptions(is_own=is_own))


def scan_domains(content, is_own):
    return scan(content, "domain", ScanOptions(is_own=is_own))
