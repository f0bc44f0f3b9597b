"""The names that reports use for what was found, where, and in which disguise."""

from typing import Literal

Kind = str  # the name of a kind of finding: a key of finders.kinds.KINDS
Severity = Literal["high", "medium", "low", "info"]
Confidence = Literal["high", "low"]
PhoneType = Literal["mobile", "fixed", "fax", "other"]
# Whose contact it is: somebody's at home or at work, somebody's at either, an office's, or nothing tells.
Holder = Literal["private", "work", "person", "office", "unknown"]
# What a list of people may give away about them.
Detail = Literal["home_address", "birth_date", "birth_year", "health", "religion", "grades", "absence", "bank_account"]
Source = Literal["html", "rendered", "document", "asset"]
Place = Literal["text", "link", "attribute", "hidden", "comment", "script", "style", "header", "metadata"]
Disguise = Literal[
    "bracketed",  # t.probe [at] example.org
    "spelled",  # another stand-in for "@": a tilde, an image, a look-alike character
    "invisible",  # soft hyphens or zero-width characters inside
    "entities",
    "percent",
    "split",  # over inline tags or comments
    "decoy",  # a hidden element inside
    "reversed",
    "cloudflare",
    "typo3",
    "joomla",
    "spamspan",
    "rot13",
    "escapes",  # \u0040, \x40
    "concatenated",
    "char_codes",
    "base64",
    "cipher",  # with the key beside it
]
LinkRole = Literal[
    "page",  # <a>, <area>, meta refresh, <link rel=next>, a link in a document
    "frame",  # <iframe>, <frame>, <embed>, <object>
    "asset",  # a script, style sheet, manifest or SVG that the page loads
    "data",  # a feed or JSON file that the page names
    "image",
    "media",  # video, audio and fonts: loaded by the page, never fetched by us
    "mention",  # a form's action, a preconnect: neither loaded nor followed
]
