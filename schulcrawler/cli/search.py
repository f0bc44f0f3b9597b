"""`schulcrawler search`: on which sites and pages does a contact stand?"""

from itertools import groupby
from pathlib import Path

from schulcrawler.cli.parser import Parser
from schulcrawler.config.options import DEFAULTS
from schulcrawler.findings.search import SearchedSite, searching, site_folders
from schulcrawler.system.errors import AuditError, Exit, UsageError
from schulcrawler.system.printable import complain, say

_NOT_COMPLETE = {"partial": "was partial", "failed": "failed", None: "is still running or was cut off"}


def main(parser: Parser, arguments: list[str]) -> Exit:
    parser.add_argument(
        "text", metavar="TEXT", help="An address, number, URL or domain in any spelling, or part of one."
    )
    parser.add_argument("--out", type=Path, default=DEFAULTS["out"], metavar="DIR", help="The folder of reports.")
    given = parser.read(arguments)
    return _search(given.text.strip(), given.out.expanduser())


def _search(text: str, out: Path) -> Exit:
    if not text:
        raise UsageError("give a text to search for")
    searched = found = unreadable = 0
    caveats = []
    for folder in site_folders(out):
        try:
            with searching(folder, text) as site:
                found += _print_sightings(site)
        except AuditError as error:
            complain(error)
            unreadable += 1
            continue
        searched += 1
        if site.status != "complete":
            caveats.append(f"The last audit of {site.label} {_NOT_COMPLETE[site.status]}, so it may hold more.")
    sites = "1 site" if searched == 1 else f"{searched} sites"
    if searched:
        say(f"Found on {found} of {sites}." if found else f"Not found in the stored pages of {sites}.")
    for caveat in caveats:
        say(caveat)
    if unreadable:
        say(f"Sites that could not be searched: {unreadable}")
    return Exit.NO_AUDIT if unreadable else Exit.OK


def _print_sightings(site: SearchedSite) -> bool:
    is_found = False
    for (kind, value), sightings in groupby(site.sightings, lambda sighting: (sighting.kind, sighting.value)):
        if not is_found:
            say(f"{site.label} (audited {site.audited_at[:10]})")
        is_found = True
        say(f"  {value} ({kind})")
        for sighting in sightings:
            stale = f"  (not rechecked; last seen {sighting.last_seen[:10]})" if sighting.last_seen else ""
            say(f"    {sighting.url}{stale}")
    return is_found
