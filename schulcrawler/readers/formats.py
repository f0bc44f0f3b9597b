"""The table of formats: how each is recognised, which function reads it, and with which options."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from schulcrawler.model import Source
from schulcrawler.readers.sniffing import HEAD_BYTES, is_text, is_usual_page, web_format

Category = Literal["document", "archive", "image", "media", "asset", "data"]


class File(NamedTuple):
    """The bytes of a file, and what it claims to be. Either claim may be empty or wrong."""

    body: bytes
    url: str = ""  # or the name of a file inside another
    content_type: str = ""


@dataclass(frozen=True)
class Format:
    """One row of the table.

    The reader of a web format runs in the caller's process, as `reader(text, url) -> Content`.
    Any other runs in the document worker, as `reader(file, builder)`.
    """

    name: str
    category: Category | None  # decides whether the crawl fetches it, and under which limits; None is a page
    reader: str | None  # "module:function" below `readers`, so that a parser is loaded only where it runs
    suffixes: str = ""
    media_type: str = ""  # a pattern for the start of a Content-Type
    signature: bytes = b""  # a verbose pattern for the first bytes
    needs_signature: bool = False  # a file with this suffix and no signature is damaged
    is_web: bool = False

    @property
    def source(self) -> Source:
        """What reports call a file that the document worker has read."""
        return "asset" if self.category == "image" else "document"

    def load_reader(self) -> Callable[..., Any]:
        reader: Callable[..., Any] = resolve_name(f"schulcrawler.readers.{self.reader}")
        return reader


_BOM = rb"(?:\xef\xbb\xbf)?"
# In UTF-16, a zero byte stands beside each letter.
_CARD_STARTS = "|".join(r"\x00*".join(line) for line in ("BEGIN:VCARD", "BEGIN:VCALENDAR")).encode()
# Headers that only a mail program writes. A text that merely begins with "From:" is no mail.
_MAIL = _BOM + (
    rb"(?i: \s*+ (?:From\ [^\n]*+\n)? (?:[\w-]++:[^\n]*+\n (?:[\ \t][^\n]*+\n)*+)*?"
    rb"(?:MIME-Version:\ *1 | Content-Transfer-Encoding: | Content-Type:\s*multipart/ | Return-Path: | Delivered-To:"
    rb"| Received:\s*(?:from|by)\ | DKIM-Signature: ))"
)
_HEADER = re.compile(_BOM + rb"\s*(?:From |[\w-]+:)")

# The first row that matches wins.
FORMATS = (
    Format("html", None, "web.page:read_html", "html htm xhtml shtml", r".*html", is_web=True),
    Format(
        "script",
        "asset",
        "web.assets:read_script_file",
        "js mjs map webmanifest",
        r".*(?:java|ecma)script$",
        is_web=True,
    ),
    Format("json", "data", "web.assets:read_script_file", "json jsonld geojson", r".*json$", is_web=True),
    Format("css", "asset", "web.assets:read_css_file", "css", r"text/css$", is_web=True),
    Format("svg", "asset", "web.assets:read_xml_file", "svg", r"image/svg", is_web=True),
    Format("xml", "data", "web.assets:read_xml_file", "rss atom", is_web=True),
    # This signature is that of any ZIP archive, so the reader takes those too.
    Format(
        "office",
        "document",
        "documents.office.zipped:read_zipped_file",
        "docx docm dotx xlsx xlsm pptx ppsx odt ods odp odg",
        r".*/vnd\.(?:openxmlformats|oasis)",
        rb"PK(?:\x03\x04|\x05\x06|\x07\x08)",
        needs_signature=True,
    ),
    # Many programs export text or HTML under these suffixes, so the signature may be missing.
    Format(
        "legacy_office",
        "document",
        "documents.legacy.container:read_container",
        "doc xls ppt msg",
        r".*/(?:msword|vnd\.ms-)",
        rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    ),
    Format("rtf", "document", "documents.legacy.rtf:read_rtf", "rtf", r".*/rtf", _BOM + rb"\s*\{\\rtf"),
    Format(
        "image",
        "image",
        "documents.images:read_image",
        "jpg jpeg jfif png gif webp avif heic tif tiff bmp ico",
        r"image/",
        rb"\xff\xd8\xff | \x89PNG\r\n | GIF8[79]a | II[*+]\x00 | MM\x00[*+] | RIFF.{4}WEBP"
        rb"| BM.{4}\x00{4} | \x00\x00\x01\x00[\x01-\x20]\x00 | .{4}ftyp(?:avi[fs]|hei[cx]|mif1)",
    ),
    Format("tar", "archive", "documents.containers.archives:read_tar", "tar", signature=rb".{257}ustar[\x00\ ]"),
    # Viewers accept junk before the header, such as a script's warning. Binary bytes tell that from a mere mention.
    Format(
        "pdf",
        "document",
        "documents.pdf.reader:read_pdf",
        "pdf",
        r".*/pdf",
        _BOM + rb"\s*%PDF- | .{1,1024}?%PDF-\d\.\d\s+%[\x80-\xff]{4}",
        needs_signature=True,
    ),
    Format(
        "flat_odf",
        "document",
        "documents.office.odf:read_flat_odf",
        signature=_BOM + rb"\s*(?:<\?xml[^>]*>\s*)?<office:document\s",
    ),
    Format(
        "spreadsheet_ml",
        "document",
        "documents.office.spreadsheet_ml:read_spreadsheet_ml",
        signature=_BOM + rb"(?:\s++|<\?[^>]*+>|<!--.*?-->)*+<(?:\w+:)?Workbook\s[^>]*?office:spreadsheet",
    ),
    Format("mail", "document", "documents.containers.mail:read_mail", "eml mbox mht mhtml", r"message/rfc822", _MAIL),
    Format(
        "card",
        "document",
        "documents.cards:read_cards",
        "vcf ics",
        signature=rb"[\s\x00\xbb\xbf\xef\xfe\xff]*+ (?i:%b) \x00*\s" % _CARD_STARTS,
    ),
    Format("csv", "document", "documents.text:read_csv", "csv tsv", r".*/(?:csv|tab-separated-values)"),
    Format("text", None, "documents.text:read_text", "txt md log"),
    Format("zip", "archive", "documents.office.zipped:read_zipped_file", "zip", needs_signature=True),
    Format(
        "packed",
        "archive",
        "documents.containers.archives:read_packed_file",
        "gz tgz bz2 xz",
        signature=rb"\x1f\x8b | BZh\d1AY | \xfd7zXZ",
    ),
    Format(
        "other_archive",
        "archive",
        None,
        "rar 7z zst iso dmg exe msi apk deb rpm",
        signature=rb"\x28\xb5\x2f\xfd | 7z\xbc\xaf | Rar!\x1a",
    ),
    Format(
        "media",
        "media",
        None,
        "mp4 m4v mov avi mkv webm wmv flv mpg mpeg ogv mp3 m4a wav ogg oga opus flac wma woff woff2 ttf otf eot",
        r"video/|audio/|font/",
        rb"ID3[\x02-\x04] | .{4}ftyp",
    ),
    Format("binary", None, None),
)

_BY_NAME = {row.name: row for row in FORMATS}
_BY_SUFFIX = {suffix: row for row in FORMATS for suffix in row.suffixes.split()}
_MEDIA_TYPES = [(re.compile(row.media_type), row) for row in FORMATS if row.media_type]
_SIGNATURES = [(re.compile(row.signature, re.DOTALL | re.VERBOSE), row) for row in FORMATS if row.signature]


def format_of(file: File) -> Format:
    """Return a file's format. Its first bytes decide; name and content type count only where those leave it open."""
    if is_usual_page(file.body):
        return _BY_NAME["html"]
    if signed := _by_signature(file.body):
        return signed
    if not is_text(file.body):
        return _BY_NAME["binary"]
    by_suffix, by_type = (row.name if row else "" for row in (_by_suffix(file.url), _by_type(file.content_type)))
    if "mail" in (by_suffix, by_type) and _HEADER.match(file.body):
        return _BY_NAME["mail"]
    if name := web_format(file.body, by_suffix, by_type, file.content_type):
        return _BY_NAME[name]
    return _BY_NAME["csv" if "csv" in (by_suffix, by_type) else "text"]


def category_by_name(url: str) -> Category | None:
    """Return the category that a URL or a path suggests, before any request."""
    row = _by_suffix(url)
    return row.category if row else None


def category_by_type(content_type: str) -> Category | None:
    """Return the category that a Content-Type suggests. None for the web formats, which share a page's limits."""
    row = _by_type(content_type)
    return row.category if row and not row.is_web else None


def is_unsupported_archive(url: str) -> bool:
    """Whether a URL names an archive that no reader opens."""
    return _by_suffix(url) is _BY_NAME["other_archive"]


def suffixes_of(category: Category) -> list[str]:
    """Return the suffixes of a category's formats."""
    return [suffix for suffix, row in _BY_SUFFIX.items() if row.category == category]


def is_document(head: bytes) -> bool:
    """Whether the bytes begin with the signature of a format that the document worker reads."""
    row = _by_signature(head)
    return bool(row and row.reader)


def is_readable(head: bytes) -> bool:
    """Whether some reader takes a file that begins with these bytes."""
    return format_of(File(head)).reader is not None


def lacks_signature(file: File) -> bool:
    """Whether the name promises a format that always has a signature, such as PDF, and the bytes are no document."""
    row = _by_suffix(file.url)
    return bool(row and row.needs_signature) and not is_document(file.body)


def _by_signature(body: bytes) -> Format | None:
    return next((row for signature, row in _SIGNATURES if signature.match(body, 0, HEAD_BYTES)), None)


def _by_suffix(url: str) -> Format | None:
    path = url.partition("?")[0]
    _, dot, suffix = (path.partition("#")[0] if "://" in path else path).rpartition(".")
    return _BY_SUFFIX.get(suffix.lower()) if dot else None


def _by_type(content_type: str) -> Format | None:
    media_type = content_type.partition(";")[0].strip().lower()
    return next((row for pattern, row in _MEDIA_TYPES if pattern.match(media_type)), None)


_MEGABYTE = 1024 * 1024


class ReadOptions(Struct, frozen=True, kw_only=True):
    """The settings for reading one document, with all the files inside it."""

    seconds: float = 60
    memory_bytes: int = 1024 * _MEGABYTE
    unpacked_bytes: int = 200 * _MEGABYTE
    ocr: bool = False  # leave pictures in `Content.picture_files`, for the OCR worker


DEFAULT_OPTIONS = ReadOptions()
