"""Saves the flat sources again with LibreOffice: `samples/` for these tests, and the demo site's documents.

Run it after changing a source, and commit the results. The tests themselves need no LibreOffice.
"""

import gzip
import json
import subprocess
import tempfile
from email.message import EmailMessage
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from PIL import ExifTags, Image, ImageDraw, ImageFont

HERE = Path(__file__).parent
SAMPLES = HERE / "samples"
DEMO = HERE.parents[2] / "site" / "dokumente"


def pdf_with(**options: str | bool) -> str:
    typed = {
        name: {"type": "boolean" if value is True else "string", "value": str(value).lower()}
        for name, value in options.items()
    }
    return f"pdf:writer_pdf_Export:{json.dumps(typed)}"


CONVERSIONS = [
    *(("letter.fodt", suffix, SAMPLES / f"letter.{suffix}") for suffix in ("docx", "odt", "doc", "rtf")),
    *(("table.fodt", suffix, SAMPLES / f"table.{suffix}") for suffix in ("docx", "odt", "doc", "rtf", "pdf")),
    *(("sheet.fods", suffix, SAMPLES / f"sheet.{suffix}") for suffix in ("xlsx", "ods", "xls")),
    *(("extras.fods", suffix, SAMPLES / f"extras.{suffix}") for suffix in ("xlsx", "ods", "xls")),
    *(("slides.fodp", suffix, SAMPLES / f"slides.{suffix}") for suffix in ("pptx", "odp")),
    ("slides.fodp", "ppt", SAMPLES / "slides.ppt.gz"),  # Its preview picture is half a megabyte of white.
    ("letter.fodt", pdf_with(ExportNotes=True), SAMPLES / "letter.pdf"),
    ("letter.fodt", pdf_with(EncryptFile=True, DocumentOpenPassword="geheim"), SAMPLES / "encrypted.pdf"),
    ("form.fodt", pdf_with(ExportFormFields=True), SAMPLES / "form.pdf"),
    ("demo/klassenliste.fodt", "pdf", DEMO / "klassenliste.pdf"),
    ("demo/elternbrief.fodt", "docx", DEMO / "elternbrief.docx"),
    ("demo/ag-plan.fods", "xlsx", DEMO / "ag-plan.xlsx"),
]


def convert(source: Path, export_filter: str, target: Path, scratch: Path) -> None:
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", export_filter, "--outdir", scratch, source]
    subprocess.run(command, check=True, capture_output=True)
    saved = (scratch / f"{source.stem}.{export_filter.partition(':')[0]}").read_bytes()
    target.write_bytes(gzip.compress(saved, mtime=0) if target.suffix == ".gz" else saved)


def draw_scan(target: Path) -> None:
    page = Image.new("1", (827, 1169), "white")
    text = "Notfallkontakte 6c\n\nFamilie Probe: 0171 3920079\nFamilie Muster: muster@example.com"
    ImageDraw.Draw(page).text((90, 110), text, font=ImageFont.load_default(28), spacing=14)
    page.save(target, resolution=100, title="Scan")


def draw_address(target: Path) -> None:
    picture = Image.new("LA", (380, 44))
    ImageDraw.Draw(picture).text((2, 2), "h.lorenz@example.org", (40, 255), ImageFont.load_default(32))
    picture.save(target)


def draw_photo(target: Path | BytesIO, *, has_position: bool = False) -> None:
    photo = Image.new("RGB", (480, 320), "skyblue")
    pen = ImageDraw.Draw(photo)
    pen.rectangle((0, 240, 480, 320), "yellowgreen")
    pen.rectangle((120, 130, 360, 250), "wheat")
    pen.polygon([(100, 130), (240, 60), (380, 130)], "firebrick")
    for left in range(140, 340, 55):
        pen.rectangle((left, 160, left + 35, 200), "steelblue")
    exif = Image.Exif()
    if has_position:
        exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (52, 30, 58), 3: "E", 4: (13, 22, 40)}
    else:
        exif[ExifTags.Base.Artist] = "Vera Thiel, foto.thiel@example.com"
    exif[ExifTags.Base.ImageDescription] = "Das Schulhaus vor dem Sommerfest"
    photo.save(target, "JPEG", exif=exif)


def pack_outing(target: Path) -> None:
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Sekretariat <sekretariat@example.org>", "Wandertag"
    text = "Grüße! Wer noch mitfahren kann, meldet sich bitte bald bei gesa.lindner@example.com."
    mail.set_content(text, cte="quoted-printable")
    table = "Name;Kind;Handy\r\nGesa Lindner;Paul;0171 3920085\r\nTimo Rösch;Jule;1713920086\r\n"
    with ZipFile(target, "w") as archive:
        archive.writestr(ZipInfo("wandertag/begleitung.csv"), table.encode("cp1252"), ZIP_DEFLATED)
        archive.writestr(ZipInfo("wandertag/aufruf.eml"), mail.as_bytes(), ZIP_DEFLATED)
        draw_photo(photo := BytesIO(), has_position=True)
        archive.writestr(ZipInfo("wandertag/treffpunkt.jpg"), photo.getvalue())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, export_filter, target in CONVERSIONS:
            convert(HERE / "sources" / name, export_filter, target, Path(folder))
    draw_scan(DEMO / "notfallkontakte-scan.pdf")
    draw_address(DEMO.parent / "assets" / "lorenz.png")
    draw_photo(DEMO / "schulfest.jpg")
    pack_outing(DEMO / "wandertag.zip")
