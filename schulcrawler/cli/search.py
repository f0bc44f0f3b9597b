"""`schulcrawler search`: on which sites and pages does a person or a contact stand?"""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import msgspec

from schulcrawler.cli.parser import Parser
from schulcrawler.config.options import DEFAULTS
from schulcrawler.search.lookup import SearchedSite, SearchHit, SearchResult, search, site_folders
from schulcrawler.system.errors import Exit
from schulcrawler.system.printable import complain, say

_NOT_COMPLETE = {"partial": "was partial", "failed": "failed", None: "is still running or was cut off"}


def main(parser: Parser, arguments: list[str]) -> Exit:
    """Print where a text stands."""
    parser.add_argument(
        "text", metavar="TEXT", help="A person's name; or an address, number, URL or domain, or part of one."
    )
    parser.add_argument("--out", type=Path, default=DEFAULTS["out"], metavar="DIR", help="The folder of reports.")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="Default: text.")
    given = parser.read(arguments)
    result = search(site_folders(given.out.expanduser()), given.text)
    for site in result.unsearched:
        complain(site.error)
    # JSON is written in ASCII, so that the terminal's encoding cannot change it.
    for line in [json.dumps(msgspec.to_builtins(result, enc_hook=str))] if given.format == "json" else _lines(result):
        say(line)
    return Exit.NO_AUDIT if result.unsearched else Exit.OK


def _lines(result: SearchResult) -> Iterator[str]:
    found = [site for site in result.sites if site.is_found]
    for site in found:
        yield f"{site.site} (audited {site.audited_at[:10]})"
        for value in site.values:
            # The text shows every place of a watched name, unless it was searched for in some other way.
            if value.kind != "name" or not site.mentions:
                yield f"  {value.value} ({value.kind})"
                yield from _places(value.occurrences)
        if site.mentions:
            yield f"  {result.query} (named in the text)"
            yield from _places(site.mentions)
    if result.sites:
        sites = "1 site" if len(result.sites) == 1 else f"{len(result.sites)} sites"
        yield f"Found on {len(found)} of {sites}." if found else f"Not found in the stored pages of {sites}."
    for site in result.sites:
        yield from _caveats(site)
    if result.unsearched:
        yield f"Sites that could not be searched: {len(result.unsearched)}"


def _places(hits: list[SearchHit]) -> Iterator[str]:
    page = None
    for (url, copy_of), group in groupby(hits, lambda hit: (hit.url, hit.copy_of)):
        places = list(group)
        if copy_of and copy_of != page:
            yield f"    {copy_of}  (only in copies)"
        page, seen = copy_of or url, [place.last_seen for place in places if place.last_seen]
        is_stale = len(seen) == len(places)
        indent = " " * (6 if copy_of else 4)
        yield f"{indent}{'copy: ' if copy_of else ''}{url}{_not_rechecked(max(seen)) if is_stale else ''}"
        for place in places:
            where = ", ".join(dict.fromkeys(filter(None, (place.place, place.location))))
            doubt = f"  (doubtful: {place.confidence_code.sentence})" if place.confidence_code else ""
            stale = _not_rechecked(place.last_seen) if place.last_seen and not is_stale else ""
            yield f"{indent}  {where}: {place.context}{doubt}{stale}"


def _not_rechecked(last_seen: str) -> str:
    return f"  (not rechecked; last seen {last_seen[:10]})"


def _caveats(site: SearchedSite) -> Iterator[str]:
    if site.status != "complete":
        yield f"The last audit of {site.site} {_NOT_COMPLETE[site.status]}, so it may hold more."
    if site.is_stale:
        yield f"The last audit of {site.site} was on {site.audited_at[:10]}, so it may hold more by now."
    if site.unchecked:
        yield f"Pages and files of {site.site} that could not be read, and may hold more: {site.unchecked:,}"
    if site.mentions is None:
        return
    if not site.has_text:
        yield f"The store of {site.site} holds no text yet, so only its contacts were searched. Audit the site again."
    elif site.pages_without_text:
        count = site.pages_without_text
        yield f"Pages of {site.site} with no stored text, where only contacts were searched: {count:,}"
