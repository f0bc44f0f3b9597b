"""Text written backwards, which a style or a script turns around."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from schulcrawler.finders.hosts import suffix_doubt
from schulcrawler.model import Doubt
from schulcrawler.readers.web.disguises.decoder import LITERAL, STRING, CodeDecoder, Spelling, ValueDecoder
from schulcrawler.readers.web.shapes import COMMON_SUFFIXES
from schulcrawler.readers.web.stylesheet import Stylesheet

DISGUISE = "reversed"
EXAMPLES = {
    '<span style="unicode-bidi: bidi-override; direction: rtl">gro.elpmaxe@ed.ofni</span>': "info.de@example.org",
    "<style>.r { direction: rtl; unicode-bidi: bidi-override }</style><b class=r>gro.elpmaxe@ed.ofni</b>": (
        "info.de@example.org"
    ),
    '<bdo dir="rtl">gro.elpmaxe]ta[ofni</bdo>': "info@example.org",
    '<span class="eeb-rtl">gro.elp<span class="eeb-nodis">17</span>maxe@ofni</span>': "info@example.org",
    '<span class="styled-elsewhere">gro.elpmaxe@eborp.t</span>': "t.probe@example.org",
    '<a data-mail="gro.elpmaxe@ofni">Mail</a>': "info@example.org",
    '<form data-to="gro.elpmaxe@eborp.adlit"></form>': "tilda.probe@example.org",
    "<p>&#x202e;gro.elpmaxe@ed.ofni&#x202c;</p>": "info.de@example.org",
    "<script>document.write('gro.elpmaxe@ofni'.split('').reverse().join(''))</script>": "info@example.org",
}

_OVERRIDE = re.compile(r"bidi-override|isolate-override")
_RIGHT_TO_LEFT = re.compile(r"direction\s*:\s*rtl", re.IGNORECASE)
_BOTH = re.compile(rf"\A(?=.*?(?:{_OVERRIDE.pattern}))(?=.*?{_RIGHT_TO_LEFT.pattern})", re.DOTALL)
# The classes of plugins whose style sheet is a file of its own.
_KNOWN = {"<bdo": "bdo[dir=rtl]", "-rtl": ".eeb-rtl, .wpml-rtl", "direction": ".oe_textdirection, .codedirection"}
_RIGHT_TO_LEFT_SCRIPT = re.compile("[\u0590-\u08ff]")
_BRACKETED_AT = re.compile(r" ?[()\[\]]at[()\[\]] ?")  # the brackets may be mirrored or not
_OVERRIDDEN = re.compile("\u202e([^\u202c\u202e\n\t]{1,200})\u202c?")
_HOST = re.compile(r"@(?:[\w-]{1,64}\.){0,4}([\w-]{1,64})(?![\w@-]|\.\w)")
_BACKWARD_HOST = re.compile(rf"(?<![\w.-])(?:{'|'.join(suffix[::-1] for suffix in COMMON_SUFFIXES)})\.[\w.-]{{4,}}$")


def turned_elements(tree: LexborHTMLParser, markup: str, styles: Stylesheet) -> list[LexborNode]:
    """Return the elements whose text a style reverses."""
    nodes = [node for clue, selector in _KNOWN.items() if clue in markup for node in tree.css(selector)]
    if "-override" in markup:
        nodes += [node for node in tree.css("[style*=override]") if _is_turned(node)]
        nodes += styles.select(styles.selectors(_BOTH))
    return nodes


def turn(written: str) -> str | None:
    """Reverse a text, unless it is long, or Hebrew or Arabic, which are stored in reading order."""
    if len(written) > 300 or _RIGHT_TO_LEFT_SCRIPT.search(written):
        return None
    return _BRACKETED_AT.sub("@", written[::-1])


def turn_words(text: str) -> tuple[str, list[Spelling]]:
    """Turn what is reversed by a control character, or by a style that we have not seen."""
    spellings: list[Spelling] = []

    def turned(written: str) -> str:
        plain = turn(written) or written
        spellings.append((plain, "reversed", written))
        return plain

    if "\u202e" in text:
        text = _OVERRIDDEN.sub(lambda overridden: turned(overridden[1]), text)
    pieces, done = [], 0
    for host in _HOST.finditer(text):
        start = _BACKWARD_HOST.search(text, max(done, host.start() - 100), host.start())
        if start and _is_impossible(host):
            pieces += [text[done : start.start()], turned(text[start.start() : host.end()])]
            done = host.end()
    return "".join([*pieces, text[done:]]), spellings


def _is_impossible(host: re.Match[str]) -> bool:
    """Whether no address has such a host, which may then be a local part backwards."""
    if host.start(1) == host.start() + 1:
        return len(host[1]) > 1
    return host[1].isalpha() and suffix_doubt(host[1].lower()) is Doubt.UNKNOWN_SUFFIX


def _is_turned(node: LexborNode) -> bool:
    style = node.attributes["style"] or ""
    return bool(_OVERRIDE.search(style) and (_RIGHT_TO_LEFT.search(style) or node.attributes.get("dir") == "rtl"))


def _decode_call(code: str, texts: list[str]) -> str | None:
    text, separator, joint = texts
    return joint.join(reversed(text.split(separator) if separator else text)) if len(joint) <= 1 else None


def _decode_value(value: str, key: str) -> str | None:
    if value.endswith(":otliam"):
        return turn(value)
    plain, spellings = turn_words(value) if "@" in value and " " not in value else ("", [])
    return plain if spellings else None


VALUE = ValueDecoder("reversed", _decode_value)
CALL = CodeDecoder(
    "reversed", ".reverse()", re.compile(rf"{LITERAL}\.split\({STRING}\)\.reverse\(\)\.join\({STRING}\)"), _decode_call
)
