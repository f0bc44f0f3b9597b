"""What a page's markup tells of its pictures: which may show a contact or a list, and which are smaller sizes."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.model import PictureHint
from schulcrawler.readers.formats import category_by_name
from schulcrawler.readers.web.targets import SOURCE_SETS, SOURCES, candidates_in
from schulcrawler.readers.web.urls import Resolver

_CONTACT_WORDS = re.compile(
    r"""(?<![a-z])(?:e?mail(?:to)?|tel|phone|fax|handy|mobil|qr(?:code)?|vcard|scan)(?![a-z])
      | adresse | address | anschrift | kontakt | contact | impressum | telefon | telephone | rufnummer | durchwahl
      | visitenkarte | notfall | sprechzeit | sprechstunde | ansprechp | schreiben\ sie | erreich(?:en|bar)
      | (?:klassen|eltern|lehrer|ler|namens)liste | liste(?![a-z])
      | einteilung | (?:vertretungs|supplier|sitz)plan | notenspiegel""",
    re.VERBOSE,
)
_DECORATION = re.compile(r"icon|logo|symbol|button|banner|header|background|hintergrund|emoji|sprite|spacer|avatar")
_SHORTEST_LINE = 40  # pixels
_LONGEST_LABEL = 40  # characters
_SENTENCE_END = re.compile(r"[!?|]|(?<=\w{4})\.(?!\w)")
_NO_LABELS = frozenset(("img", "figure", "script", "style", "section", "table", "tr", "ul", "nav", "header"))
_INLINE_TAGS = frozenset(("a", "span", "b", "strong", "em", "i", "font", "picture", "noscript"))
_LEVELS = 3
_LINKS_TO_PICTURES = ", ".join(f'a[href$=".{suffix}" i]' for suffix in ("jpg", "jpeg", "png", "gif", "webp", "tif"))


def name_suggests_contact(url: str) -> bool:
    """Whether a picture's file name suggests that it shows a contact."""
    path, _, query = unquote(url).lower().partition("?")
    return _suggests_contact(path.rpartition("/")[2] + " " + query) and not _DECORATION.search(path.split("/", 3)[-1])


def _suggests_contact(words: str) -> bool:
    words = words.lower()
    return _CONTACT_WORDS.search(words) is not None and not _DECORATION.search(words)


class PagePictures:
    """The hints on a page's pictures, by URL."""

    def __init__(self, tree: LexborHTMLParser, resolver: Resolver) -> None:
        self.hints: dict[str, PictureHint] = {}
        self._resolver = resolver
        for image in tree.tags("img"):
            self._read_image(image)
        for link in tree.css(_LINKS_TO_PICTURES):
            names = (node.attributes.get(name) or "" for node in (link, *link.css("img")) for name in ("alt", "title"))
            if _suggests_contact(" ".join((link.text(), *names))):
                self._hint(link.attributes["href"] or "", "contact")

    def _read_image(self, image: LexborNode) -> None:
        sizes = sorted(_sizes_of(image), key=lambda size: -size[1])
        if not sizes:
            return
        largest = sizes[0][0]
        for target, _ in sizes[1:]:
            if target != largest:
                self._hint(target, "smaller_size")
        if _may_show_contact(image, largest):
            link = image.parent.attributes.get("href") if image.parent else None
            self._hint(link if link and category_by_name(link) == "image" else largest, "contact")

    def _hint(self, target: str, hint: PictureHint) -> None:
        if (url := self._resolver.resolve(target.strip())) and self.hints.get(url) != "contact":
            self.hints[url] = hint


def _sizes_of(image: LexborNode) -> Iterator[tuple[str, float]]:
    """Each file that the browser may choose, with its width or density."""
    attributes, parent = image.attributes, image.parent
    source = next(filter(None, map(attributes.get, SOURCES)), "")
    if source and not source.startswith("data:"):
        yield source, 1
    others = [node.attributes for node in parent.css("source")] if parent and parent.tag == "picture" else []
    for offer in (attributes, *others):
        listed = next(filter(None, map(offer.get, SOURCE_SETS)), "")
        for target, size in candidates_in(listed):
            if not target.startswith("data:"):
                yield target, float(size or 1)


def _may_show_contact(image: LexborNode, target: str) -> bool:
    attributes, parent = image.attributes, image.parent
    width = (attributes.get("width") or "").removesuffix("px")[:9]
    if width.isdecimal() and int(width) < _SHORTEST_LINE:
        return False
    if _DECORATION.search(f"{attributes.get('class') or ''} {target.rpartition('/')[2]}".lower()):
        return False
    names = [attributes.get(name) or "" for name in ("alt", "title", "aria-label", "class", "id")]
    if parent and parent.tag == "a" and (parent.attributes.get("href") or "").lower().startswith(("mailto:", "tel:")):
        return True
    return _suggests_contact(" ".join(names)) or _suggests_contact(_label_of(image))


def _label_of(image: LexborNode) -> str:
    """The words just before a picture, its caption, and the heading of its column."""
    node: LexborNode | None = image
    words = ""
    for _ in range(_LEVELS):
        while node and node.parent and node.parent.tag in _INLINE_TAGS and not _text_before(node):
            node = node.parent
        if node is None:
            break
        words = words or _text_before(node)
        node = node.parent
        if node and node.tag == "td":
            return f"{words or _text_before(node)} {_heading_of(node)}"
        if node and _is_figure(node) and (caption := node.css_first("figcaption, .wp-caption-text")):
            return caption.text()[: 2 * _LONGEST_LABEL]
    return words


def _is_figure(node: LexborNode) -> bool:
    return node.tag == "figure" or (node.tag == "div" and "wp-caption" in (node.attributes.get("class") or ""))


def _text_before(node: LexborNode) -> str:
    before = node.prev
    for _ in range(_LEVELS):
        if before is None or before.tag in _NO_LABELS:
            break
        if text := before.text().strip()[-_LONGEST_LABEL:]:
            return _SENTENCE_END.split(text)[-1]
        before = before.prev
    return ""


def _heading_of(cell: LexborNode) -> str:
    row = cell.parent
    table = row.parent.parent if row and row.parent else None
    first_row = next((row for part in table.iter() for row in part.iter() if row.tag == "tr"), None) if table else None
    if row is None or first_row is None:
        return ""
    headings = (
        heading for heading, own in zip(first_row.iter(), row.iter(), strict=False) if own.mem_id == cell.mem_id
    )
    return next((heading.text()[:_LONGEST_LABEL] for heading in headings), "")
