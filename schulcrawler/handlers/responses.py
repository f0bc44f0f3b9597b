"""Making a Scrapy response, and reading its headers as text."""

from collections.abc import Iterable, Iterator

from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes


def typed_response(url: str, status: int, raw_headers: Iterable[tuple[bytes, bytes]], body: bytes) -> Response:
    """Return a response of the class that Scrapy would choose, so that `css`, `xpath` and `json` work on it."""
    headers = Headers(raw_headers)
    is_html = (headers.get(b"Content-Type") or b"").startswith(b"text/html")
    kind = HtmlResponse if is_html else responsetypes.from_args(headers=headers, url=url, body=body)
    return kind(url, status, headers, body)


def header(response: Response, name: str) -> str:
    """Return a header as text, or nothing."""
    return _text(response.headers.get(name) or b"")


def all_headers(response: Response) -> Iterator[tuple[str, str]]:
    """Return the name and value of each header, as text."""
    for name, values in response.headers.items():
        for value in values:
            yield _text(name), _text(value)


def _text(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")
