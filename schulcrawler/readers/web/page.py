"""Reads HTML: one parse, one pass over the elements, one extraction of the text."""

import re
from functools import partial

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from schulcrawler.model import Content, Obstacle, Segment
from schulcrawler.readers.web import marks, outline
from schulcrawler.readers.web.attributes import INERT, read_attributes, read_link_text
from schulcrawler.readers.web.box_tables import mark_box_tables
from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.data_pictures import read_data_pictures
from schulcrawler.readers.web.disguises import entities
from schulcrawler.readers.web.disguises.decoy import HiddenElements
from schulcrawler.readers.web.disguises.registry import undo_elements, undo_links
from schulcrawler.readers.web.layout import FOOTER_MARKS, HIDDEN_MARKS, TAG_MARKS, mark_boxes, read_text
from schulcrawler.readers.web.nesting import affordable_length, flatten
from schulcrawler.readers.web.picture_hints import PagePictures
from schulcrawler.readers.web.placeholder_pages import is_challenge, is_empty_shell
from schulcrawler.readers.web.scripts import read_script
from schulcrawler.readers.web.source_text import read_comments, read_source_text
from schulcrawler.readers.web.spans import mark_spans
from schulcrawler.readers.web.styles import read_css
from schulcrawler.readers.web.stylesheet import Stylesheet
from schulcrawler.readers.web.tabs import repeat_tab_titles
from schulcrawler.readers.web.undecoded import needs_click, suspect_links, withholds_address
from schulcrawler.readers.web.urls import QueryCharset, Resolver, in_utf8
from schulcrawler.readers.web.written import place_written_addresses

_COMMENT = "-comment"  # also for "<?php … ?>", which has no tag name
_UNSHOWN_TAGS = frozenset((_COMMENT, "script", "style", "template", "iframe", "noframes", "noembed"))
_INLINE_TAGS = frozenset(("span", "code", "em", "strong", "b", "i", "img"))  # common tags that need no handling
_CONTACT_AS_TAG = re.compile(r"https?:$|www\.|[^@(\[]*[@(\[]")
_BRACKETED = re.compile(r"<([^\s<>]{1,2000})")
_MARKUP_SCRIPT_TYPE = re.compile(r"html|template|tmpl|handlebars|mustache", re.IGNORECASE)
_DEEPEST_INNER_MARKUP = 4
_FOOTERS = frozenset(("footer", "site-footer", "page-footer", "colophon", "fusszeile"))  # as an id or a class
_HAS_OWN_FOOTER = frozenset(("article", "aside", "blockquote", "li", "main", "section"))
_DEEPEST_FOOTER = 8
_DATA_DOCUMENT = re.compile(r"data:application/(?:pdf|msword|vnd\.(?:openxml|oasis|ms-[ep]))[^,\s]{0,100},[\w+/]{40}")
_ANY_TAG = re.compile(r"<(?=[a-zA-Z/!])|>")
_FRAMESET_START = re.compile("<frameset", re.IGNORECASE)
_FRAME_TAG = re.compile(r"</?frame(?:set)?\b[^<>]*>", re.IGNORECASE)
_TABLE_TAG = re.compile(r"<t(?:able|[dhr])\b", re.IGNORECASE)
_BLOCK_END = re.compile(r"</(?=(?:div|li|t[dhr]|h\d|d[dt]|[uo]l|section|address)>)", re.IGNORECASE)


def read_html(markup: str, url: str, query_charset: QueryCharset = in_utf8) -> Content:
    """Read a page from its source, or from the DOM that a browser made of it."""
    flat = flatten(markup)
    length = affordable_length(flat)
    tree = _parse_flat(flat[:length])
    found = Collector(_resolver(tree, url, query_charset))
    pictures = PagePictures(tree, found.resolver)
    visible = _read_tree(found, tree, markup, is_page=True)
    if tree.body is None and (frameset := _FRAMESET_START.search(markup)):
        # Once frames have begun, the parser drops all text.
        found.add_markup(_FRAME_TAG.sub(" ", markup[frameset.start() :]), Origin("hidden"))
    picture_files = read_data_pictures(found, markup)
    read_inner_markup(found)
    content = Content("html", found.segments(), found.links(), _language(tree), outline=found.outline)
    content.picture_hints, content.picture_files = pictures.hints, picture_files
    if _DATA_DOCUMENT.search(markup):  # Only a worker may open a document, and a page's reader has none.
        content.obstacle, content.unread_parts = Obstacle.UNSUPPORTED, {"embedded object": Obstacle.UNSUPPORTED}
    if length < len(flat):
        content.obstacle = Obstacle.TOO_COSTLY
    elif is_challenge(markup, visible):
        content.is_challenge = True
    elif is_empty_shell(tree, markup, visible, content):
        content.needs_browser = "empty_shell"
    elif needs_click(found.suspect_links, partial(_read_alone, found)):
        content.needs_browser = "click"
    elif found.has_unsolved_disguise or withholds_address(markup, content, _parse, partial(_read_alone, found)):
        content.needs_browser = "disguise"
    return content


def _read_alone(page: Collector, markup: str) -> list[Segment]:
    """What a piece of the page gives by itself."""
    found = Collector(page.resolver, page.keyring)
    found.add_markup(markup, Origin("text"))
    read_inner_markup(found)
    return found.segments()


def _read_script_alone(page: Collector, script: LexborNode) -> Collector:
    found = Collector(page.resolver, page.keyring)
    _read_unshown(found, script)
    read_inner_markup(found)
    page.has_unsolved_disguise |= found.has_unsolved_disguise
    return found


def read_inner_markup(found: Collector, depth: int = 0) -> None:
    """Read the markup that turned up in comments, templates, string literals and feed entries."""
    for markup, origin in found.inner_markup:
        inner = Collector(found.resolver, found.keyring)
        if depth < _DEEPEST_INNER_MARKUP:
            _read_tree(inner, _parse(_as_document(markup)), markup)
            read_inner_markup(inner, depth + 1)
        else:
            read_source_text(inner, _ANY_TAG.sub(" ", markup), origin)
        found.absorb(inner, origin)


def _as_document(markup: str) -> str:
    """The parser ignores cells outside a table and end tags without a start, which would glue their texts."""
    first_table_tag = _TABLE_TAG.search(markup)
    opening = "<table>" if first_table_tag and first_table_tag[0].lower() != "<table" else ""
    return opening + _BLOCK_END.sub(" </", markup)


def _parse(markup: str) -> LexborHTMLParser:
    return _parse_flat(flatten(markup))


def _parse_flat(markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(marks.encode_without_marks(markup), options=LexborDocumentOptions.WO_EVENTS)


def _resolver(tree: LexborHTMLParser, url: str, query_charset: QueryCharset) -> Resolver:
    resolver = Resolver(url, query_charset)
    for base in tree.tags("base"):
        if "href" in base.attributes:
            return Resolver(resolver.resolve((base.attributes["href"] or "").strip()) or url, query_charset)
    return resolver


def _language(tree: LexborHTMLParser) -> str | None:
    attributes = tree.root.attributes if tree.root else {}
    language = attributes.get("lang") or attributes.get("xml:lang")
    if not language and tree.head:
        for meta in tree.head.iter():
            attributes = meta.attributes
            if (attributes.get("http-equiv") or attributes.get("name") or "").lower().endswith("language"):
                language = attributes.get("content")
    return (language or "").partition(",")[0].strip().replace("_", "-")[:35] or None


def _read_tree(found: Collector, tree: LexborHTMLParser, markup: str, *, is_page: bool = False) -> str:
    """Collect everything in the tree, which is used up by that, and return its visible text."""
    root = tree.root
    if root is None:
        return ""
    stylesheet = Stylesheet(tree)
    hiding = HiddenElements(stylesheet)
    entities.note_spellings(found, markup)
    if is_page:
        place_written_addresses(found, tree, partial(_read_script_alone, found))
    undo_elements(found, tree, markup, stylesheet, hiding)
    undo_links(found, tree, markup)
    found.suspect_links = suspect_links(tree, markup)
    repeat_tab_titles(tree, markup)
    mark_boxes(tree, markup)
    mark_box_tables(tree, markup)
    mark_spans(tree, markup)
    unshown = _comments_beside(root) + _read_elements(found, root, markup, hiding)
    for node in unshown:
        _read_unshown(found, node)
        node.decompose(recursive=False)
    return read_text(found, root)


def _read_elements(found: Collector, root: LexborNode, markup: str, hiding: HiddenElements) -> list[LexborNode]:
    """Read each element's attributes and mark its bounds. Return the nodes whose content is not shown as text.

    This loop is most of the time that a page takes, so an ordinary element costs no call of a function of ours.
    """
    marked: list[tuple[LexborNode, tuple[str, str]]] = []
    unshown = []
    bracketed = set()
    plain_classes: set[str | None] = {None}
    by_rule, link_targets = hiding.by_rule, found.link_targets
    link_targets.clear()
    is_inert = INERT.issuperset
    for node in root.traverse():
        tag = node.tag or _COMMENT
        attributes = node.attributes
        is_ordinary = is_inert(attributes)
        if not is_ordinary:
            read_attributes(found, node, tag, attributes)
            if link_targets:
                if tag not in ("link", "meta"):  # These stand nowhere in the text.
                    marked.append((node, ("", outline.link(len(found.linked)))))
                    found.linked.append(link_targets.copy())
                link_targets.clear()
            is_ordinary = "style" not in attributes and "hidden" not in attributes
        if not (is_ordinary and attributes.get("class") in plain_classes) or (by_rule and node.mem_id in by_rule):
            if hiding.hides(node, tag, attributes):
                marked.append((node, HIDDEN_MARKS))
                if tag not in _UNSHOWN_TAGS and "@" not in tag:
                    continue
            elif hiding.ignores(classes := attributes.get("class")):
                plain_classes.add(classes)
        if tag in _INLINE_TAGS:
            continue
        if tag in TAG_MARKS:
            is_footer = tag == "footer" or attributes.get("id") in _FOOTERS or attributes.get("class") in _FOOTERS
            marked.append((node, FOOTER_MARKS if is_footer and _ends_page(node) else TAG_MARKS[tag]))
        elif tag == "a":
            if "href" not in attributes and node.first_child:
                read_link_text(node, "")
        elif tag in _UNSHOWN_TAGS:
            unshown.append(node)
        elif _CONTACT_AS_TAG.match(tag):
            bracketed.add(tag)
    # Marks go in only now, so that no link's text holds them.
    for node, (before, after) in marked:
        if before:
            node.insert_before(before)
        if after:
            node.insert_after(after)
    if bracketed:
        _read_bracketed(found, markup, bracketed)
    return unshown


def _ends_page(footer: LexborNode) -> bool:
    """A card or an article may have a footer of its own."""
    parent = footer.parent
    for _ in range(_DEEPEST_FOOTER):
        if parent is None or parent.tag in _HAS_OWN_FOOTER:
            break
        parent = parent.parent
    return parent is None and footer.tag in ("footer", "div", "section")


def _read_bracketed(found: Collector, markup: str, tags: set[str]) -> None:
    """<name@host> or <https://host/path> with brackets that were never escaped, of which the parser made a tag."""
    for written in _BRACKETED.findall(markup):
        if written.partition("/")[0].lower() in tags:
            read_source_text(found, written, Origin("hidden"))


def _comments_beside(root: LexborNode) -> list[LexborNode]:
    """Comments before <html> and after </html>, where caches and generators sign."""
    node = root
    while previous := node.prev:
        node = previous
    siblings = [node]
    while following := siblings[-1].next:
        siblings.append(following)
    return [sibling for sibling in siblings if sibling.tag in (_COMMENT, None)]


def _read_unshown(found: Collector, node: LexborNode) -> None:
    tag = node.tag or _COMMENT
    if tag == "script":
        script_type = node.attributes.get("type") or ""
        if _MARKUP_SCRIPT_TYPE.search(script_type):
            read_source_text(found, node.text().strip(), Origin("script"))
        else:
            read_script(found, node.text(), Origin("script", "JSON-LD" if "ld+json" in script_type else None))
    elif tag == "style":
        read_css(found, node.text(), Origin("style"))
    elif tag == _COMMENT:
        comment = node.comment_content if node.is_comment_node else node.html
        if comment and not comment.startswith(("<?xml ", "?xml ")):
            read_comments(found, [comment], Origin("comment"))
    elif tag == "template":
        # Its content is a tree of its own. In serialised attributes ">" is escaped, so the first one ends the tag.
        found.add_markup((node.html or "").partition(">")[2].removesuffix("</template>"), Origin("hidden"))
    elif markup := node.text():
        found.add_markup(markup, Origin("hidden"))
