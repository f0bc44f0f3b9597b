"""Has LibreOffice save one picture in each office format."""

import base64
import gzip
import subprocess
import tempfile
from pathlib import Path

from tests.support.pictures import png

TARGET = Path(__file__).parents[1] / "documents/samples/pictures"
NAMES = {"office": "office", "text": "text", "table": "table", "draw": "drawing", "svg": "svg-compatible"}
FRAME = (
    '<draw:frame svg:width="8cm" svg:height="1.7cm"><draw:image><office:binary-data>'
    f"{base64.b64encode(png('bild@example.org')).decode()}</office:binary-data></draw:image></draw:frame>"
)
ROW = "<table:table-row><table:table-cell/></table:table-row>"
SHEET = f"<table:table><table:shapes>{FRAME}</table:shapes>{ROW}</table:table>"
DOCUMENTS = (
    ("fodt", "text", f"<text:p>{FRAME}</text:p>", "docx odt doc rtf"),
    ("fodp", "presentation", f"<draw:page>{FRAME}</draw:page>", "pptx odp ppt"),
    ("fods", "spreadsheet", SHEET, "xlsx ods xls"),
)

if __name__ == "__main__":
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in NAMES.items())
    with tempfile.TemporaryDirectory() as folder:
        for flat, kind, body, suffixes in DOCUMENTS:
            source = Path(folder, f"picture.{flat}")
            source.write_text(
                f'<?xml version="1.0"?><office:document {spaces} office:version="1.2" '
                f'office:mimetype="application/vnd.oasis.opendocument.{kind}">'
                f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
            )
            for suffix in suffixes.split():
                office = ("soffice", f"-env:UserInstallation=file://{folder}/profile", "--headless")
                subprocess.run([*office, "--convert-to", suffix, "--outdir", TARGET, source], check=True)
    slides = TARGET / "picture.ppt"
    slides.with_suffix(".ppt.gz").write_bytes(gzip.compress(slides.read_bytes(), mtime=0))
    slides.unlink()
