"""Single files of great size. With BASELINE=path, another checkout is measured in the same run."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import xlsxwriter

_THIS_CHECKOUT = Path(__file__).parents[1]
_ROWS = 100_000
_GIVEN_NAMES = ("Tilda", "Jonas", "Derya", "Marek", "Lena", "Ole", "Amira")
_SURNAMES = ("Probe", "Adler", "Brandt", "Celik", "Dorn", "Engel", "Fink", "Graf", "Hahn", "Iske", "Jung")


def large_sheet() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        with xlsxwriter.Workbook(Path(folder, "liste.xlsx")) as book:
            sheet = book.add_worksheet("Eltern")
            sheet.write_row(0, 0, ("Name", "E-Mail", "Telefon"))
            for row in range(1, _ROWS + 1):
                given, surname = _GIVEN_NAMES[row % 7], _SURNAMES[row % 11]
                address = f"{given}.{surname}{row}@example.org".lower()
                # No range that is set aside for fiction has so many numbers.
                sheet.write_row(row, 0, (f"{given} {surname}", address, f"030 23125{row:06}"))
        yield from _audits(f"A sheet of {_ROWS:,} rows", Path(folder))


def unclosed_tags() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        tags = "".join(f"<font size={number}><p>" for number in range(430_000))
        Path(folder, "index.html").write_text(f"<!doctype html>{tags}t.probe@example.org")
        yield from _audits("9 MB of unclosed tags", Path(folder))


def refused_file() -> Iterator[str]:
    with tempfile.NamedTemporaryFile(suffix=".pdf") as file:
        file.write(b"%PDF-1.4\n")
        file.truncate(300 << 20)
        for name, checkout in _checkouts():
            yield f"extract refuses 300 MB, {name}: {_cost(checkout, 'extract', 'all', file.name)}"


def _audits(title: str, site: Path) -> Iterator[str]:
    for name, checkout in _checkouts():
        with tempfile.TemporaryDirectory() as out:
            cost = _cost(checkout, "crawl", str(site), "--out", out)
            report = json.loads(next(Path(out).glob("*/report.json")).read_bytes())
        found = sum(one["kind"] in ("email", "phone") and one["confidence"] == "high" for one in report["findings"])
        yield f"{title}, {name}: {cost}; {report['crawl']['status']}, {found:,} contacts"


def _checkouts() -> list[tuple[str, Path]]:
    baseline = os.environ.get("BASELINE")
    return [("this checkout", _THIS_CHECKOUT), *([("baseline", Path(baseline))] if baseline else [])]


def _cost(checkout: Path, *arguments: str) -> str:
    """The processor time of a command and its workers, and the peak memory of the largest of them."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", "schulcrawler", *arguments]
    seconds, peak_kb = subprocess.run(command, cwd=checkout, capture_output=True, check=True).stdout.split()
    return f"{float(seconds):.1f} s of processor time, {int(peak_kb) / 1000:.0f} MB"


# A process of its own, since a child starts with its parent's peak. As a subreaper, it also gets the workers that
# outlive the command.
_LAUNCHER = """
import contextlib, ctypes, os, resource, subprocess, sys
ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
with contextlib.suppress(ChildProcessError):
    while True:
        os.wait()
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
