"""One scan for each released kind, as its pipeline runs it."""

from schulcrawler.finders.scan import ScanOptions, scan


def scan_emails(content):
    return scan(content, "email", ScanOptions())


def scan_phones(content, region):
    return scan(content, "phone", ScanOptions(region=region))


def scan_urls(content, scope):
    return scan(content, "url", ScanOptions(scope=scope))


def scan_domains(content, scope):
    return scan(content, "domain", ScanOptions(scope=scope))
