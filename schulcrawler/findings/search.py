"""Looks for a value, or part of one, in the stores of audited sites."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from schulcrawler.finders.accents import unaccented
from schulcrawler.findings.spelling import folded, spellings
from schulcrawler.store.database import STORE_NAME
from schulcrawler.store.read_only import open_read_only
from schulcrawler.store.search import Sighting, StoredSite
from schulcrawler.system.errors import AuditError, UsageError


class SearchedSite(NamedTuple):
    """What a search found on one site, and how far that can be trusted."""

    label: str
    status: str | None  # of its latest audit; None if that has not ended
    audited_at: str
    sightings: Iterator[Sighting]


def site_folders(out: Path) -> list[Path]:
    """The sites in `out`, or `out` itself if it is one site's folder."""
    try:
        folders = [path for path in (out, *sorted(out.iterdir())) if _may_be_site(path)]
    except (FileNotFoundError, NotADirectoryError):
        folders = []
    except OSError as error:
        raise AuditError(f"cannot open {out}: {error.strerror}") from None
    if not folders:
        raise UsageError(f"there are no audits in {out}; name the folder of reports with --out")
    return folders


def _may_be_site(path: Path) -> bool:
    try:
        return any(entry.name in (STORE_NAME, "report.json") for entry in path.iterdir())
    except PermissionError:
        return True  # It has to be named as unsearched, not passed over.
    except (FileNotFoundError, NotADirectoryError):
        return False


@contextmanager
def searching(folder: Path, text: str) -> Iterator[SearchedSite]:
    """Raises AuditError if the store cannot be read, also while its sightings are gone through."""
    with open_read_only(folder / STORE_NAME) as db:
        site = StoredSite(db)
        sightings = site.sightings(_matcher(text, site.region or "DE"))
        yield SearchedSite(site.label, site.status, site.audited_at, sightings)


def _matcher(text: str, region: str) -> Callable[[str], bool]:
    needles = spellings(text, region)
    # A site of another region holds a national number under its own country code.
    needles |= {needle.lstrip("0") for needle in needles if re.fullmatch(r"0\d{7,}", needle)}
    needles |= set(map(unaccented, needles))
    names = unaccented(text).replace(",", " ").split() if re.fullmatch(r"[^\W\d]+(?:[ ,-]+[^\W\d]+)+", text) else []

    def matches(value: str) -> bool:
        value = unaccented(folded(value))
        return any(needle in value for needle in needles) or (bool(names) and all(name in value for name in names))

    return matches
