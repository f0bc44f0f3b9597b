"""Find and mask the passwords of logins in URLs."""

import re
from collections.abc import Iterator

MASK = "***"

# A URL inside another URL, a script or markup has its delimiters escaped, sometimes twice.
_AT_SIGNS = ("@", "%40", "%2540", "\\u0040", "\\x40", "&#64;", "&#x40;")
_AT = f"(?:{'|'.join(map(re.escape, _AT_SIGNS))})"
_SLASH = r"(?:\\{0,3}/|%(?:25)?2[Ff]|\\u002[Ff]|\\x2[Ff])"
_ESCAPED_COLON = r"(?:%(?:25)?3[Aa]|\\u003[Aa]|\\x3[Aa])"

# One pattern for each first character: re finds a literal far faster than one of several.
_DOUBLE_SLASHES = [re.compile(first + _SLASH) for first in ("/", "%(?:25)?2[Ff]", r"\\(?:u002|x2)[Ff]")]
_BEFORE_AUTHORITY = re.compile(rf"(?:\A|[\s:\"'(=<>]|{_ESCAPED_COLON})\\{{0,3}}\Z")
_USER = re.compile(rf"(?P<user>(?:(?!{_SLASH})[^\s:?#\"<>\[]){{0,200}}?)(?::|(?P<escaped>{_ESCAPED_COLON}))")
# "http://example.org,Kontakt:" and the like: the host is over, and prose has begun.
_HOST_THEN_PROSE = re.compile(r"\.[A-Za-z]{2,}[,;|)\]']|^(?i:mailto|e?-?mail)\Z")
_PORT_OF_HOST = re.compile(rf"\d{{1,5}}(?:{_SLASH}|[?#\"'<>\\,;)\]|&])")
_PORT_OF_ANY_NAME = re.compile(rf"\d{{1,5}}(?:{_SLASH}(?![^\s/?=@]{{1,200}}@)|[\"'<>]|\?\w{{1,64}}=)")

# An "@" is still within the password if another one follows before any dotted host does.
_NO_LATER_AT = r"(?![\w.-]{0,64}+@|(?![\w-]{1,63}+\.\w)[^\s=@]{0,64}+@)"
# As in a browser, the last "@" before the path ends the login.
_PLAIN_PASSWORD = re.compile(rf"(?:(?!{_SLASH * 2})[^\s/?#\"<>])+(?=@{_NO_LATER_AT})")
_ESCAPED_PASSWORD = re.compile(rf"(?:(?!{_SLASH})[^\s?#&\"<>])+(?={_AT})")
# People also write "/", "?" or "#" into a password without escaping it.
_ODD_PASSWORD = re.compile(rf"(?:(?!://)\S){{1,200}}?(?={_AT}{_NO_LATER_AT})")
_HOST_THEN_ADDRESS = re.compile(r"@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}[,;&|)'\]]")


def password_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each password in a URL's login, in order."""
    if "@" not in text and not (("40" in text or "&#" in text) and any(sign in text for sign in _AT_SIGNS)):
        return
    position = 0
    for slashes, authority in sorted(found.span() for pattern in _DOUBLE_SLASHES for found in pattern.finditer(text)):
        login = _USER.match(text, authority) if slashes >= position else None
        if login and _opens_authority(text, slashes) and (end := _password_end(text, login)):
            yield login.end(), end
            position = end


def mask_passwords(text: str) -> str:
    """Return `text` with the password of every URL's login replaced by ``***``."""
    pieces, position = [], 0
    for start, end in password_spans(text):
        pieces += [text[position:start], MASK]
        position = end
    return "".join(pieces) + text[position:]


def _opens_authority(text: str, slashes: int) -> bool:
    return _BEFORE_AUTHORITY.search(text, max(0, slashes - 9), slashes) is not None


def _password_end(text: str, login: re.Match[str]) -> int | None:
    start, user = login.end(), login["user"]
    port = _PORT_OF_HOST if ("." in user and "@" not in user) or user == "localhost" else _PORT_OF_ANY_NAME
    if port.match(text, start) or text.startswith("//", start) or _HOST_THEN_PROSE.search(user):
        return None
    first, second = (_ESCAPED_PASSWORD, _PLAIN_PASSWORD) if login["escaped"] else (_PLAIN_PASSWORD, _ODD_PASSWORD)
    password = first.match(text, start) or second.match(text, start)
    if password is None:
        return None
    host = _HOST_THEN_ADDRESS.search(text, start, password.end())
    return host.start() if host else password.end()
