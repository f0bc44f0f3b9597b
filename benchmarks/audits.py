"""Whole audits: of two real manuals, of generated large sites, and of fifty small ones."""

import json
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.rig import MANUALS, SCHULCRAWLER, THIS_CHECKOUT, Cost, checkouts, measure, nginx

ROUNDS = 3
_STOCK = (sys.executable, Path(__file__).with_name("stock_scrapy.py"))
_WORDS = ("Schule", "Klasse", "Fahrt", "Chor", "Sport", "Fest", "Eltern", "Woche", "Garten", "mit", "und", "der", "im")


def _audit(url: str, out: Path, checkout: Path = THIS_CHECKOUT) -> Cost:
    flags = ("--out", out, "--delay", 0, "--concurrency", 8, "--max-pages", 0)
    return measure(*SCHULCRAWLER, "crawl", url, *flags, checkout=checkout)


def _json(out: Path, name: str) -> Any:
    return json.loads(next(out.glob(f"*/{name}")).read_bytes())


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"The comparison would be unfair: {complaint}")


def manuals() -> Iterator[str]:
    for name, root in MANUALS.items():
        with nginx([root]) as server, tempfile.TemporaryDirectory() as scratch:
            url, listing = server.urls[0], Path(scratch, "pages")
            times: dict[str, list[float]] = {"ours": [], "extract": [], "follow": [], "download": []}
            baseline = []
            for number in range(ROUNDS):
                out = Path(scratch, str(number))
                baseline += [_audit(url, out.with_suffix(".baseline"), other).seconds for _, other in checkouts()[1:]]
                server.body_bytes()
                times["ours"].append(_audit(url, out).seconds)
                first_bytes = server.body_bytes()
                ours = {
                    page["url"] for page in _json(out, "report.json")["pages"] if page["content_type"] == "text/html"
                }
                for mode in ("extract", "follow", "download"):
                    times[mode].append(measure(*_STOCK, mode, url, listing).seconds)
                    _require(ours >= set(listing.read_text().split()), f"the baseline '{mode}' read further pages")
            server.body_bytes()
            again = _audit(url, out)
            own, extract, follow, download = map(median, times.values())
            yield f"{name} manual, {len(ours)} pages: whole audit {own:.2f} s"
            if baseline:
                yield f"  baseline {median(baseline):.2f} s: {own / median(baseline):.2f} of its time"
            yield f"  stock Scrapy with finders {extract:.2f} s: {extract / own:.1f} times as fast (must 3.5)"
            yield f"  stock Scrapy following links {follow:.2f} s: {own / follow:.2f} of its time (must 0.85)"
            yield f"  stock Scrapy only downloading {download:.2f} s: {own / download:.2f} of its time (aim 1)"
            yield f"  repeated: {again.seconds:.1f} s, {server.body_bytes() / first_bytes:.2%} of the bytes (must 5%)"


def _generate(root: Path, pages: int) -> None:
    """A tree of pages, each with a contact of its own and one in the footer."""
    chance = random.Random(pages)
    root.mkdir()
    for number in range(pages):
        children = range(10 * number + 1, min(10 * number + 11, pages))
        links = "".join(f'<li><a href="/{child}.html">Seite {child}</a>' for child in children)
        text = " ".join(chance.choices(_WORDS, k=200))
        (root / (f"{number}.html" if number else "index.html")).write_text(
            f'<!doctype html><html lang="de"><title>Seite {number}</title><a href="/">Start</a><p>{text}'
            f"<p>Fragen an tilda.probe{number}@example.org<ul>{links}</ul><footer>info@example.org</footer>"
        )


def _seconds_to_open(report: Path) -> float:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        no_network = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=no_network).new_page()
        began = time.perf_counter()
        page.goto(report.as_uri())
        page.evaluate("new Promise(requestAnimationFrame)")
        return time.perf_counter() - began


def large_sites() -> Iterator[str]:
    per_page = []
    for pages in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as scratch:
            root, out = Path(scratch, "site"), Path(scratch, "out")
            _generate(root, pages)
            with nginx([root]) as server:
                cost = _audit(server.urls[0], out)
            _require(_json(out, "summary.json")["counts"]["open"] == pages + 1, "contacts were missed")
            per_page.append(cost.seconds / pages)
            opening = _seconds_to_open(next(out.glob("*/report.html")))
        yield (
            f"{pages:,} pages: {cost.seconds:.0f} s, {per_page[-1] * 1000:.2f} ms a page, "
            f"peak {cost.peak_mb:.0f} MB (must 250); the HTML report opens in {opening:.1f} s"
        )
    yield f"  time a page: {per_page[1] / per_page[0]:.2f} times that of the smaller site (must 1.3)"


def fifty_sites() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        root, file = Path(scratch, "site"), Path(scratch, "sites.toml")
        _generate(root, 30)
        with nginx([root] * 50) as server:
            file.write_text("".join(f'[[site]]\nstart = "{url}"\n' for url in server.urls))
            cost = measure(*SCHULCRAWLER, "run", file, "--out", scratch)
        totals = json.loads(Path(scratch, "overview.json").read_bytes())["totals"]
    _require((totals["complete"], totals["open"]) == (50, 50 * 31), "sites were missed")
    yield f"50 sites of 30 pages: {cost.seconds:.0f} s (must 60), {cost.peak_mb:.0f} MB in all (must 1000)"


def extract_start() -> Iterator[str]:
    text = "Fragen an t.probe@example.org, Tel. 030 23125100 oder www.example.org/kontakt."
    seconds = median(measure(*SCHULCRAWLER, "extract", "all", stdin=text).seconds for _ in range(21))
    yield f"extract on a short text: {seconds:.2f} s (must 0.4)"


def extract_streaming() -> Iterator[str]:
    piece = " ".join(_WORDS) * 30 + " Fragen an t.probe@example.org, Tel. 030 23125100, www.example.org/kontakt. "
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        for megabytes in (10, 100):
            file.seek(0)
            file.write(piece * (megabytes * 1_000_000 // len(piece)))
            file.flush()
            cost = measure(*SCHULCRAWLER, "extract", "all", file.name)
            yield f"extract on {megabytes} MB in one line: {cost.seconds:.1f} s, peak {cost.peak_mb:.0f} MB"
