"""Contao. The general rules cover its archives and print views."""

import re

from schulcrawler.cms.definition import Platform
from schulcrawler.cms.generated_urls import FORMS, GeneratedUrl, Parameters
from schulcrawler.model.urls import PageUrl


def _machinery(address: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    """Each article's buttons for social networks lead through a redirect on the site."""
    return GeneratedUrl("share", FORMS) if "/share" in address.path and {"p", "u"} <= parameters.keys() else None


PLATFORM = Platform("Contao", re.compile("Contao"), re.compile(r"^/(?:_?contao|system|vendor)(?:/|$)"), _machinery)
