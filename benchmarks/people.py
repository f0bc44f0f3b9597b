"""The search by person on a large store, and what the text index and a watch list add to an audit."""

import random
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.rig import MANUALS, SCHULCRAWLER, measure, nginx
from schulcrawler.audit.watch_list import WatchList
from schulcrawler.config.watch_list import read_watch_list
from schulcrawler.finders.passages import Passage, passages_of, searched_segments
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.model import Content, Hit, Reading
from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read
from schulcrawler.search.lookup import search
from schulcrawler.store.database import STORE_NAME, Store

PAGES = 100_000
ROUNDS = 3
# Many are ordinary words of an English manual too, which is what makes a list costly.
_GIVEN = """Anna Ben Clara David Emma Finn Greta Hans Işıl Jörg Karl Lena Max Nora Ole Paul Rosa Sara Tim Ute Vera Will
    Mark Grant Bill Art Ada Ida Eva Jan Leo Mia Zoe Łukasz José Ali Uwe Olga Ian Anna-Lena""".split()  # noqa: SIM905
_SURNAMES = """Probe Muster Beispiel Müller Weiß Öztürk Żółć Page Long Short Key Lock Block Field Row Link Case Day Best
    Low Small Free Good Post Read Tree Hash Green White Brown Black Young King Hall Hill Wood Price Cook Bell West
    Klein Groß Koch Wolf Lang Jung Berg Winter Sommer Probe-Muster""".split()  # noqa: SIM905


def _fill(folder: Path) -> float:
    """Each page has 200 words, three names, an address of its own, and a namesake of Tilda Probe in its footer."""
    chance = random.Random(PAGES)
    words = ["".join(chance.choices("abdeghiklmnorstuäö", k=chance.randint(1, 10))) for _ in range(20_000)]
    with closing(Store(folder, "https://www.example.org/")) as store:
        pages = store.begin("benchmark").pages
        for number in range(PAGES):
            names = [f"{chance.choice(_GIVEN)} {chance.choice(_SURNAMES)}" for _ in range(3)]
            names += ["Tilda Probe"] if number % 2_000 == 0 else []
            text = f"{' '.join(chance.choices(words, k=200))}\n{', '.join(names)}\nLeitung: Hans Probe"
            url, address = f"https://www.example.org/{number}", f"{chance.choice(words)}{number}@example.org"
            hits = [Hit("email", value, "html", "text", value, value) for value in (address, "info@example.org")]
            pages.save(url, url, "page", 1, Reading(), hits, is_whole=True, passages=[Passage(text, "html", "text")])
        store.commit()
        return _processor_seconds(store.update_text_index)


def large_store() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "site")
        indexing = _fill(folder)
        yield f"{PAGES:,} pages: indexed in {indexing:.0f} s, store {(folder / STORE_NAME).stat().st_size / 1e6:.0f} MB"
        for name in ("Tilda Probe", "Jörg Müller", "Nie Genannt"):
            (site,) = search([folder], name).sites
            seconds = median(measure(*SCHULCRAWLER, "search", name, "--out", scratch).seconds for _ in range(5))
            yield f"  search {name!r}, {len(site.mentions or ()):,} places: {seconds:.2f} s (must 1)"


def _processor_seconds(work: Callable[[], object]) -> float:
    """Of this process and its children. A share of a tenth would be lost in the noise of the clock."""

    def spent() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    work()
    return spent() - before


def _store_text(folder: Path, contents: list[Content]) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch, closing(Store(Path(scratch), "")) as store:
        pages = store.begin("benchmark").pages
        for number, content in enumerate(contents):
            passages = passages_of([content], mask_passwords)
            pages.save(str(number), "", "page", 1, Reading(), [], is_whole=True, passages=passages)
        store.commit()
        store.update_text_index()


def _watch(path: Path, contents: list[Content]) -> None:
    with closing(WatchList(read_watch_list(str(path))[0])) as watch:
        for content in contents:
            for segment in searched_segments(content, mask_passwords):
                watch.finder.find(segment.text)


def share_of_audit() -> Iterator[str]:
    root = MANUALS["PostgreSQL"]
    contents = [read(File(path.read_bytes(), f"http://a/{path.name}")) for path in root.glob("*.html")]
    with nginx([root]) as server, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        path = folder / "watch.txt"
        path.write_text("".join(f"{given} {surname}\n" for given in _GIVEN for surname in _SURNAMES))

        def audit(*options: object) -> None:
            out = tempfile.mkdtemp(dir=folder)
            fast = ("--delay", 0, "--concurrency", 8, "--max-pages", 0)
            measure(*SCHULCRAWLER, "crawl", server.urls[0], "--out", out, *fast, *options)

        works = (
            audit,
            lambda: audit("--watch", path),
            lambda: _watch(path, contents),
            lambda: _store_text(folder, contents),
        )
        rounds = [[_processor_seconds(work) for work in works] for _ in range(ROUNDS)]
    plain, watched, watching, storing = map(median, zip(*rounds, strict=True))
    yield f"PostgreSQL manual, processor time of an audit: {plain:.2f} s"
    yield f"  storing and indexing its text, alone: {storing:.2f} s, {storing / plain:.1%} (aim 8%)"
    yield f"  with {len(_GIVEN) * len(_SURNAMES):,} watched names: {watched:.2f} s, {watched / plain - 1:+.1%}"
    yield f"  reading that list and finding its names, alone: {watching:.2f} s, {watching / plain:.1%} (must 10%)"
