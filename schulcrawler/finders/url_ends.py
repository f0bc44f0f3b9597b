"""Tell where a URL's path, query and fragment end in prose, after UTS #58."""

import re

import regex

from schulcrawler.finders.characters import INVISIBLE, before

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


def url_end(text: str, start: int, host_end: int) -> int:
    """Return the end of the URL that begins at `start` and whose host and port end at `host_end`."""
    if not text.startswith(("/", "?", "#"), host_end):
        return host_end
    end = _without_trailing(text, host_end, _hard_end(text, start, host_end))
    if text[end - 1] in "_~" and _EMPHASIS_OPENER.search(before(text, start, 200).rpartition("\n")[2] + "x"):
        end = _without_trailing(text, host_end, host_end + len(text[host_end:end].rstrip("_~")))
    return host_end if text[host_end:end] == "#" else end


def _hard_end(text: str, start: int, position: int) -> int:
    awaited: list[str] = []
    opening_quote = before(text, start)
    in_query = False
    while stop := _STOP.search(text, position):
        in_query = in_query or text.find("?", position, stop.start()) >= 0
        character, position = stop[0], stop.end()
        if stop["mark"] or (character == "|" and in_query):
            if character == _closing_mark(text, start):
                return stop.start()
        elif character in _CLOSERS and not _MARKUP.match(text, stop.start()):
            awaited.append(_CLOSERS[character])
        elif awaited and character == awaited[-1]:
            awaited.pop()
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


def _without_trailing(text: str, floor: int, end: int) -> int:
    trailing = _TRAILING.match(text, floor, end)
    return trailing.start() if trailing else end
