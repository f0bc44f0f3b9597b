"""Find and mask the passwords of logins in URLs."""

import re
from collections.abc import Iterator

MASK = "***"

# A URL inside another URL or a script has its delimiters escaped, sometimes twice.
_SLASH = r"(?:\\{0,3}/|%(?:25)?2[Ff]|\\u002[Ff]|\\x2[Ff])"
_COLON = r"(?::|%(?:25)?3[Aa]|\\u003[Aa]|\\x3[Aa])"
_AT = r"(?:@|%(?:25)?40|\\u0040|\\x40)"
_USER = rf"(?P<user>(?:(?!{_SLASH}|%(?:25)?3[Aa](?![^\s/@]{{0,200}}:)|\\u003[Aa])[\w.~%+@$!*'=\\-]){{0,200}}+)"
_HOST_AHEAD = r"(?=[\w\[%{$<])"

_LOGIN_START = re.compile(rf"{_SLASH}{_SLASH}{_USER}{_COLON}")
_ANY_AT = re.compile(_AT)
# As in a browser, the last "@" before the path ends the login.
_PASSWORDS = (
    re.compile(rf"[^\s/?#\"<>]+(?=@{_HOST_AHEAD})"),
    re.compile(rf"(?:(?!{_SLASH})[^\s?#&\"<>])+(?={_AT}{_HOST_AHEAD})"),
    # People also write "/", "?" or "#" into a password without escaping it.
    re.compile(rf"(?:(?!://)\S){{1,200}}?(?={_AT}{_HOST_AHEAD}(?![\w.-]{{0,200}}@))"),
)
_PORT = re.compile(rf"\d{{1,5}}(?:{_SLASH}|[\"'<>\\]|(?P<unless_password>[?#,;)\]|&]))")
_SECOND_ADDRESS = re.compile(r"@[\w-]+(?:\.[\w-]+)+[,;&|)'\]]")


def password_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each password in a URL's login, in order."""
    if "@" not in text and not ("40" in text and _ANY_AT.search(text)):
        return
    position = 0
    while login := _LOGIN_START.search(text, position):
        position = login.end()
        if end := _password_end(text, login):
            yield position, end
            position = end


def mask_passwords(text: str) -> str:
    """Return `text` with the password of every URL's login replaced by ``***``."""
    pieces, position = [], 0
    for start, end in password_spans(text):
        pieces += [text[position:start], MASK]
        position = end
    return "".join(pieces) + text[position:]


def _password_end(text: str, login: re.Match[str]) -> int | None:
    start, user = login.end(), login["user"]
    if user.lower() == "mailto" or text.startswith("//", start):
        return None
    port = _PORT.match(text, start)
    if port and (not port["unless_password"] or "." in user or user == "localhost"):
        return None
    for pattern in _PASSWORDS:
        if password := pattern.match(text, start):
            host = _SECOND_ADDRESS.search(text, start, password.end())
            return host.start() if host else password.end()
    return None
