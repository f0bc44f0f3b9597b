"""Joomla. The general rules cover its archives and print views."""

import re

from schulcrawler.cms.definition import Platform
from schulcrawler.cms.generated_urls import FORMS, ONCE, Machinery, Parameters
from schulcrawler.model.urls import PageUrl

_COMPONENT = re.compile(r"/component/(\w+)")


def _machinery(address: PageUrl, parameters: Parameters) -> Machinery | None:
    named = _COMPONENT.search(address.path)
    component = named[1] if named else parameters.get("option", "").removeprefix("com_")
    if component == "users":
        return Machinery(f"login {parameters.get('view', address.path)}", ONCE)
    return Machinery(component, FORMS) if component in ("mailto", "search", "finder") else None


PLATFORM = Platform(
    "Joomla",
    re.compile("Joomla"),
    re.compile(r"/administrator/|/(?:components|layouts|libraries|media|modules|plugins|templates)/.*\.(?:js|css)$"),
    _machinery,
)
