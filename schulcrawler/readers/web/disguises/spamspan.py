"""Drupal's SpamSpan: the local part in `.u` and the domain in `.d`, with anything between them."""

import re

from selectolax.lexbor import LexborNode

from schulcrawler.finders.spellings import DOT_WORD
from schulcrawler.readers.web.disguises.decoder import ElementDecoder

DISGUISE = "spamspan"
EXAMPLES = {
    '<span class="spamspan"><span class="u">t.probe</span> [at] <span class="d">example.org</span></span>': (
        "t.probe@example.org"
    ),
    '<span class="spamspan"><span class="u">t<span class="o"> [dot] </span>probe</span><img src="at.gif" alt="">'
    '<span class="d">example [dot] org</span><span class="t"> (Tilda Probe)</span></span>': "t.probe@example.org",
}

_DOT = re.compile(rf"[\[(]{DOT_WORD}[\])]", re.IGNORECASE)


def _decode(node: LexborNode) -> str | None:
    user, domain, label = (node.css_first(selector) for selector in (".u", ".d", ".t, .a"))
    if user is None or domain is None:
        return None
    address = _DOT.sub(".", "".join(f"{user.text()}@{domain.text()}".split()))
    return f"{address} {label.text().strip()}" if label and label.text().strip().startswith("(") else address


ELEMENT = ElementDecoder("spamspan", "spamspan", ".spamspan", _decode)
