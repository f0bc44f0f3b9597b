"""findings.xlsx: one row a finding, the worst first, in the report's language."""

import shutil
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from schulcrawler.config.scope import FOLDER_ORIGIN
from schulcrawler.findings.records import SEVERITY_ORDER, Finding, Occurrence
from schulcrawler.languages.wording import Wording
from schulcrawler.model import Concern
from schulcrawler.report.rows import occurrence_rows
from schulcrawler.store.spool import Spool
from schulcrawler.system.files import make_private_folder
from schulcrawler.system.printable import printable

Row = list[str | int]

# The columns of each worksheet, with their widths in characters.
_COLUMNS = {
    "contacts": {"state": 14, "severity": 10, "value": 42, "kind": 17, "reason": 44, "new": 8, "pages": 9}
    | {"page": 55, "place": 26, "context": 70, "other_pages": 55},
    "inventory": {"value": 70, "kind": 12, "loaded": 12, "pages": 9, "page": 70},
}
_MAX_ROWS = 1_048_575  # of a worksheet, below its headings
_LISTED_PAGES = 10


class XlsxReport:
    """Takes findings with `add`, and sorts them when it is written. Close it when done."""

    def __init__(self, words: Wording, folder: Path) -> None:
        # Rows wait in files of their own. Here, the next report finds and removes those that a kill has left.
        self._scratch = folder / ".findings.xlsx.rows"
        self._words = words
        self._spool = Spool()

    def add(self, finding: Finding) -> None:
        name, row = ("contacts", self._contact(finding)) if finding.is_contact else ("inventory", self._link(finding))
        state = 0 if finding.is_open else 2 if finding.accepted else 1
        level = 10 * state + SEVERITY_ORDER.index(finding.severity)
        is_new = finding.is_open and finding.change == "new"
        weight = finding.loaded or finding.severity_code == Concern.PASSWORD
        page = finding.occurrences[0].page if finding.is_contact else ""  # keeps one page's contacts together
        self._spool.add(name, msgspec.json.encode(row), level=level, is_new=is_new, weight=weight, label=page)

    def extend(self, occurrences: list[Occurrence]) -> None:
        """A row names fewer pages than the finding already holds."""

    def write(self, file: BinaryIO, title: str, created: str) -> None:
        make_private_folder(self._scratch)
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": self._scratch, "use_zip64": True})
        book.set_properties({"title": printable(title), "created": datetime.fromisoformat(created)})
        heading = book.add_format({"bold": True, "bg_color": "#E8EFF7", "bottom": 1})
        for name in _COLUMNS:
            self._fill(book.add_worksheet(self._words(f"sheet.{name}")), name, heading)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, as from any other report

    def close(self) -> None:
        self._spool.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _fill(self, worksheet: Any, name: str, heading: object) -> None:
        for column, (key, width) in enumerate(_COLUMNS[name].items()):
            worksheet.set_column(column, column, width)
            worksheet.write_string(0, column, self._words(f"column.{key}"), heading)
        number = 0
        for number, row in enumerate(self._rows(name), 1):
            for column, cell in enumerate(row):
                # Typed cells: no text is run as a formula, and no phone number turns into a figure.
                if isinstance(cell, int):
                    worksheet.write_number(number, column, cell)
                elif cell:
                    worksheet.write_string(number, column, printable(cell))
        worksheet.freeze_panes(1, 0)
        worksheet.autofilter(0, 0, number, len(_COLUMNS[name]) - 1)
        worksheet.set_landscape()
        worksheet.fit_to_pages(1, 0)

    def _rows(self, name: str) -> Iterator[Row]:
        for number, record in enumerate(self._spool.records(name), 1):
            if number == _MAX_ROWS:
                yield [self._words("sheet.full")]
                return
            yield msgspec.json.decode(record)

    def _contact(self, finding: Finding) -> Row:
        words = self._words
        state = "findings.accepted_tag" if finding.accepted else "findings.doubtful_tag"
        if finding.is_open:
            state = "sheet.open" if finding.is_listed else "gone.not_rechecked"
        first, *others = dict.fromkeys(occurrence.page for occurrence in finding.occurrences)
        here = [occurrence for occurrence in finding.occurrences if occurrence.page == first]
        row = occurrence_rows(msgspec.structs.replace(finding, occurrences=here), words)[0]
        return [
            words(state),
            words(f"severity.{finding.severity}"),
            finding.value,
            words(f"kind.{finding.kind}"),
            finding.reason_in(words),
            words("sheet.yes") if finding.change == "new" else "",
            finding.page_count,
            _address(first),
            row.place,
            row.before + row.match + row.after,
            " ".join(map(_address, others[:_LISTED_PAGES])) + (" …" if others[_LISTED_PAGES:] else ""),
        ]

    def _link(self, finding: Finding) -> Row:
        loaded = self._words("sheet.yes") if finding.loaded else ""
        kind = self._words(f"kind.{finding.kind}")
        return [finding.value, kind, loaded, finding.page_count, _address(finding.occurrences[0].page)]


def _address(url: str) -> str:
    """A folder's pages have no host."""
    return url.removeprefix(FOLDER_ORIGIN)
