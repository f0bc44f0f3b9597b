"""An answer's headers as text."""

from collections.abc import Iterator

from scrapy.http import Response


def header(response: Response, name: str) -> str:
    return _text(response.headers.get(name) or b"")


def all_headers(response: Response) -> Iterator[tuple[str, str]]:
    for name, values in response.headers.items():
        for value in values:
            yield _text(name), _text(value)


def _text(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")
