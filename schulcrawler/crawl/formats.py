"""What a URL's name and an answer's type let us expect, before its bytes are there."""

from typing import Literal

Expectation = Literal["document", "archive", "image", "media", "asset", "data"]

_SUFFIXES: dict[Expectation, str] = {
    "document": "pdf doc docx docm dotx xls xlsx xlsm ppt pptx ppsx odt ods odp odg rtf csv tsv vcf ics",
    "archive": "zip rar 7z tar tgz bz2 xz iso dmg exe msi apk deb rpm",
    "image": "jpg jpeg jfif png gif webp avif heic tif tiff bmp ico",
    "media": "mp4 m4v mov avi mkv webm wmv flv mpg mpeg ogv mp3 m4a wav ogg oga opus flac wma woff woff2 ttf otf eot",
    "asset": "js mjs css svg webmanifest",
    "data": "json rss atom",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_DOCUMENT_TYPES = ("pdf", "msword", "rtf", "vnd.ms-", "vnd.openxmlformats", "vnd.oasis", "csv")


def by_name(path: str) -> Expectation | None:
    return _BY_SUFFIX.get(path.rpartition(".")[2].lower())


def by_type(content_type: str) -> Expectation | None:
    family, _, subtype = content_type.lower().partition("/")
    if family in ("video", "audio", "font"):
        return "media"
    if family == "image" and not subtype.startswith("svg"):
        return "image"
    return "document" if subtype.startswith(_DOCUMENT_TYPES) else None
