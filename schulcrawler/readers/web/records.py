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
_CODE_TOKEN = re.compile(
    rf"(?:(?P<key>{LITERAL}|(?<![\w$])[\w$]++)\s*+(?::\s*+(?P<value>{LITERAL}|\d++)|[:=]\s*+(?P<named>[\[{{])))"
    r"|(?P<opening>[\[{])|[\]}]"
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

    def close(self, text: str = "") -> None:
        """`text` is all that an element holds, which makes it a field."""
        if len(self._open) == 1:
            return
        node, parent = self._open.pop(), self._open[-1]
        if len(node.rows) >= _FEWEST_ROWS:
            self._found.add_text(_table(node, parent), self._origin, _KINDS)
        elif node.fields.keys() & _NAME_KEYS:
            parent.rows.append(node.fields | {"Als": _heading(node.key or parent.key)})  # "trainer", or "author"
        elif node.rows:  # It only wraps them, or is a small group.
            parent.rows += (node.fields | row for row in node.rows)
        else:
            for heading, value in (*node.fields.items(), (node.key, text)):
                self.add(heading, value)


def may_hold_records(source: str) -> bool:
    """A quick look, which spares most files the search. The people in JSON-LD are authors and staff."""
    return len(_NAMED.findall(source)) >= _FEWEST_ROWS and '"@type"' not in source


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
        else:
            records.close()


@lru_cache(maxsize=1024)  # Each record repeats the keys.
def _heading(key: str) -> str:
    words = " ".join(_WORD_OF_KEY.findall(key, 0, _LONGEST_CELL)).lower()
    return next((name for name, pattern in _NAME_KEYS.items() if pattern.fullmatch(words)), words.capitalize())


def _rank(heading: str) -> int:
    """Keys come in any order, but the parts of a name or an address have to stand side by side."""
    return next((at for at, start in enumerate(_FIRST_COLUMNS) if heading.startswith(start)), len(_FIRST_COLUMNS))


def _table(node: _Node, parent: _Node) -> str:
    """A class or a team is the key or a field of what holds its people."""
    titles = (
        " ".join(filter(None, (_heading(one.key), one.fields.get("Name"))))
        + "".join(f"\n{heading} {text}" for heading, text in one.fields.items() if heading != "Name")
        for one in (parent, node)
    )
    keys = dict.fromkeys(heading for row in node.rows for heading in row)
    columns = sorted(keys, key=_rank)[:_MOST_COLUMNS]
    rows = ("\t".join(row.get(heading, "") for heading in columns) for row in node.rows)
    return "\n".join([*filter(None, titles), "\t".join(columns), *rows])
