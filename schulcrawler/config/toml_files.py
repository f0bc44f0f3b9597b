"""Reads the TOML files that users edit, and says what is wrong in one."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import Struct, ValidationError, convert
from msgspec.structs import fields

from schulcrawler.languages.wording import Message
from schulcrawler.system.charset import decode
from schulcrawler.system.errors import UsageError, located, nearest

Record = TypeVar("Record", bound=Struct)
# TOML would read the "\t" of "C:\temp" as a tab.
_WINDOWS_PATH = re.compile(
    r"""^ *(?:start|out|watch|ca_file|browser) *= *"(?:[^"\\\n]|\\\\)*+\\(?!"|u[0-9A-Fa-f]{4})""", re.MULTILINE
)


def text_of(body: bytes) -> str:
    """Return a file's text with plain line ends, in whichever encoding an editor has saved it."""
    return "\n".join(decode(body).splitlines())


def parse(text: str, version: int, *, oldest: int | None = None) -> dict[str, Any]:
    """Return the document. Raises `UsageError` unless it is valid TOML of this version, or from `oldest` on."""
    if path := _WINDOWS_PATH.search(text):
        raise UsageError(Message("backslash_in_toml", line=text.count("\n", 0, path.start()) + 1))
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(Message("bad_toml", why=error)) from None
    if (found := document.get("version", version)) not in range(oldest or version, version + 1):
        raise UsageError(Message("unknown_version", version=repr(found), known=version))
    return document


def tables_in(parent: Mapping[str, Any], name: str) -> list[dict[str, Any]]:
    """Return the entries of an array of tables. `name` is its full, dotted name."""
    tables = parent.get(name.rpartition(".")[2], [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise UsageError(f"begin each entry with [[{name}]], in double brackets")
    return tables


def records_in(parent: Mapping[str, Any], name: str, shape: type[Record], hints: Mapping[str, str]) -> list[Record]:
    """Convert the entries of an array of tables. `hints` says for each key what it must hold."""
    records = []
    for number, table in enumerate(tables_in(parent, name), 1):
        with located(f"[[{name}]] {number}"):
            records.append(_record(table, shape, hints))
    return records


def require_known_keys(table: Mapping[str, Any], known: Mapping[str, object] | tuple[str, ...]) -> None:
    """Raise `UsageError` for a key that is not known, with a hint at what was meant."""
    for key in table:
        if key not in known:
            raise UsageError(f"unknown key '{key}'; {nearest(key, known)}")


def _record(table: dict[str, Any], shape: type[Record], hints: Mapping[str, str]) -> Record:
    require_known_keys(table, hints)
    for field in fields(shape):
        if field.required and field.name not in table:
            raise UsageError(f"{field.name} is missing; {hints[field.name]}")
    if isinstance(table.get("pages"), str):
        table = {**table, "pages": [table["pages"]]}
    try:
        return convert(table, shape)
    except ValidationError as error:
        key = next(key for key in hints if f"$.{key}" in str(error))
        raise UsageError(f"{key} is not valid; {hints[key]}") from None
