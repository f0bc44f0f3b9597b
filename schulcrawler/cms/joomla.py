"""Joomla. It shows an article under any menu item, and has no canonical links."""

import re

from schulcrawler.cms.definition import (
    ARCHIVES,
    FORMS,
    ONCE,
    Article,
    GeneratedUrl,
    Parameters,
    Platform,
    parameters_of,
)
from schulcrawler.model import PageUrl

_COMPONENT = re.compile(r"/component/(\w+)")
_ARTICLE_PARAMETERS = frozenset(("option", "view", "id", "catid", "Itemid"))
_NUMBERED_ALIAS = re.compile(r"/(\d+-[\w%-]+)(?:\.html)?$")


def _generated_url(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    named = _COMPONENT.search(page_url.path)
    component = named[1] if named else parameters.get("option", "").removeprefix("com_")
    if component == "users":
        return GeneratedUrl(f"login {parameters.get('view', page_url.path)}", ONCE)
    if parameters.get("format") == "feed":
        return GeneratedUrl(f"feed {parameters.get('type')}", ARCHIVES)
    return GeneratedUrl(component, FORMS) if component in ("mailto", "search", "finder") else None


def _article_name(page_url: PageUrl) -> str | None:
    """The number alone finds the article, but a category or a contact may have the same."""
    parameters = parameters_of(page_url)
    if parameters.get("view") == "article" and parameters.keys() <= _ARTICLE_PARAMETERS:
        return parameters.get("id", "").replace(":", "-")
    named = not parameters and _NUMBERED_ALIAS.search(page_url.path)
    return named[1] if named else None


PLATFORM = Platform(
    name="Joomla",
    generator=re.compile("Joomla"),
    admin_files=re.compile(
        r"/administrator/|/(?:components|layouts|libraries|media|modules|plugins|templates)/.*\.(?:js|css)$"
    ),
    library_folders=r"media/(?:system|vendor|jui|templates|(?:com|mod|plg)_\w+)",
    actions="[?&]ctrl=user&task=out",  # AcyMailing's link to unsubscribe
    teaser='itemprop="blogPost"',
    article=Article(
        sign=re.compile(rb'itemprop="articleBody"|class="(?:com-contact )?contact[" ]'),
        selector='[itemprop="articleBody"], div.contact[itemscope]',
        name_in=_article_name,
        parts=("start", "limitstart", "showall"),
    ),
    place_to_edit=lambda page_url, location: "contact_entry" if "format=vcf" in page_url.query else None,
    generated_url=_generated_url,
)
