"""Sets the records of people in JSON, a script or XML as a table, which shows what belongs to whom."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from schulcrawler.model import Kind
from schulcrawler.readers.web.collector import Collector, Origin
from schulcrawler.readers.web.disguises.decoder import LITERAL
from schulcrawler.readers.web.literals import Script

_KINDS: frozenset[Kind] = frozenset(("person_list", "postal_address", "birth_date"))
_NAME_KEYS = {
    "Vorname": re.compile(r"(?:vor|ruf|first|given) ?name|prename"),
    "Nachname": re.compile(r"(?:nach|zu|familien?|last|sur|family) ?name"),
    "Name": re.compile(r"(?:full ?)?name"),
}
_NAMED = re.compile(
    r"""ame(?:(?<=(?i:vorname|rstname|st_name|venname))|(?<=[Nn]ame)["']?\s*[:=>]\s*["']?[^\s"'<]{2,40} )"""
)
_ROLES = ("lehrer", "lehrkraft", "schueler", "schüler", "spieler")  # keys that may stand for "name"
_NEXT_ROW = re.compile(r"""\]\s*,\s*\[\s*(?:["']?\d\w{0,3}["']?\s*,\s*){0,3}["'][A-ZÄÖÜ]""")
_NAME = r"[A-ZÀ-ž\\][^\s\"']{1,30} (?:v[oa]n )?[A-ZÀ-ž\\][^\"']{1,40}"  # A letter may be an escape.
_ARRAY_OF_NAMES = re.compile(rf"""\[\s*(?:["']{_NAME}["']\s*,\s*){{4}}""")
_CODE_TOKEN = re.compile(
    rf"(?:(?P<key>{LITERAL}|(?<![\w$])[\w$]++)\s*+(?::\s*+(?P<value>{LITERAL}|\d++)|[:=]\s*+(?P<named>[\[{{])))"
    rf"|(?P<opening>[\[{{])|[\]}}]|(?<=[\[,])\s*+(?P<item>{LITERAL}|\d++|null)(?=\s*+[,\]])"
)
_WORD_OF_KEY = re.compile(r"[A-ZÄÖÜ]+(?![a-zäöüß])|[^\W\d_][a-zäöüß]*|\d+[a-z]?")
_BIRTH_KEY = re.compile(r"(?i)geb|birth|born|jahrg|\b(?:jg|dob)\b")
# Each field has its key, so only one that says so makes a date a birth. A postcode may look like a year.
_OTHER_TIME = re.compile(r"\d\d?[./]\d\d?[./]\d\d|\d{4}[/-]\d\d|(?:19|20)\d\d\Z")
_POSTCODE_KEY = re.compile(r"(?i)plz|zip|post")
_FIRST_COLUMNS = ("Vorname", "Nachname", "Name", "Str", "Hausn", "Plz", "Post", "Zip", "Ort", "Wohnort", "City")
_CODE_KEY = re.compile(r"(?i)(?!zip|post)(?:.* )?(?:code|id)")
_FILE = re.compile(r"[^\W\d]/.*[./]|\.(?:jpe?g|png|webp|svg)\Z|<")
_FEWEST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 5, 30, 200


@dataclass
class _Node:
    key: str
    fields: dict[str, str] = field(default_factory=dict)
    rows: list[dict[str, str]] = field(default_factory=list)  # its children that have a name
    items: list[str] = field(default_factory=list)  # its values that have no key
    lines: list[str] = field(default_factory=list)  # its children that have only such values


class Records:
    """Follows the nesting of a file. A part with no name of its own, such as an address, is its parent's."""

    def __init__(self, found: Collector, origin: Origin) -> None:
        self._found, self._origin = found, origin
        self._open = [_Node("")]

    def open(self, key: str) -> None:
        self._open.append(_Node(key))

    def add(self, key: str, value: str) -> None:
        fields, heading, text = self._open[-1].fields, _heading(key), " ".join(value.split())
        is_time = _OTHER_TIME.match(text) and not (_BIRTH_KEY.search(heading) or _POSTCODE_KEY.match(heading))
        is_technical = _FILE.search(text) or _CODE_KEY.fullmatch(heading)  # An id may look like a class.
        if 0 < len(text) <= _LONGEST_CELL and len(fields) < _MOST_COLUMNS and not (is_time or is_technical):
            fields.setdefault(heading, text)

    def add_item(self, value: str) -> None:
        text = " ".join(value.split())
        self._open[-1].items.append("" if text == "null" or text[_LONGEST_CELL:] or _FILE.search(text) else text)

    def close(self, text: str = "") -> None:
        """`text` is all that an element holds, which makes it a field."""
        if len(self._open) == 1:
            return
        node, parent = self._open.pop(), self._open[-1]
        if lines := _table(node):
            self._found.add_text("\n".join([*_titles(parent), *_titles(node), *lines]), self._origin, _KINDS)
        elif not (node.fields or node.rows) and any(item[:1].isupper() for item in node.items):
            parent.lines.append("\t".join(node.items[:_MOST_COLUMNS]))
        elif node.fields.keys() & _NAME_KEYS or (not (node.key or node.rows) and _names_by_role(node)):
            parent.rows.append(node.fields | {"Als": _heading(node.key or parent.key)})  # "trainer", or "author"
        elif node.rows:  # It only wraps them, or is a small group.
            parent.rows += (node.fields | row for row in node.rows)
        else:
            for heading, value in (*node.fields.items(), (node.key, text)):
                self.add(heading, value)


def may_hold_records(source: str) -> bool:
    """A quick look, which spares most files the search. The people in JSON-LD are authors and staff."""
    by_role = (source.count(role[1:] + end) for role in _ROLES for end in ('":', ":"))  # in either case
    return '"@type"' not in source and (
        len(_NAMED.findall(source)) >= _FEWEST_ROWS
        or len(_NEXT_ROW.findall(source)) + 1 >= _FEWEST_ROWS
        or _ARRAY_OF_NAMES.search(source) is not None
        or max(by_role) >= _FEWEST_ROWS
    )


def read_records(found: Collector, script: Script, origin: Origin) -> None:
    """Collect the tables in a script or in JSON."""
    records = Records(found, origin)

    def text_of(code: str) -> str:
        return next((literal.text for literal in script.literals_in(code)), code)

    for token in _CODE_TOKEN.finditer(script.code):
        if token["value"]:
            records.add(text_of(token["key"]), text_of(token["value"]))
        elif token["named"] or token["opening"]:
            records.open(text_of(token["key"] or ""))
        elif token["item"]:
            records.add_item(text_of(token["item"]))
        else:
            records.close()


@lru_cache(maxsize=1024)  # Each record repeats the keys.
def _heading(key: str) -> str:
    words = " ".join(_WORD_OF_KEY.findall(key, 0, _LONGEST_CELL)).lower()
    return next((name for name, pattern in _NAME_KEYS.items() if pattern.fullmatch(words)), words.capitalize())


def _rank(heading: str) -> int:
    """Keys come in any order, but the parts of a name or an address have to stand side by side."""
    return next((at for at, start in enumerate(_FIRST_COLUMNS) if heading.startswith(start)), len(_FIRST_COLUMNS))


def _names_by_role(node: _Node) -> bool:
    return any(heading.lower() in _ROLES for heading in node.fields)


def _titles(node: _Node) -> list[str]:
    """A class or a team is the key or a field of what holds its people."""
    title = " ".join(filter(None, (_heading(node.key), node.fields.get("Name"))))
    fields = (f"{heading} {text}" for heading, text in node.fields.items() if heading != "Name")
    return list(filter(None, (title, *fields)))


def _table(node: _Node) -> list[str]:
    """Return its rows, if it has enough."""
    if len(node.lines) >= _FEWEST_ROWS:
        return node.lines
    if len(node.items) >= _FEWEST_ROWS and all(re.fullmatch(_NAME, item) for item in node.items[: _FEWEST_ROWS - 1]):
        return node.items
    if len(node.rows) < _FEWEST_ROWS:
        return []
    keys = dict.fromkeys(heading for row in node.rows for heading in row)
    columns = sorted(keys, key=_rank)[:_MOST_COLUMNS]
    return ["\t".join(columns), *("\t".join(row.get(heading, "") for heading in columns) for row in node.rows)]
