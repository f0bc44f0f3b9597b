"""Tells whether a page holds an address that we did not decode. Each link and notice is judged by itself."""

import re
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.model import Content, Segment
from schulcrawler.readers.web.shapes import SPELLED_ADDRESS

ReadMarkup = Callable[[str], list[Segment]]

_NOTICE_CLUES = ("protected", "Spambots", "JavaScript", "Javascript")
_SPAM_NOTICE = re.compile(
    r"\[email\sprotected\]|vor Spambots geschützt|protected from spambots"
    r"|^(?=.*javascript)(?=.*(?:mail[- ]?ad{1,2}ress))(?=.*(?:aktivier|schalte|benötig|enable|requir|turn on))",
    re.IGNORECASE,
)
_LONGEST_NOTICE = 200
_MOST_SCRIPTS_BESIDE = 3
_WRAPPERS = frozenset(("a", "span", "b", "i", "em", "strong", "noscript", "joomla-hidden-mail"))

_IDLE_LINKS = 'a[href^="javascript:" i], a[href="#"], a[href=""], a[href="mailto:"], a[onclick]:not([href])'
_CALL = re.compile(r"""(?<![\w$])([\w$]++)\(\s*+(?:(["'])(.{6,}?)\2|\[?\d+(?:\s*,\s*\d+){8})""")
_DECODING_NAME = re.compile(r"mail|crypt|spam|obfusc|cloak|^data-cx$", re.IGNORECASE)
_MAIL_LABEL = re.compile(r"mail|envelope", re.IGNORECASE)
_OTHER_PURPOSE = re.compile(
    r"share|teilen|empfehl|recommend|friend|newsletter|subscri|modal|popup|(?<![a-z])form|valid|track|toggle",
    re.IGNORECASE,
)
_READABLE = re.compile(r"(?:https?:|[/#.?]).*|.*\.(?:php|html?)\b.*|[^\W\d]+(?:[ _-][^\W_]+)*[.!?]?|.{0,9}", re.DOTALL)


def suspect_links(tree: LexborHTMLParser, markup: str) -> list[str]:
    """Return the markup of the links that lead nowhere, speak of mail, and carry something for a script to decode."""
    if not ("javascript:" in markup or "onclick" in markup or '"#"' in markup or "data-" in markup):
        return []
    return [link.html or "" for link in tree.css(_IDLE_LINKS) if _is_suspect(link)]


def needs_click(links: list[str], read: ReadMarkup) -> bool:
    """Whether one of these links gave no address when it was read."""
    return not all(_holds_address(read(link)) for link in dict.fromkeys(links))


def withholds_address(
    markup: str, content: Content, parse: Callable[[str], LexborHTMLParser], read: ReadMarkup
) -> bool:
    """Whether the page says that an address needs JavaScript, in a place where we decoded none."""
    if "data-original-string" in markup and "apbct" in markup:  # CleanTalk asks its server for the address
        return True
    if not any(segment.place in ("text", "hidden") and has_notice(segment.text) for segment in content.segments):
        return False
    if not any(segment.disguise for segment in content.segments):
        return True
    return not all(_is_answered(notice, markup, read) for notice in _notices(parse(markup)))


def _is_suspect(link: LexborNode) -> bool:
    attributes = {name: value or "" for name, value in link.attributes.items()}
    calls = _CALL.findall(f"{attributes.get('href', '')} {attributes.get('onclick', '')}"[:2000])
    data = [(name, value) for name, value in attributes.items() if name.startswith("data-")]
    if not calls and not data:
        return False
    label = " ".join((attributes.get("class", ""), attributes.get("title", ""), (link.inner_html or "")[:300]))
    if _OTHER_PURPOSE.search(" ".join((label, *(name for name, *_ in calls), *(name for name, _ in data)))):
        return False
    tokens = [name for name, quote, text in calls if not (quote and _READABLE.fullmatch(text))]
    if tokens and _MAIL_LABEL.search(label):
        return True
    tokens += [name for name, value in data if not _READABLE.fullmatch(value)]
    return any(map(_DECODING_NAME.search, tokens))


def has_notice(text: str) -> bool:
    """Whether a text says that it stands in for an address."""
    lines = text.splitlines() if any(clue in text for clue in _NOTICE_CLUES) else ()
    return any(len(line) <= _LONGEST_NOTICE and _SPAM_NOTICE.search(line) for line in lines)


def _notices(tree: LexborHTMLParser) -> Iterator[LexborNode]:
    """Each notice, with the inline elements around it."""
    for node in tree.root.traverse(include_text=True) if tree.root else ():
        if node.is_text_node and node.parent and node.parent.tag != "script" and has_notice(node.text().strip()):
            while node.parent and node.parent.tag in _WRAPPERS and len(node.parent.text()) <= 2 * _LONGEST_NOTICE:
                node = node.parent
            yield node


def _is_answered(notice: LexborNode, markup: str, read: ReadMarkup) -> bool:
    cloak = (notice.id or "") if notice.is_element_node else ""
    if cloak.startswith("cloak") and f"addy{cloak.removeprefix('cloak')}" in markup:  # Joomla's script may be far off.
        return True
    before, after = _scripts_beside(notice, "prev")[::-1], _scripts_beside(notice, "next")
    # A fallback follows its script, while a placeholder comes before the script that fills it.
    scripts = (after or before) if notice.tag == "span" else (before or after)
    return _holds_address(read("".join(node.html or "" for node in (notice, *scripts))))


def _scripts_beside(node: LexborNode, side: str) -> list[LexborNode]:
    scripts: list[LexborNode] = []
    while (node := getattr(node, side)) and len(scripts) < _MOST_SCRIPTS_BESIDE:
        if node.tag == "script":
            scripts.append(node)
        elif node.text().strip():
            break
    return scripts


def _holds_address(segments: list[Segment]) -> bool:
    return any(SPELLED_ADDRESS.search(segment.text) or segment.label == "tel" for segment in segments)
