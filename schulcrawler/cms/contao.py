"""Contao. The general rules cover its archives and print views."""

import re

from schulcrawler.cms.definition import FORMS, GeneratedUrl, Parameters, Platform
from schulcrawler.model import PageUrl


def _generated_url(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    """Each article's buttons for social networks lead through a redirect on the site."""
    return GeneratedUrl("share", FORMS) if "/share" in page_url.path and {"p", "u"} <= parameters.keys() else None


PLATFORM = Platform(
    name="Contao",
    generator=re.compile("Contao"),
    admin_files=re.compile(r"^/(?:_?contao|system|vendor)(?:/|$)"),
    generated_url=_generated_url,
)
