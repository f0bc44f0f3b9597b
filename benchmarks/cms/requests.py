"""The requests that an audit makes of a real CMS at the default limits, and the contacts that they bring."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from benchmarks.cms import dokuwiki, mediawiki, school
from benchmarks.cms.servers import Served, missing_packages
from benchmarks.cms.wordpress import BLOCK, CLASSIC, wordpress
from benchmarks.rig import SCHULCRAWLER, checkouts


def on_real_systems() -> Iterator[str]:
    if missing := missing_packages():
        sys.exit(f"This row needs: apt install --no-install-recommends {' '.join(missing)}")
    for title, set_up in (("classic theme, pretty links", CLASSIC), ("block theme, plain links", BLOCK)):
        with wordpress(set_up) as site:
            yield from _audits(f"WordPress, {title}", site, school.work_contacts(school.POSTS), school.UNINTENDED)
    with dokuwiki.dokuwiki() as site:
        unintended = dokuwiki.ON_ORPHAN | dokuwiki.IN_OLD_REVISIONS | dokuwiki.IN_UNLINKED_UPLOADS
        yield from _audits("DokuWiki", site, dokuwiki.ON_PAGES, unintended)
    with mediawiki.mediawiki() as site:
        yield from _audits("MediaWiki", site, mediawiki.ON_PAGES, mediawiki.UNINTENDED)


def _audits(title: str, site: Served, work: Collection[str], unintended: Collection[str]) -> Iterator[str]:
    for name, checkout in checkouts():
        with tempfile.TemporaryDirectory() as out:
            command = [*SCHULCRAWLER, "crawl", site.url, "--delay", "0", "--out", out]
            subprocess.run(command, cwd=checkout, capture_output=True, check=True)
            report = json.loads(next(Path(out).glob("*/report.json")).read_bytes())
        found = {one["value"]: one["severity"] for one in report["findings"] if one["kind"] in ("email", "phone")}
        yield (
            f"{title}, {name}: {len(site.requests()):,} requests, {report['crawl']['status']};"
            f" {len(found.keys() & work)} of {len(work)} work contacts,"
            f" {sum(found.get(value) == 'high' for value in work)} of them high;"
            f" {len(found.keys() & unintended)} of {len(unintended)} unintended ones;"
            f" {len(found.keys() - {*work, *unintended, school.OFFICE})} other values"
        )
