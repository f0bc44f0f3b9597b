"""A folder of PDFs and office files, on one core and on two."""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median

import xlsxwriter

from benchmarks.rig import SCHULCRAWLER, measure

_ROUNDS = 3
_WORDS = ("Liebe", "Eltern", "die", "Klasse", "fährt", "am", "Montag", "zum", "Sportfest", "bitte", "Sekretariat")
_LETTERS = {"pdf": 100, "docx": 40, "odt": 20}
_SHEETS = 40


def on_two_cores() -> Iterator[str]:
    if not shutil.which("soffice"):
        sys.exit("This benchmark needs: apt install libreoffice-writer")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        files = write_documents(scratch / "site")
        audits: dict[str, list[float]] = {"0": [], "0,1": []}
        extracts: dict[str, list[float]] = {"0": [], "0,1": []}
        pairs = []
        for number in range(_ROUNDS):
            pairs.append(_side_by_side(files))
            for cores in audits:
                command, out = ("taskset", "-c", cores, *SCHULCRAWLER), scratch / f"{number} {cores}"
                audits[cores].append(measure(*command, "crawl", scratch / "site", "--out", out).seconds)
                extracts[cores].append(measure(*command, "extract", "all", *files).seconds)
        read = len(json.loads(next(out.glob("*/report.json")).read_bytes())["pages"])
    for title, times in ((f"An audit of {read} documents", audits), ("extract on them", extracts)):
        one, two = map(median, times.values())
        yield f"{title}: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast (must 1.7)"
    # Two virtual cores may be two threads of one.
    ceiling = 2 * median(extracts["0"]) / median(pairs)
    yield f"  this machine's ceiling: two separate runs of extract, one a core, do {ceiling:.2f} times the work of one"


def _side_by_side(files: list[Path]) -> float:
    def on_core(core: int) -> float:
        return measure("taskset", "-c", core, *SCHULCRAWLER, "extract", "all", *files).seconds

    with ThreadPoolExecutor() as threads:
        return mean(threads.map(on_core, (0, 1)))


def write_documents(folder: Path) -> list[Path]:
    """Letters of 1 to 30 pages from LibreOffice, and timetables of 30 to 600 rows."""
    chance = random.Random(200)
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        for suffix, count in _LETTERS.items():
            sources = [Path(scratch, f"brief-{number}.txt") for number in range(count)]
            for source in sources:
                pages = (_page(chance) for _ in range(chance.randint(1, 30)))
                source.write_text("\n".join(pages), encoding="utf-8-sig")
            profile = f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"
            command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", str(folder)]
            subprocess.run([*command, *sources], capture_output=True, check=True)
    for number in range(_SHEETS):
        with xlsxwriter.Workbook(folder / f"plan-{number}.xlsx") as book:
            sheet = book.add_worksheet()
            for row in range(chance.randint(30, 600)):
                sheet.write_row(row, 0, (row, *chance.choices(_WORDS, k=5), "" if row % 20 else _address(chance)))
    return sorted(folder.iterdir())


def _page(chance: random.Random) -> str:
    paragraphs = (" ".join(chance.choices(_WORDS, k=80)) + "." for _ in range(7))
    return "\n".join([*paragraphs, f"Fragen an {_address(chance)}, Tel. 030 23125{chance.randint(100, 199)}"])


def _address(chance: random.Random) -> str:
    return f"tilda.probe{chance.randrange(200)}@example.org"
