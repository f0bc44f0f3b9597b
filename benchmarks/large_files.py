"""Single files of great size."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import xlsxwriter

from benchmarks.rig import checkouts, processor_cost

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


def second_audit() -> Iterator[str]:
    """A page that is not read whole keeps its earlier hits, which must not cost more than finding them did."""
    with tempfile.TemporaryDirectory() as folder:
        addresses = "".join(f"<p>tilda.probe{number}@example.org" for number in range(20_000))
        needs_browser = '<a href="javascript:uncrypt([3,1,4,1,5,9,2,6,5,3])">Frau Probe</a>'
        Path(folder, "index.html").write_text(f"<!doctype html>{addresses}{needs_browser}")
        yield from _audits("20,000 addresses on a page that is not read whole", Path(folder), times=2)


def refused_file() -> Iterator[str]:
    with tempfile.NamedTemporaryFile(suffix=".pdf") as file:
        file.write(b"%PDF-1.4\n")
        file.truncate(300 << 20)
        for name, checkout in checkouts():
            yield f"extract refuses 300 MB, {name}: {processor_cost(checkout, 'extract', 'all', file.name)}"


def _audits(title: str, site: Path, times: int = 1) -> Iterator[str]:
    for name, checkout in checkouts():
        with tempfile.TemporaryDirectory() as out:
            cost = "; again ".join(processor_cost(checkout, "crawl", str(site), "--out", out) for _ in range(times))
            report = json.loads(next(Path(out).glob("*/report.json")).read_bytes())
        found = sum(one["kind"] in ("email", "phone") and one["confidence"] == "high" for one in report["findings"])
        yield f"{title}, {name}: {cost}; {report['crawl']['status']}, {found:,} contacts"
