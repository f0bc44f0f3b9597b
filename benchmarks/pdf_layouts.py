"""PDFs from LibreOffice, Chromium and reportlab in many layouts: our text against pdftotext's, by the same finders."""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Segment
from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read

_WORDS = "wir für und Klasse Sekretariat Elternvertretung melden Verfügung Teilnahme die zur im Hausaufgabenbetreuung"
_GIVEN_NAMES, _SURNAMES = ("martina", "steffi", "tilda", "jörg", "anna-lena"), ("probst", "fink", "hoffmann", "stift")
_NUMBERS = {
    "0171 39200{}": "+4917139200{}",
    "030 23125 1{}": "+4930231251{}",
    "(030) 23 12 52 {}": "+4930231252{}",
    "+49 30 23125-3{}": "+4930231253{}",
    "030 / 231254{}": "+4930231254{}",
}
_JUSTIFIED = "text-align: justify; margin-right: {}cm"
# Both programs understand these, LibreOffice as attributes of its own styles.
_TEXT_STYLES = [
    *(f"text-align: {side}" for side in ("left", "right", "center")),
    *(_JUSTIFIED.format(margin) for margin in (0, 7, 10, 12)),
    *(f"letter-spacing: {points}pt" for points in (-0.6, 1, 2, 3, 5)),
    _JUSTIFIED.format(7) + "; letter-spacing: 1.5pt",
    _JUSTIFIED.format(8) + "; font-family: Liberation Mono",
    _JUSTIFIED.format(8) + "; font-family: DejaVu Serif; font-style: italic",
    "text-shadow: 1pt 1pt",
    "font-variant: small-caps",
]
_BROWSER_STYLES = ["text-align: justify; columns: 3", "word-spacing: 9pt", "writing-mode: vertical-rl; height: 20cm"]
_CELL_STYLES = ["padding: 1.5pt", "padding: 4pt", "padding: 6pt; text-align: center", "padding: 5pt; text-align: right"]
_NAMESPACES = {"office": "office", "text": "text", "style": "style", "table": "table", "fo": "xsl-fo-compatible"}


class _Texts:
    """Paragraphs and tables, with the contacts that each file was given."""

    def __init__(self) -> None:
        self.contacts: defaultdict[Path, set[str]] = defaultdict(set)
        self._random = Random(3)

    def paragraphs(self, file: Path) -> list[str]:
        return [
            f"{self._words()} unter Tel. {self._number(file)} {self._words()} an {self._address(file)} {self._words()}."
            for _ in range(14)
        ]

    def rows(self, file: Path) -> list[list[str]]:
        """The figures beside each number must stay apart from it."""
        rows = [
            [str(row), "Fink", self._number(file), str(row + 10), self._address(file), "10115"] for row in range(12)
        ]
        return [["Nr", "Name", "Telefon", "Alter", "E-Mail", "PLZ"], *rows]

    def _words(self) -> str:
        return " ".join(self._random.choices(_WORDS.split(), k=self._random.randint(2, 12)))

    def _number(self, file: Path) -> str:
        written, ending = self._random.choice(list(_NUMBERS)), f"{self._random.randrange(100):02}"
        self.contacts[file].add(_NUMBERS[written].format(ending))
        return written.format(ending)

    def _address(self, file: Path) -> str:
        address = f"{self._random.choice(_GIVEN_NAMES)}.{self._random.choice(_SURNAMES)}@example.org"
        self.contacts[file].add(address)
        return address


def against_pdftotext() -> Iterator[str]:
    if not (shutil.which("soffice") and shutil.which("pdftotext")):
        sys.exit("This benchmark needs: apt install libreoffice-writer poppler-utils fonts-liberation2")
    texts, counts = _Texts(), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        for make in (_by_libreoffice, _by_chromium, _by_reportlab):
            make(Path(folder), texts)
        for file, given in texts.contacts.items():
            text = subprocess.run(["pdftotext", file, "-"], capture_output=True, check=True, text=True).stdout
            ours, theirs = _contacts(read(File(file.read_bytes()))), _contacts(Content("document", [Segment(text)]))
            counts.update(contacts=len(given), ours=len(ours & given), ours_wrong=len(ours - given))
            counts.update(pdftotext=len(theirs & given), pdftotext_wrong=len(theirs - given))
            counts.update(only_pdftotext=len((theirs & given) - ours))
            if ours != given:
                yield f"{file.stem}: missed {sorted(given - ours)}, wrong {sorted(ours - given)}"
    yield f"{len(texts.contacts)} PDFs: " + ", ".join(f"{name} {count}" for name, count in counts.items())


def _contacts(content: Content) -> set[str]:
    hits = (hit for kind in ("email", "phone") for hit in scan(content, kind, ScanOptions(region="DE")))
    return {hit.value for hit in hits if hit.doubt is None}


def _by_libreoffice(folder: Path, texts: _Texts) -> None:
    paragraph = '<text:p text:style-name="P">{}</text:p>'.format
    for number, style in enumerate(_TEXT_STYLES):
        file = folder / f"libreoffice-text-{number}.pdf"
        _write_flat_text(file, style, "".join(map(paragraph, texts.paragraphs(file))))
    for side in ("left", "right", "justify"):
        file = folder / f"libreoffice-table-{side}.pdf"
        rows = _table_rows(
            [list(map(paragraph, row)) for row in texts.rows(file)], "table:table-row", "table:table-cell"
        )
        table = f'<table:table><table:table-column table:number-columns-repeated="6"/>{rows}</table:table>'
        _write_flat_text(file, f"text-align: {side}; font-size: 5pt", table)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", str(folder)]
    subprocess.run([*command, *folder.glob("*.fodt")], capture_output=True, check=True)


def _write_flat_text(pdf: Path, style: str, body: str) -> None:
    namespaces = (f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for short, n in _NAMESPACES.items())
    properties = " ".join('fo:{}="{}"'.format(*rule.split(": ")) for rule in style.split("; "))
    pdf.with_suffix(".fodt").write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {" ".join(namespaces)} office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.text"><office:automatic-styles>'
        f'<style:style style:name="P" style:family="paragraph"><style:paragraph-properties {properties}/>'
        f"<style:text-properties {properties}/></style:style></office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document>",
        encoding="utf-8",
    )


def _by_chromium(folder: Path, texts: _Texts) -> None:
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline).new_page()
        for number, style in enumerate(_TEXT_STYLES + _BROWSER_STYLES):
            file = folder / f"chromium-text-{number}.pdf"
            page.set_content(f'<div style="{style}"><p>{"<p>".join(texts.paragraphs(file))}')
            page.pdf(path=file)
        for number, style in enumerate(_CELL_STYLES):
            file = folder / f"chromium-table-{number}.pdf"
            page.set_content(f"<style>td {{{style}}}</style><table>{_table_rows(texts.rows(file), 'tr', 'td')}")
            page.pdf(path=file)


def _by_reportlab(folder: Path, texts: _Texts) -> None:
    for font, margin in (("Helvetica", 70), ("Times-Roman", 350), ("Courier", 280)):
        file, justified = folder / f"reportlab-text-{font}.pdf", ParagraphStyle(font, alignment=4, fontName=font)
        paragraphs = [Paragraph(text, justified) for text in texts.paragraphs(file)]
        SimpleDocTemplate(str(file), rightMargin=margin).build(paragraphs)
    for padding in (2, 6):
        file = folder / f"reportlab-table-{padding}.pdf"
        style = [(side, (0, 0), (-1, -1), padding) for side in ("LEFTPADDING", "RIGHTPADDING")]
        SimpleDocTemplate(str(file)).build([Table(texts.rows(file), style=style)])


def _table_rows(rows: list[list[str]], row_tag: str, cell_tag: str) -> str:
    lines = ("".join(f"<{cell_tag}>{cell}</{cell_tag}>" for cell in row) for row in rows)
    return "".join(f"<{row_tag}>{line}</{row_tag}>" for line in lines)
