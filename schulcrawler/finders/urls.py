"""Find URLs, with a scheme or without."""

import re
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter

import regex
from ada_url import URL

from schulcrawler.finders import hosts
from schulcrawler.finders.characters import ALPHANUMERIC, HYPHENS, INVISIBLE, before, plain_spelling
from schulcrawler.finders.hosts import Host, HostedMatch
from schulcrawler.finders.passwords import bare_logins, mask_passwords, password_spans
from schulcrawler.model import Doubt, TextMatch

_ASSUMED_SCHEME = "http://"
_MAX_INNER_LOGIN_LENGTH = 500
_SEPARATOR = re.compile("://")
_KNOWN_SCHEME = re.compile(r"(?:https?|s?ftps?|\b(?:wss?|webcals?|(?:web)?davs?|smb|rtsp|rtmp))\Z", re.I | re.A)
_ANY_SCHEME = re.compile(r"[A-Za-z][A-Za-z\d+]*\Z")
_USER = re.compile(r"(?:[\w.~%+$!*'=-]{1,200}+:?@){1,2}(?=[\w\[])")
_USER_AND_COLON = re.compile(r"[^\s/:]{0,200}:")
_IPV6 = re.compile(r"\[[\dA-Fa-f:.]{2,45}\]")
_IPV4 = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
# UTS #46 admits symbols, but one after the last dot is more likely the writer's emoji.
_HOST = regex.compile(
    rf"(?:[{ALPHANUMERIC}{INVISIBLE}\p{{So}}_\u0f0b{HYPHENS}]{{1,127}}+\.(?=[{ALPHANUMERIC}{INVISIBLE}_])){{0,60}}"
    rf"[{ALPHANUMERIC}{INVISIBLE}_{HYPHENS}]{{1,127}}+"
)
_NO_END_OF_HOST = re.compile(r"\.\.\w|\.-\w|(?<=tp)://|(?<=tps)://")
_NO_PORT = re.compile(r":[^\W\d]")
# The rest of the host is on the next line, or is for a program to fill in.
_CUT_OFF = re.compile(r"-\s|–\w|[.-][${*]\S|[${]|\.\.\.|…|\.[<\[%]|\.\r?\n[a-z]")
_PORT = re.compile(r"(?:\.(?=[:/][^\s/]))?(?::\d+(?![^\W_]))?")
_TOKEN_REST = re.compile(r"[\w.@:/%-]*")
_AMPERSAND = re.compile("&(?:amp|AMP|#0?38|#[Xx]26);")
_LINE_BREAK_HINTS = re.compile("[\u00ad\u200b\u2060\ufeff]")

_CLOSERS = dict(zip("([{（［｛「『【〈《⟨〔〖〘〚｢⟦＜", ")]}）］｝」』】〉》⟩〕〗〙〛｣⟧＞", strict=True))
_BRACKETS = re.escape("".join(_CLOSERS) + "".join(_CLOSERS.values()))
# Every character at which a URL may end. Chinese and Japanese put no space after their punctuation.
_STOP = re.compile(
    rf"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff<>\\`|｜\"'‘’‚“”„«»‹›‛‟〝〞〟＂＇´…—→，。、；：！？{_BRACKETS}]"
    r"|&(?:quot|lt|gt|nbsp|#0?39|#x27);|[,;](?=(?i:https?://|www\.))|[.,](?=\[\d{1,3}\])|-->"
    r"|(?P<mark>\*\*|\*/|~~|==|&amp;|;)"
)
# The end of a forum's tag, or a Markdown footnote
_MARKUP = re.compile(r"\[(?:/[A-Za-z]{1,8}|\^\w{1,20})\]")
# A URL may hold these marks, but not one that it is enclosed in, as in Markdown, a comment or a table's row.
_OPENING_MARK = re.compile(r"(?:\*\*|/\*|~~|==|[|<]|(?<!&quot)(?<!&lt)(?<!&nbsp)(?<!&#39);)\Z")
_CLOSING_MARKS = {"/*": "*/", "<": "|"}
# Part of a URL only when more of it follows.
_TRAILING = regex.compile(rf"(?r)[\p{{Terminal_Punctuation}}\p{{Ps}}\p{{So}}'*|–{INVISIBLE}]*")
_EMPHASIS_OPENER = re.compile(r"(?<![^\s(\[*\"'„“‚‘«»])(_|~~)(?=[^\s_]|_\w)")


def search_urls(text: str, addresses: list[HostedMatch]) -> list[HostedMatch]:
    """Return every URL in `text`, whatever its confidence. No part of `addresses` is taken for one."""
    taken = [(address.match.start, address.match.end) for address in addresses]
    urls = []
    for start, end, url in chain(_with_scheme(text), _with_bare_login(text)):
        taken.append((start, end))
        if url:
            urls.append(url)
    return _outermost([*urls, *_without_scheme(text, sorted(taken, reverse=True))])


def _with_scheme(text: str) -> Iterator[tuple[int, int, HostedMatch | None]]:
    """Yield the span of everything with a "://", and the URL if it is a valid one."""
    if "://" not in text:
        return
    passwords = dict(password_spans(text))
    position = 0
    while separator := _SEPARATOR.search(text, position):
        preceding = before(text, separator.start(), min(20, separator.start() - position))
        host_start, has_password = _after_login(text, separator.end(), passwords)
        # A URL with a password is reported whatever its scheme.
        scheme = _KNOWN_SCHEME.search(preceding) or (_ANY_SCHEME.search(preceding) if has_password else None)
        start = separator.start() - len(scheme[0]) if scheme else separator.start()
        url = _url_at_host(text, start, host_start, host_start > separator.end()) if scheme else None
        position = url.match.end if url else _token_end(text, host_start)
        yield start, position, url


def _with_bare_login(text: str) -> Iterator[tuple[int, int, HostedMatch]]:
    position = 0
    for start, (_, at_sign), has_path in bare_logins(text):
        doubt = None if has_path else Doubt.IDENTIFIER
        if start >= position and (url := _url_at_host(text, start, at_sign + 1, True, doubt, _ASSUMED_SCHEME)):
            position = url.match.end
            yield start, position, url


def _after_login(text: str, authority: int, passwords: dict[int, int]) -> tuple[int, bool]:
    user = _USER_AND_COLON.match(text, authority)
    if user and (end := passwords.get(user.end())) and text[end] == "@":
        return end + 1, True
    user = _USER.match(text, authority)
    return user.end() if user else authority, False


def _token_end(text: str, position: int) -> int:
    """Skip the rest of an unusable URL, short of another scheme inside it."""
    rest = _TOKEN_REST.match(text, position, position + 300)
    token, separator, _ = (rest[0] if rest else "").partition("://")
    return position + (max(0, len(token) - 5) if separator else len(token))


def _url_at_host(
    text: str, start: int, host_start: int, has_login: bool, doubt: Doubt | None = None, scheme: str = ""
) -> HostedMatch | None:
    """Return the URL in which a scheme or a login announces a host at `host_start`."""
    if address := _IPV6.match(text, host_start):
        return _url(text, start, address.end(), None, has_login=has_login)
    run = _HOST.match(text, host_start)
    if run is None or _NO_END_OF_HOST.match(text, run.end()):
        return None
    if "." not in run[0] and _NO_PORT.match(text, run.end()):
        return None  # the user of a login that is cut off
    written, is_guess = hosts.trim_host(run[0])
    end = host_start + len(written)
    if _IPV4.fullmatch(written):
        return _url(text, start, end, None, doubt, scheme=scheme, has_login=has_login)
    name = hosts.canonical_host(plain_spelling(written))
    if name is None or name.rpartition(".")[2].isdigit():
        return None
    is_cut_off = hosts.suffix_doubt(name) and (name == "www" or _CUT_OFF.match(text, end))
    host_doubt = Doubt.UNCLEAR_BOUNDS if is_guess or is_cut_off else None
    host = Host(name, host_start, end, host_doubt or hosts.suffix_doubt(name))
    return _url(text, start, end, host, host_doubt or doubt, scheme=scheme, has_login=has_login)


def _without_scheme(text: str, taken: list[tuple[int, int]]) -> Iterator[HostedMatch]:
    """Yield the URLs that begin with a bare host outside the `taken` spans, which come last to first."""
    position = 0
    for host in hosts.bare_hosts(text):
        while taken and taken[-1][1] <= host.start:
            taken.pop()
        if host.start < position or (taken and taken[-1][0] < host.end):
            continue
        if url := _url(text, host.start, host.end, host, host.doubt, scheme=_ASSUMED_SCHEME):
            position = url.match.end
            yield url


def _url(
    text: str,
    start: int,
    host_end: int,
    host: Host | None,
    doubt: Doubt | None = None,
    *,
    scheme: str = "",
    has_login: bool = False,
) -> HostedMatch | None:
    port = _PORT.match(text, host_end)
    authority_end = port.end() if port else host_end
    authority = plain_spelling(text[start:authority_end])
    origin = mask_passwords(scheme + authority)
    # Only this part can be invalid. Checking it first saves reading a long path again for each URL inside it.
    if not URL.can_parse(origin):
        return None
    end = _past_inner_login(text, authority_end, _url_end(text, start, authority_end))
    raw, path = text[start:end], _LINE_BREAK_HINTS.sub("", text[authority_end:end])
    value = URL(origin + mask_passwords(_AMPERSAND.sub("&", path))).href
    match = TextMatch(
        "url",
        value,
        raw,
        start,
        end,
        doubt,
        disguise="invisible" if len(authority) + len(path) < len(raw) else None,
        registrable=hosts.registrable(host.name) if host else None,
        has_login=has_login,
    )
    return HostedMatch(match, host)


def _past_inner_login(text: str, path_start: int, end: int) -> int:
    """A URL must not end within the password of another that it holds, since half a login cannot be masked."""
    if text.find("//", path_start, end) >= 0:
        for first, last in password_spans(text[path_start : end + _MAX_INNER_LOGIN_LENGTH]):
            if first < end - path_start <= last:
                return _token_end(text, path_start + last)
    return end


def _outermost(urls: list[HostedMatch]) -> list[HostedMatch]:
    """Put `urls` in order, without those inside another, as in "web.example.org/2020/https://example.net"."""
    kept: list[HostedMatch] = []
    for url in sorted(urls, key=attrgetter("match.start")):
        if not kept or url.match.start >= kept[-1].match.end:
            kept.append(url)
    return kept


def _url_end(text: str, start: int, host_end: int) -> int:
    """Return the end of the URL that begins at `start` and whose host and port end at `host_end`."""
    if not text.startswith(("/", "?", "#"), host_end):
        return host_end
    end = _without_trailing(text, host_end, _first_stop(text, start, host_end))
    if text[end - 1] in "_~" and _EMPHASIS_OPENER.search(before(text, start, 200).rpartition("\n")[2] + "x"):
        end = _without_trailing(text, host_end, host_end + len(text[host_end:end].rstrip("_~")))
    return host_end if text[host_end:end] == "#" else end


def _first_stop(text: str, start: int, position: int) -> int:
    open_brackets: list[str] = []
    opening_quote = before(text, start)
    in_query = False
    while stop := _STOP.search(text, position):
        in_query = in_query or text.find("?", position, stop.start()) >= 0
        character, position = stop[0], stop.end()
        if stop["mark"] or (character == "|" and in_query):
            if character == _closing_mark(text, start):
                return stop.start()
        elif character in _CLOSERS and not _MARKUP.match(text, stop.start()):
            open_brackets.append(_CLOSERS[character])
        elif open_brackets and character == open_brackets[-1]:
            open_brackets.pop()
        elif not _is_apostrophe(text, stop, opening_quote):
            return stop.start()
    return len(text)


def _closing_mark(text: str, start: int) -> str | None:
    opening = _OPENING_MARK.search(text, max(0, start - 2), start)
    return _CLOSING_MARKS.get(opening[0], opening[0]) if opening else None


def _is_apostrophe(text: str, stop: re.Match[str], opening_quote: str) -> bool:
    previous, following = text[stop.start() - 1], text[stop.end() : stop.end() + 1]
    if stop[0] == "'" and opening_quote != "'":
        return following not in ",;)"
    return stop[0] in "'’\"" and previous.isalpha() and following.isalpha() and opening_quote != '"'


def _without_trailing(text: str, min_start: int, end: int) -> int:
    trailing = _TRAILING.match(text, min_start, end)
    return trailing.start() if trailing else end
