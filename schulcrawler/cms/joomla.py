"""Joomla. The general rules cover its archives and print views."""

import re

from schulcrawler.cms.definition import FORMS, ONCE, GeneratedUrl, Parameters, Platform
from schulcrawler.model import PageUrl

_COMPONENT = re.compile(r"/component/(\w+)")


def _generated_url(page_url: PageUrl, parameters: Parameters) -> GeneratedUrl | None:
    named = _COMPONENT.search(page_url.path)
    component = named[1] if named else parameters.get("option", "").removeprefix("com_")
    if component == "users":
        return GeneratedUrl(f"login {parameters.get('view', page_url.path)}", ONCE)
    return GeneratedUrl(component, FORMS) if component in ("mailto", "search", "finder") else None


PLATFORM = Platform(
    name="Joomla",
    generator=re.compile("Joomla"),
    admin_files=re.compile(
        r"/administrator/|/(?:components|layouts|libraries|media|modules|plugins|templates)/.*\.(?:js|css)$"
    ),
    library_folders=r"media/(?:system|vendor|jui|templates|(?:com|mod|plg)_\w+)",
    actions="[?&]ctrl=user&task=out",  # AcyMailing's link to unsubscribe
    generated_url=_generated_url,
)
