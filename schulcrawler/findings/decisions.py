"""accepted.toml in a site's folder: what its owner has accepted, or marked as no contact."""

import datetime
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from schulcrawler.config.options import Text
from schulcrawler.config.toml_files import parse, records_in, require_known_keys, tables_in, text_of
from schulcrawler.languages.wording import Message
from schulcrawler.store.lock import locked
from schulcrawler.system import clock
from schulcrawler.system.errors import AuditError, UsageError, cannot_write, located
from schulcrawler.system.files import replacing

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

FILE_NAME = "accepted.toml"
FORMAT = 2
_TAKEN_BACK = ".taken-back.json"
_NEW_FILE = f"""\
# Written by `schulcrawler accept` and `schulcrawler review`. Every later audit of this site applies it.
# You may edit it. Delete a [[decision]] or one of its values to take that back.
version = {FORMAT}
"""
_HINTS = {
    "id": 'give a name in quotes, such as "staff"',
    "no_contact": "give true or false",
    "reason": "say in quotes why they may stay",
    "values": 'give a list such as ["info@example.org"]',
    "pages": 'give a list of paths such as ["/impressum"]',
    "only_on": 'give each value its pages, as in "info@example.org" = ["/impressum"]',
    "by": "give a name in quotes",
    "until": "give a date such as 2027-07-31",
    "date": "give a date such as 2027-07-31",
}


class Decision(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Values that may stay on the site. Unlike a rule of the config file, it holds no globs of values."""

    id: Text = field(default_factory=lambda: secrets.token_hex(3))
    date: datetime.date = field(default_factory=clock.today)
    by: Text | None = None
    reason: Text
    no_contact: bool = False  # the finder was wrong
    until: datetime.date | None = None
    pages: tuple[Text, ...] = ()  # globs; none means the whole site
    values: tuple[Text, ...]
    only_on: dict[Text, Annotated[tuple[Text, ...], Meta(min_length=1)]] = {}  # for values that hold on fewer pages


class _TakenBack(Struct):
    version: Literal[1] = 1
    decisions: dict[str, Decision] = {}  # each as it was before its last change


def load_decisions(folder: Path) -> list[Decision]:
    """Return a site's decisions, the oldest first. Raises UsageError for a file that is not valid."""
    return _decisions_in(_text_of(folder), folder / FILE_NAME)


def add_decision(folder: Path, decision: Decision) -> None:
    """Append a decision to the site's file, or put it in place of the one with its id."""
    import tomlkit

    table = tomlkit.table()
    table.update(msgspec.to_builtins(decision, builtin_types=[datetime.date]))
    table["values"] = tomlkit.item(list(decision.values)).multiline(True)
    with _editing(folder) as document:
        if not document.get("decision"):
            document.pop("decision", None)
            document.add(tomlkit.nl()).add("decision", tomlkit.aot())
        tables = document["decision"]
        if same := [index for index, other in enumerate(tables) if other.get("id") == decision.id]:
            tables[same[0]] = table
        else:
            tables.append(table)
        document["version"] = FORMAT


def remove_decision(folder: Path, decision_id: str, values: Collection[str] = ()) -> Decision:
    """Take back a decision, or only some of its values. Returns it as it was."""
    with _editing(folder) as document:
        tables = document.get("decision", [])
        index = next((index for index, table in enumerate(tables) if table.get("id") == decision_id), None)
        if index is None:
            raise UsageError(f"there is no decision '{decision_id}' in {folder / FILE_NAME}")
        decision = msgspec.convert(tables[index].unwrap(), Decision)
        if values and not set(decision.values) <= set(values):
            for value in set(decision.values) & set(values):
                tables[index]["values"].remove(value)
                tables[index].get("only_on", {}).pop(value, None)
        else:
            del tables[index]
        if not tables:
            del document["decision"]
    return decision


def keep_taken_back(folder: Path, decision: Decision) -> None:
    """Keep a decision as it was, so that taking it back can be undone until the next audit."""
    try:
        with locked(folder / ".accepted.lock"), replacing(folder / _TAKEN_BACK) as file:
            file.write(msgspec.json.encode(_TakenBack(decisions=taken_back(folder) | {decision.id: decision})))
    except OSError as error:
        raise cannot_write(folder / _TAKEN_BACK, error) from None


def taken_back(folder: Path) -> dict[str, Decision]:
    """Return the decisions that were taken back since the last audit, by id."""
    with suppress(OSError, ValueError):
        return msgspec.json.decode((folder / _TAKEN_BACK).read_bytes(), type=_TakenBack).decisions
    return {}


def forget_taken_back(folder: Path) -> None:
    """Delete them, since they hold contacts."""
    (folder / _TAKEN_BACK).unlink(missing_ok=True)


@contextmanager
def _editing(folder: Path) -> Iterator["TOMLDocument"]:
    """Keeps the owner's comments, and lets one writer in at a time."""
    import tomlkit

    path = folder / FILE_NAME
    try:
        with locked(folder / ".accepted.lock"):
            text = _text_of(folder).strip("\n") + "\n"
            _decisions_in(text, path)
            document = tomlkit.parse(text if text.strip() else _NEW_FILE)
            yield document
            _decisions_in(text := tomlkit.dumps(document), path)
            with replacing(path) as file:
                file.write(text.encode())
    except OSError as error:
        raise cannot_write(path, error) from None


def _text_of(folder: Path) -> str:
    try:
        return text_of((folder / FILE_NAME).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise AuditError(Message("cannot_read", path=folder / FILE_NAME, why=error.strerror)) from None


def _decisions_in(text: str, path: Path) -> list[Decision]:
    with located(path):
        document = parse(text, FORMAT, oldest=1)
        require_known_keys(document, ("version", "decision"))
        decisions = records_in(document, "decision", Decision, _HINTS)
        ids = [table.get("id") for table in tables_in(document, "decision")]
        if None in ids or len(set(ids)) < len(ids):
            raise UsageError(Message("decision_without_id"))
    return decisions
