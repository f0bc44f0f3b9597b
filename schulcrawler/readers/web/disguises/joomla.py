"""Joomla's email cloaking: an element with base64 parts, or before version 4 a script that adds up `addy<id>`."""

import html
import re

from selectolax.lexbor import LexborNode

from schulcrawler.readers.web.disguises import base64_text
from schulcrawler.readers.web.disguises.decoder import ElementDecoder
from schulcrawler.readers.web.shapes import ADDRESS

DISGUISE = "joomla"
EXAMPLES = {
    '<joomla-hidden-mail is-link="1" is-email="1" first="aW5mbw==" last="ZXhhbXBsZS5vcmc=" text="TWFpbA==" base="">'
    "Diese E-Mail-Adresse ist vor Spambots geschützt!</joomla-hidden-mail>": "info@example.org",
    """<span id="cloak71">Diese E-Mail-Adresse ist vor Spambots geschützt!</span><script>
    document.getElementById('cloak71').innerHTML = '';
    var prefix = '&#109;a' + 'i&#108;' + '&#116;o';
    var path = 'hr' + 'ef' + '=';
    var addy71 = '&#105;nf&#111;' + '&#64;';
    addy71 = addy71 + 'm&#97;&#105;l' + '&#46;' + '&#101;x&#97;mpl&#101;' + '&#46;' + '&#111;rg';
    var addy_text71 = 'Sekretariat';
    document.getElementById('cloak71').innerHTML += '<a ' + path + '\\'' + prefix + ':' + addy71 + '\\'>'
        + addy_text71 + '<\\/a>';
    </script>""": "info@mail.example.org",
}

# The old script is ordinary concatenation. Only the names of its variables say whose it is.
VARIABLE = re.compile(r"addy(?:_text)?[0-9a-f]+")
_TAG = re.compile(r"<[^<>]*>")


def _decode(node: LexborNode) -> str | None:
    first, last, label = (
        base64_text.decode_text(node.attributes.get(name) or "") for name in ("first", "last", "text")
    )
    addresses = [f"{first}@{last}"] if first and last else []
    words = html.unescape(_TAG.sub(" ", label or "")).strip()  # which may hold a phone number
    return " ".join(dict.fromkeys(filter(None, (*addresses, words, *ADDRESS.findall(label or "")))))


ELEMENT = ElementDecoder("joomla", "joomla-hidden-mail", "joomla-hidden-mail", _decode)
