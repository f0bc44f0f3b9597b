"""Reads sites.toml in `out`, the list of sites that the review page keeps."""

from pathlib import Path

from schulcrawler.config.plans import FORMAT, SITES_NAME, Plan, plans_in
from schulcrawler.config.toml_files import parse, text_of
from schulcrawler.languages.wording import Message
from schulcrawler.system.errors import AuditError, located

_NEW_FILE = (
    "# The sites that `schulcrawler review` lists and `schulcrawler run` audits. You may edit this file.",
    f"version = {FORMAT}",
)


def listed_plans(out: Path) -> list[Plan]:
    """Return a plan for each site on the list, in its order. Raises `AuditError` if the file is not valid."""
    return plans_of(out / SITES_NAME, out)


def plans_of(path: Path, out: Path) -> list[Plan]:
    """Like `listed_plans`, for a list under another name."""
    with located(str(path)):
        if not parse(text_or_new(path), FORMAT).get("site"):
            return []
    return plans_in(path, {"out": str(out)}).plans


def text_or_new(path: Path) -> str:
    """Return the text of a list, or that of an empty one if there is none."""
    try:
        return text_of(path.read_bytes())
    except FileNotFoundError:
        return "\n".join(_NEW_FILE)
    except OSError as error:
        raise AuditError(Message("cannot_open", path=path, why=error.strerror)) from None
