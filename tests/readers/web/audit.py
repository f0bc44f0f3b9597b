"""Takes a file through the reader and the scans, to the values that a report would hold."""

from schulcrawler.model import Content, Hit, Scope
from schulcrawler.readers.formats import File, format_of
from schulcrawler.readers.read import read as read_file
from tests.support.scans import scan_domains, scan_emails, scan_phones, scan_urls

SITE = "https://schule.example.org/"
PAGE = f"{SITE}leute/index.html"


def read_web(body: bytes, url: str, content_type: str) -> Content | None:
    file = File(body, url, content_type)
    return read_file(file) if format_of(file).is_web else None


def read(source: str | bytes, content_type: str = "text/html", url: str = PAGE) -> Content:
    content = read_web(source.encode() if isinstance(source, str) else source, url, content_type)
    assert content is not None
    return content


def hits(content: Content) -> list[Hit]:
    return scan_emails(content) + scan_phones(content, "DE") + scan_urls(content, SCOPE) + scan_domains(content, SCOPE)


SCOPE = Scope("schule.example.org")


def values(source: str | bytes, *kinds: str, content_type: str = "text/html") -> set[str]:
    """The values of these kinds, or of all. A doubtful one ends in a question mark."""
    return {
        hit.value + ("?" if hit.doubt else "")
        for hit in hits(read(source, content_type))
        if not kinds or hit.kind in kinds
    }


def contacts(source: str | bytes, content_type: str = "text/html") -> set[str]:
    return values(source, "email", "phone", content_type=content_type)


def links(source: str, content_type: str = "text/html") -> list[tuple[str, str]]:
    """Each link's role and URL, the site's own from their first slash on."""
    return [(link.role, link.url.replace(SITE, "/")) for link in read(source, content_type).links]
