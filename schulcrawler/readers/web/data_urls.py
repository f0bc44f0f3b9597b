"""Reads the text in a data URL. Page optimisers move whole inline scripts into one, and card buttons a vCard."""

import base64
import re
from urllib.parse import unquote_to_bytes

from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.scripts import read_script
from schulcrawler.readers.web.source_text import read_source_text
from schulcrawler.system.charset import declared_charset, decode

_TEXT_URL = re.compile(r"data:((?:text/|application/(?:x-)?(?:javascript|json))[^,]{0,100}),", re.IGNORECASE)


def read_data_url(found: Collector, url: str, origin: Origin) -> None:
    """Collect the text in a data URL, by its media type."""
    prefix = _TEXT_URL.match(url)
    if prefix is None:
        return
    media_type, body = prefix[1].lower(), unquote_to_bytes(url[prefix.end() :])
    if media_type.endswith(";base64"):
        try:
            body = base64.b64decode(body + b"==")
        except ValueError:
            return
        origin = origin.disguised("base64", url)
    text = decode(body, declared_charset(media_type))
    if "javascript" in media_type or "json" in media_type:
        read_script(found, text, origin._replace(place="script"))
    else:
        read_source_text(found, text, origin)
