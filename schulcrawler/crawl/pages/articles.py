"""Which article a page shows, on a site that shows one at many URLs and has no canonical links."""

from hashlib import blake2b

from selectolax.lexbor import LexborHTMLParser

from schulcrawler.cms.definition import Article

_HEADLINE = '[itemprop="headline"], [itemprop="name"], h2'
_SHORTEST = 20


def article_in(markup: bytes, form: Article) -> str:
    """Return a digest of the headline and the text of a page's one article, or nothing."""
    if not form.sign.search(markup):
        return ""
    tree = LexborHTMLParser(markup)
    tree.strip_tags(["script", "style", "form", "nav"])
    if len(bodies := tree.css(form.selector)) != 1:
        return ""
    headline = bodies[0].css_first(_HEADLINE) or (bodies[0].parent or bodies[0]).css_first(_HEADLINE)
    text = "".join("".join(node.text() for node in (headline, bodies[0]) if node).split())
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest() if len(text) >= _SHORTEST else ""
