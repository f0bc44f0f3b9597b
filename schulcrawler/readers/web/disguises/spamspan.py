"""Drupal's SpamSpan: the local part in `.u` and the domain in `.d`, with anything between them."""

import re
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from schulcrawler.finders.spellings import DOT_WORD
from schulcrawler.readers.web.disguises import base64_text
from schulcrawler.readers.web.disguises.decoder import ClickDecoder, ElementDecoder

DISGUISE = "spamspan"
EXAMPLES = {
    '<span class="spamspan"><span class="u">t.probe</span> [at] <span class="d">example.org</span></span>': (
        "t.probe@example.org"
    ),
    '<span class="spamspan"><span class="u">t<span class="o"> [dot] </span>probe</span><img src="at.gif" alt="">'
    '<span class="d">example [dot] org</span><span class="t"> (Tilda Probe)</span></span>': "t.probe@example.org",
    '<span class="spamspan"><span class="u">t<span class="o"> Tupf </span>probe</span> [at] '
    '<span class="d">example.org</span></span>': "t.probe@example.org",
    '<a href="/contact?goto=aW5mb0BleGFtcGxlLm9yZw%3D%3D">Mail</a>': "info@example.org",
}

_DOT = re.compile(rf"[\[(]{DOT_WORD}[\])]", re.IGNORECASE)


def _decode(node: LexborNode) -> str | None:
    user, domain, label = (node.css_first(selector) for selector in (".u", ".d", ".t, .a"))
    if user is None or domain is None:
        return None
    for dot in node.css(".o"):
        dot.replace_with(".")
    address = _DOT.sub(".", "".join(f"{user.text()}@{domain.text()}".split()))
    if headers := node.css_first(".h"):
        address += f" {unquote(headers.text()).strip()}"
    return f"{address} {label.text().strip()}" if label and label.text().strip().startswith("(") else address


ELEMENT = ElementDecoder("spamspan", "spamspan", ".spamspan", _decode)
FORM_LINK = ClickDecoder(
    "spamspan", "goto=", re.compile(r"[?&]goto=([\w+/=-]+)"), lambda link: base64_text.decode_text(link[1]) or ""
)
