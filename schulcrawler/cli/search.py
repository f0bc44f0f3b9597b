"""`schulcrawler search`: on which sites and pages does a contact stand?"""

import sys
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from schulcrawler.errors import AuditError, Exit, UsageError
from schulcrawler.report.printable import printable

if TYPE_CHECKING:
    from schulcrawler.audit.search import SearchedSite

_NOT_COMPLETE = {"partial": "was partial", "failed": "failed", None: "is still running or was cut off"}


def search(
    text: Annotated[str, typer.Argument(help="An address, number, URL or domain in any spelling, or part of one.")],
    out: Annotated[Path, typer.Option(help="The folder of reports.", metavar="DIR")] = Path("reports"),
) -> None:
    """Say on which audited sites and pages a value stands. Makes no request."""
    try:
        status = _search(text.strip(), out.expanduser())
    except AuditError as error:
        _complain(error)
        status = error.status
    raise typer.Exit(status)


def _search(text: str, out: Path) -> Exit:
    from schulcrawler.audit.search import searching, site_folders

    if not text:
        raise UsageError("give a text to search for")
    searched = found = unreadable = 0
    caveats = []
    for folder in site_folders(out):
        try:
            with searching(folder, text) as site:
                found += _print_sightings(site)
        except AuditError as error:
            _complain(error)
            unreadable += 1
            continue
        searched += 1
        if site.status != "complete":
            caveats.append(f"The last audit of {site.label} {_NOT_COMPLETE[site.status]}, so it may hold more.")
    sites = "1 site" if searched == 1 else f"{searched} sites"
    if searched:
        _say(f"Found on {found} of {sites}." if found else f"Not found in the stored pages of {sites}.")
    for caveat in caveats:
        _say(caveat)
    if unreadable:
        _say(f"Sites that could not be searched: {unreadable}")
    return Exit.NO_AUDIT if unreadable else Exit.OK


def _print_sightings(site: "SearchedSite") -> bool:
    is_found = False
    for (kind, value), sightings in groupby(site.sightings, lambda sighting: (sighting.kind, sighting.value)):
        if not is_found:
            _say(f"{site.label} (audited {site.audited_at[:10]})")
        is_found = True
        _say(f"  {value} ({kind})")
        for sighting in sightings:
            stale = f"  (not rechecked; last seen {sighting.last_seen[:10]})" if sighting.last_seen else ""
            _say(f"    {sighting.url}{stale}")
    return is_found


def _say(line: str) -> None:
    print(printable(line))


def _complain(error: AuditError) -> None:
    print(printable(f"schulcrawler: {error}"), file=sys.stderr)
