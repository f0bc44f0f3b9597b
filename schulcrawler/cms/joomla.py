"""Joomla. The general rules cover its archives and print views."""

import re

from schulcrawler.cms.definition import Platform
from schulcrawler.cms.generated_urls import FORMS, ONCE, GeneratedUrl, Parameters
from schulcrawler.model.urls import PageUrl

_COMPONENT = re.compile(r"/component/(\w+)")


def _machinery(address: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    named = _COMPONENT.search(address.path)
    component = named[1] if named else parameters.get("option", "").removeprefix("com_")
    if component == "users":
        return GeneratedUrl(f"login {parameters.get('view', address.path)}", ONCE)
    return GeneratedUrl(component, FORMS) if component in ("mailto", "search", "finder") else None


PLATFORM = Platform(
    "Joomla",
    re.compile("Joomla"),
    re.compile(r"/administrator/|/(?:components|layouts|libraries|media|modules|plugins|templates)/.*\.(?:js|css)$"),
    _machinery,
)
