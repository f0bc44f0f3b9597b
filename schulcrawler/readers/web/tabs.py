"""Tabs for classes or teams, whose titles stand together in a bar, far from the panels that they head."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.readers.web import marks

_TABS = '[role="tab"], [data-toggle="tab"], [data-bs-toggle="tab"], [data-toggle="pill"], [data-bs-toggle="pill"]'
_MAY_HAVE_TABS = re.compile(r"""=["']?(?:tab|pill)["'\s>]""")
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")
_CLASS_OR_TEAM = re.compile(r"[Kk]lasse|Jahrgang|[A-G]\d?-Ju[gn]|\b(?:\d\d?[a-f]|U ?\d\d?)\b")
_CONTACT = re.compile(r"\S*@\S*|(?<![\w/])[+0][\d /()-]{7,}")  # It would count twice.
_LONGEST_TITLE = 200


def repeat_tab_titles(tree: LexborHTMLParser, markup: str) -> None:
    """Set each title on a line above its panel too. As a heading, it would outrank the one above the tabs."""
    tabs = tree.css(_TABS) if _MAY_HAVE_TABS.search(markup) else []
    titles = {_target_of(tab): " ".join(tab.text(separator=" ").split()) for tab in tabs}
    if not any(map(_CLASS_OR_TEAM.search, titles.values())):
        return
    for panel in tree.css(":is(div, section, article, li)[id]"):
        if title := titles.get(panel.id or "#"):
            panel.insert_before(marks.BLOCK + _CONTACT.sub("", title[:_LONGEST_TITLE]) + marks.BLOCK)


def _target_of(tab: LexborNode) -> str:
    return next(filter(None, map(tab.attributes.get, _TARGETS)), "").rpartition("#")[2]
