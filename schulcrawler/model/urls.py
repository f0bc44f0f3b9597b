"""The URL of a page, in parts."""

import re
from typing import NamedTuple

_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")


class PageUrl(NamedTuple):
    """A URL with no login, fragment, session id or tracking parameter."""

    scheme: str
    host: str
    port: str  # ":8080", or empty for the scheme's default
    path: str
    query: str  # with its "?"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}{self.port}"

    @property
    def url(self) -> str:
        return f"{self.origin}{self.path}{self.query}"

    @property
    def server(self) -> str:
        """The host without www., and the port."""
        return self.host.removeprefix("www.") + self.port

    @property
    def key(self) -> str:
        """Equal for all spellings of one page."""
        parameters = "?" + "&".join(sorted(self.query[1:].split("&"), key=_name)) if "&" in self.query else self.query
        return self.server + _ESCAPE.sub(_plain_escape, self.path + parameters)


def _name(parameter: str) -> str:
    return parameter.partition("=")[0]


def _plain_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if character.isascii() and (character.isalnum() or character in "-._~") else escape[0].upper()
