"""Makes the signature of a page's text, and compares two signatures."""

import re
import struct
import tomllib
from math import inf
from pathlib import Path
from zlib import crc32

from msgspec.structs import replace

from schulcrawler.model import Content, Notice, TextSignature

_SAMPLED_WORDS = 32
_SAMPLED_CHARACTERS = 3000
_LONGEST_NOTICE = 1500
_MOST_LINKS_OF_A_BARE_PAGE = 3
# Letters beyond ASCII become some ASCII letter, so that `bytes.isalpha` tells words from addresses and ids.
_FOLDED = bytes(97 + byte % 26 if byte > 127 else byte for byte in range(256)).lower()
_PUNCTUATION = b".,:;!?()\"'-"

_PHP_ERROR = re.compile(r"(?:fatal|parse) error: .{1,1200}? on line \d+", re.DOTALL)
_DATABASE_ERROR = re.compile(
    r"\b(?:table|relation|column|database) ['\"`][\w.-]+['\"`]|\bmysqli?_\w+\(|your sql syntax"
)
_LETTERS_OF_AN_APOLOGY = 8  # as in "Leider nicht gefunden"
_PHRASES = {
    notice: [phrase for phrases in languages.values() for phrase in phrases]
    for notice, languages in tomllib.loads(Path(__file__).with_name("notices.toml").read_text("utf-8")).items()
}
_MISSING = re.compile("|".join(map(re.escape, _PHRASES["missing"])))


def signature_of(content: Content, body: bytes, rendered: Content | None) -> TextSignature:
    """Return the signature of a file's visible text."""
    text = (rendered or content).visible_text
    head = text[:_SAMPLED_CHARACTERS].encode(errors="replace")
    words = filter(bytes.isalpha, set(head.translate(_FOLDED, _PUNCTUATION).split()))
    sample = sorted(map(crc32, words))[:_SAMPLED_WORDS]
    is_html = content.source == "html"
    return TextSignature(
        source=content.source,
        checksum=crc32(text.encode(errors="replace")),
        words=struct.pack(f"<{len(sample)}I", *sample),
        is_bare=len(text) <= _SAMPLED_CHARACTERS,
        is_opened=is_html and b"<html" in body[:2000].lower(),
        is_closed=is_html and b"</html" in body[-2000:].lower(),
        notice=_notice_in(text) if content.source != "document" else None,
    )


def with_link_count(signature: TextSignature, count: int) -> TextSignature:
    """Return the signature of a page that has so many links to the site's pages."""
    return signature if count <= _MOST_LINKS_OF_A_BARE_PAGE else replace(signature, is_bare=False)


def _notice_in(text: str) -> Notice | None:
    # PHP stops at such an error, however much of the page it has sent.
    if " on line " in (tail := text[-_LONGEST_NOTICE:]) and _PHP_ERROR.search(tail.lower()):
        return "crash"
    head = text[:_SAMPLED_CHARACTERS].lower()
    is_short = len(text) <= _LONGEST_NOTICE
    if is_short and (_has_phrase(head, "crash") or _DATABASE_ERROR.search(head)):
        return "crash"
    if is_short and _has_phrase(head, "placeholder"):
        return "placeholder"
    if _has_phrase(head, "missing") and any(map(_says_page_is_missing, head.splitlines())):
        return "missing"
    if is_short and (_has_phrase(head, "login") or (_has_phrase(head, "user") and _has_phrase(head, "password"))):
        return "login"
    if len(text) > _SAMPLED_CHARACTERS or not _has_phrase(head, "agree"):
        return None
    # Any page may have a banner. A wall speaks of little else.
    on_topic = (line for line in head.splitlines() if _has_phrase(line, "agree") or _has_phrase(line, "cookies"))
    return "consent" if 2 * sum(map(len, on_topic)) > len(head) else None


def _has_phrase(text: str, name: str) -> bool:
    return any(map(text.__contains__, _PHRASES[name]))


def _says_page_is_missing(line: str) -> bool:
    """A program's error may miss a table, a class or a template."""
    rest = _MISSING.sub("", line)
    return rest != line and (_has_phrase(line, "page") or sum(map(str.isalpha, rest)) <= _LETTERS_OF_AN_APOLOGY)


def words_of(signature: TextSignature) -> set[int]:
    """Return the hashes of the sampled words."""
    return {word for (word,) in struct.iter_unpack("<I", signature.words)}


def has_all_words(signature: TextSignature) -> bool:
    """Whether the text is so short that the sample is all of it."""
    return len(words_of(signature)) < _SAMPLED_WORDS


def share_kept(before: TextSignature, after: TextSignature) -> float:
    """Estimate which share of the words of one text the other has too."""
    others = words_of(after)
    highest = max(others) if len(others) == _SAMPLED_WORDS else inf
    comparable = {word for word in words_of(before) if word <= highest}
    return len(comparable & others) / len(comparable) if comparable else 1


def are_alike(one: TextSignature, other: TextSignature) -> bool:
    """Whether two bare pages say the same, apart from an id, a path or a title."""
    if not (one.is_bare and other.is_bare and one.words):
        return False
    if min(len(words_of(one)), len(words_of(other))) < 12:  # Here a single word may be all that a page has to say.
        return one.words == other.words
    return min(share_kept(one, other), share_kept(other, one)) >= 0.8
