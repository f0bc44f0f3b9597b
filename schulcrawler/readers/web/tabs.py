"""Tabs, whose titles stand together in a bar, far from the panels that they head."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.readers.web import marks, outline

_TABS = '[role="tab"], [data-toggle="tab"], [data-bs-toggle="tab"], [data-toggle="pill"], [data-bs-toggle="pill"]'
_MAY_HAVE_TABS = re.compile(r"""=["']?(?:tab|pill)["'\s>]""")
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")
_TITLE = re.compile(r"[^\x00-\x1f@]{1,60}")
_LEVEL = 3


def move_tab_titles(tree: LexborHTMLParser, markup: str) -> None:
    """Set each title right above its panel, as a heading."""
    if not (_MAY_HAVE_TABS.search(markup) and (tabs := tree.css(_TABS))):
        return
    panels = {node.id: node for node in tree.css(":is(div, section, article, li)[id]")}
    for tab in tabs:
        title = " ".join(tab.text().split())
        if _TITLE.fullmatch(title) and (panel := panels.pop(_target_of(tab), None)):
            for node in [node for node in tab.traverse(include_text=True) if node.is_text_node]:
                node.decompose()
            panel.insert_before(outline.heading(_LEVEL) + marks.BLOCK + title + marks.BLOCK)


def _target_of(tab: LexborNode) -> str:
    return next(filter(None, map(tab.attributes.get, _TARGETS)), "").rpartition("#")[2]
