"""Has LibreOffice save one picture in each office format, and one table that it has drawn as EMF or WMF."""

import base64
import gzip
import re
import subprocess
import tempfile
from pathlib import Path
from zipfile import ZipFile

from tests.support.pictures import png

TARGET = Path(__file__).parents[1] / "documents/samples/pictures"
NAMES = {"office": "office", "text": "text", "table": "table", "draw": "drawing", "svg": "svg-compatible"}
FRAME = (
    '<draw:frame svg:width="8cm" svg:height="1.7cm"><draw:image><office:binary-data>'
    "{}</office:binary-data></draw:image></draw:frame>"
)
ROW = "<table:table-row><table:table-cell/></table:table-row>"
SHEET = f"<table:table><table:shapes>{FRAME}</table:shapes>{ROW}</table:table>"
DOCUMENTS = (
    ("fodt", "text", f"<text:p>{FRAME}</text:p>", "docx odt doc rtf"),
    ("fodp", "presentation", f"<draw:page>{FRAME}</draw:page>", "pptx odp ppt"),
    ("fods", "spreadsheet", SHEET, "xlsx ods xls"),
)
SPACES = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in NAMES.items())


def convert(source: Path, suffix: str, target: Path, scratch: Path) -> Path:
    office = ("soffice", f"-env:UserInstallation=file://{scratch}/profile", "--headless")
    subprocess.run([*office, "--convert-to", suffix, "--outdir", target, source], check=True)
    return target / f"{source.stem}.{suffix}"


def save_in_documents(name: str, picture: bytes, scratch: Path, only: str | None = None) -> None:
    for flat, kind, body, suffixes in DOCUMENTS:
        source = scratch / f"{name}.{flat}"
        source.write_text(
            f'<?xml version="1.0"?><office:document {SPACES} office:version="1.2" '
            f'office:mimetype="application/vnd.oasis.opendocument.{kind}"><office:body><office:{kind}>'
            f"{body.format(base64.b64encode(picture).decode())}</office:{kind}></office:body></office:document>"
        )
        for suffix in suffixes.split():
            if only is None or suffix in only.split():
                saved = convert(source, suffix, TARGET, scratch)
                if suffix == "ppt":
                    saved.with_suffix(".ppt.gz").write_bytes(gzip.compress(saved.read_bytes(), mtime=0))
                    saved.unlink()


def save_drawings(scratch: Path) -> None:
    """LibreOffice draws the preview of an embedded sheet as EMF for DOCX, and as WMF for RTF."""
    source = TARGET.parents[1] / "sources/embedded_sheet.fodt"
    with ZipFile(convert(source, "docx", scratch, scratch)) as package:
        save_in_documents("emf", package.read("word/media/image1.emf"), scratch, only="docx odt doc rtf xlsx xls")
    digits = re.findall(r"wmetafile8([\da-f\s]+)", convert(source, "rtf", scratch, scratch).read_text())[0]
    save_in_documents("wmf", bytes.fromhex(digits), scratch, only="docx doc rtf")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        save_in_documents("picture", png("bild@example.org"), Path(folder))
        save_drawings(Path(folder))
