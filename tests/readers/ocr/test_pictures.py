"""What the OCR worker makes of pictures, wherever they stand."""

import base64
import json
import re
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFilter

from schulcrawler.model import MAX_SCANNED_PAGES, Content, Doubt, Obstacle, Picture, Scope, Segment
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.formats import ReadOptions
from schulcrawler.readers.ocr import extra
from schulcrawler.readers.ocr.client import add_texts, pictures_to_read
from schulcrawler.readers.ocr.pixels import pixels_of
from schulcrawler.readers.ocr.text import Character, add_rows
from tests.readers.documents import files
from tests.readers.documents.files import DEMO, contacts, docx, paragraph, pdf, sample, shown
from tests.readers.ocr.reading import ADDRESS, FONT, pictures_in, placed, read, text_in
from tests.support.in_process import invoke
from tests.support.pictures import drawn, png, qr_code, saved, scanned, with_images
from tests.support.scans import scan_emails, scan_phones, scan_urls

LETTER = "".join(
    shown("Liebe Eltern, am Freitag endet der Unterricht nach der vierten Stunde.", y=y) for y in (700, 680)
)


@pytest.mark.parametrize("angle", [0, 4, 87, 180, 270])
@pytest.mark.system
def test_a_skewed_or_turned_scan_keeps_its_rows_and_cells(angle):
    table = "Name\tTelefon\nMia Probe\t0171/3920001\nBen Muster\t0171/3920002"
    content = read(scanned(drawn(table, 24).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")))
    assert [(one.text, one.location) for one in content.segments if one.ocr] == [(table, "page 1")]
    assert content.obstacle is None


@pytest.mark.system
def test_ruled_lines_part_tight_cells():
    edge = 24 + FONT.getlength("Klasse 4b") + 4
    grid = [(x, 10, x, 80) for x in (20, edge, 400)] + [(20, y, 400, y) for y in (10, 45, 80)]
    cells = [("Klasse 4b", 24, 15), ("lina@example.org", edge + 5, 15)]
    cells += [("Klasse 4a", 24, 50), ("ida@example.org", edge + 5, 50)]
    image = placed(*cells, lines=grid).rotate(2, Image.Resampling.BICUBIC, fillcolor="white")
    assert text_in(image) == "Klasse 4b\tlina@example.org\nKlasse 4a\tida@example.org"


@pytest.mark.system
def test_so_do_grey_hairlines_in_a_large_picture():
    edge = 24 + FONT.getlength("10999 Berlin") + 4
    cells = [(text, x, y) for y in (15, 50, 85) for text, x in (("10999 Berlin", 24), ("03.01.2017", edge + 5))]
    small = placed(*cells)
    image = small.resize((2 * small.width, 2 * small.height), Image.Resampling.BICUBIC)
    for line in [(x, 10, x, 125) for x in (20, edge, 400)] + [(20, y, 400, y) for y in (10, 45, 80, 125)]:
        ImageDraw.Draw(image).line([2 * at for at in line], fill="grey")
    assert text_in(image) == "\n".join(["10999 Berlin\t03.01.2017"] * 3)


@pytest.mark.parametrize("streak", range(56, 80, 6))
@pytest.mark.system
def test_a_streak_through_an_address_leaves_no_half_of_it_certain(streak):
    image = placed(("hanna.sommer@example.org", 20, 40), lines=[(streak, 0, streak, 130), (0, 75, 560, 75)])
    assert not [value for value in contacts(read(saved(image))) if not value.startswith("h")]


@pytest.mark.parametrize("top", [20, 32], ids=["at the top", "halfway"])
@pytest.mark.system
def test_what_wraps_in_a_cell_is_joined(top):
    wrapped = [("0171", 150, 20), ("3920001", 150, 45), ("anna-", 300, 20), ("lena@example.org", 300, 45)]
    assert text_in(placed(("Probe", 20, top), *wrapped)) == "Probe\t0171 3920001\tanna-lena@example.org"


def test_a_column_of_postcodes_is_no_number():
    image = placed(("Probe", 20, 20), ("03023", 200, 20), ("Muster", 20, 45), ("12510", 200, 45))
    assert text_in(image) == "Probe\t03023\nMuster\t12510"


def test_one_small_line_on_a_large_ground():
    image = Image.linear_gradient("L").point(lambda shade: 150 + shade / 4).resize((3000, 2000))
    ImageDraw.Draw(image).text((2300, 1900), ADDRESS, 60, FONT)
    assert text_in(image) == ADDRESS


@pytest.mark.system
def test_a_fax_gets_its_missing_rows():
    image = drawn(ADDRESS, 30, mode="L")
    fax = saved(image.resize((image.width, image.height // 2)), "TIFF", dpi=(200, 100))
    assert pixels_of(fax, Picture("")).shape[:2] == (image.height, image.width)


def turned_by_exif():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 2
    return saved(drawn(ADDRESS).transpose(Image.Transpose.FLIP_LEFT_RIGHT), "JPEG", exif=exif)


@pytest.mark.parametrize(
    "body",
    [
        saved(drawn(ADDRESS, 12)),
        saved(drawn(ADDRESS, ground=(0, 0, 0, 0), mode="RGBA")),
        saved(drawn(ADDRESS, ink="white", ground=(255, 255, 255, 0), mode="RGBA")),
        saved(drawn(ADDRESS).convert("CMYK"), "JPEG"),
        saved(drawn(ADDRESS, mode="L").convert("I").point(lambda shade: shade * 200 + 9000).convert("I;16")),
        *(saved(drawn(ADDRESS), name) for name in ("GIF", "WEBP", "BMP", "TIFF")),
        turned_by_exif(),
    ],
    ids=["tiny", "dark on nothing", "light on nothing", "cmyk", "16 bits", "gif", "webp", "bmp", "tiff", "mirrored"],
)
def test_image_files(body):
    assert [(hit.value, hit.ocr) for hit in scan_emails(read(body))] == [(ADDRESS, True)]


def test_each_page_of_a_tiff():
    body = saved(drawn("Deckblatt"), "TIFF", save_all=True, append_images=[drawn(ADDRESS)])
    assert contacts(read(body)) == {ADDRESS: ("text", "page 2")}


def test_without_ocr_a_picture_of_text_in_an_archive_is_named_and_a_logo_is_not():
    def archive(text):
        with ZipFile(body := BytesIO(), "w") as members:
            members.writestr("bild.png", saved(drawn(text, 40)))
        return files.read(body.getvalue(), "a.zip")

    assert archive("Tilda Probe\t0171 3920012\n" * 5).unread_parts == {"bild.png": Obstacle.UNREAD_PICTURE}
    assert archive("Schule am Wall").obstacle is None


def test_a_picture_beside_real_text_is_read_also_when_cut_into_strips_and_the_real_text_only_once():
    image = drawn(ADDRESS)
    top, bottom = image.crop((0, 0, image.width, 22)), image.crop((0, 22, image.width, image.height))
    page = pdf(LETTER + shown("buero@example.org", 60, 310))
    content = read(with_images(page, (0, top, 50, 300 + bottom.height / 2), (0, bottom, 50, 300)))
    assert [(hit.value, hit.location, hit.ocr) for hit in scan_emails(content)] == [
        ("buero@example.org", "page 1, covered", False),
        (ADDRESS, "page 1, picture", True),
    ]


def test_a_picture_on_a_turned_page():
    content = read(with_images(pdf(LETTER, page_entries="/Rotate 90"), (0, drawn(ADDRESS), 50, 100)))
    assert contacts(content) == {ADDRESS: ("text", "page 1, picture")}


def test_a_letterhead_is_one_picture_on_every_page_and_in_every_file():
    def letters(*texts):
        return with_images(pdf(*[LETTER] * len(texts)), *((n, drawn(text), 50, 300) for n, text in enumerate(texts)))

    (letterhead,) = pictures_in(letters("Schule am Wall", "Schule am Wall"))
    assert [one.digest == letterhead.digest for one in pictures_in(letters("Schule am Wald", "Schule am Wall"))] == [
        False,
        True,
    ]


def test_a_scanners_text_is_read_again_only_where_it_may_hold_a_contact():
    def scan(layer):
        return with_images(pdf("3 Tr " + LETTER + shown(layer, 60, 308)), (0, drawn(ADDRESS), 50, 300))

    paper = (0, Image.effect_noise((900, 100), 64), 40, 670)
    assert pictures_in(with_images(scan("Sportfest"), paper)) == []
    hits = scan_emails(read(scan("t.prohe@exarnple.org")))
    assert {hit.value: (hit.doubt, hit.ocr) for hit in hits} == {
        "t.prohe@exarnple.org": (Doubt.UNSURE_READING, True),
        ADDRESS: (None, True),
    }
    assert files.read(scan(ADDRESS)).obstacle is Obstacle.SCANNER_TEXT


def test_a_file_without_pictures_leaves_nothing_to_read():
    grid = "".join(f"{50 + 40 * x} {100 + 40 * y} 0.5 40 re f " for x in range(12) for y in range(3))
    assert pictures_in(sample("letter.pdf")) == pictures_in(sample("letter.docx")) == []
    assert pictures_in(pdf(LETTER + grid)) == []


def modules_of(payload):
    code = qr_code(payload)
    return code.resize((code.width // 3, code.height // 3), Image.Resampling.NEAREST)


@pytest.mark.parametrize("after_each", ["f", ""], ids=["many paths", "one path"])
def test_codes_that_are_drawn_as_paths(after_each):
    def page(payload):
        code = modules_of(payload)
        dark = ((x, y) for y in range(code.height) for x in range(code.width) if not code.getpixel((x, y)))
        squares = "".join(f"{100 + 3 * x} {500 - 3 * y} 3 3 re {after_each} " for x, y in dark)
        return f"{LETTER} 30 30 500 780 re S {squares} f"

    assert contacts(read(pdf(page("mailto:a@example.org"), page("mailto:b@example.org")))) == {
        "a@example.org": ("text", "page 1, picture, QR code"),
        "b@example.org": ("text", "page 2, picture, QR code"),
    }


def test_a_code_of_one_pixel_a_module_in_a_file_and_inline_in_a_pdf():
    code = modules_of(f"mailto:{ADDRESS}")
    inline = f"BI /W {code.width} /H {code.height} /CS /G /BPC 8 /F /AHx ID {code.tobytes().hex()}> EI"
    for body in (saved(code), pdf(f"{LETTER} 90 0 0 90 50 300 cm {inline}")):
        assert list(contacts(read(body))) == [ADDRESS]


@pytest.mark.parametrize("suffix", ["docx", "odt", "doc", "rtf", "pptx", "odp", "ppt.gz", "xlsx", "ods", "xls"])
def test_pictures_in_office_files(suffix):
    content = read(sample(f"pictures/picture.{suffix}"))
    location = "slide 1, picture 1" if suffix == "pptx" else "picture 1"
    assert (contacts(content), content.obstacle) == ({"bild@example.org": ("text", location)}, None)


def test_a_picture_in_flat_open_document_and_in_a_file_inside_another():
    data = base64.b64encode(png(ADDRESS)).decode()
    flat = f'<office:document xmlns:office="urn:o"><office:binary-data>{data}</office:binary-data></office:document>'
    assert contacts(read(flat.encode())) == {ADDRESS: ("text", "picture 1")}
    outer = docx(paragraph("Anlage"), parts={"word/embeddings/scan.pdf": scanned(drawn(ADDRESS))})
    assert contacts(read(outer)) == {ADDRESS: ("text", "scan.pdf, page 1")}


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        (
            "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Jörg\r\nTEL:0171 3920001\r\nEMAIL:jörg@example.org\r\nEND:VCARD",
            {"jörg@example.org", "+491713920001"},
        ),
        ("MECARD:N:Probe,Tilda;TEL:03023125100;EMAIL:t@example.org;;", {"t@example.org", "+493023125100"}),
        ("MATMSG:TO:t@example.org;SUB:Frage;;", {"t@example.org"}),
        ("mailto:t@example.org?cc=u%40example.org", {"t@example.org", "u@example.org"}),
        ("TEL:+491713920002", {"+491713920002"}),
        ("SMSTO:01713920003:Hallo", {"+491713920003"}),
        ("https://umfrage.example.net/a?b=1", {"https://umfrage.example.net/a?b=1"}),
        ("WIFI:T:WPA;S:Schule;P:geheim@example.org;;", set()),
    ],
)
def test_qr_codes(payload, expected):
    content = read(saved(qr_code(payload)))
    assert {*contacts(content), *(hit.value for hit in scan_urls(content, Scope()))} == expected
    assert all(place == ("text", "QR code") for place in contacts(content).values())
    assert "geheim" not in content.visible_text


def test_an_unsure_character_makes_its_contact_doubtful_and_no_other():
    image = drawn("anna.keller@example.org\nbuero@example.org", 24)
    ImageDraw.Draw(image).ellipse((99, 17, 121, 39), "gray")
    smudged, clean = scan_emails(read(saved(image)))
    assert (smudged.doubt, clean.value, clean.doubt) == (Doubt.UNSURE_READING, "buero@example.org", None)


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ("Tel. 0171 3920001\nTel. ?0171 3920002", ["+491713920002"]),
        ("anna?-\nlena@example.org\nlena@example.org", ["anna-lena@example.org"]),
        ("Fragen an (m wilms@example.org) oder an eva@example.org", ["wilms@example.org"]),
        ("1.probe@example.org, raum1.probe@example.org, I.Probst@example.org", ["1.probe@example.org"]),
        ("anna- lena@example.org, Büro - eva@example.org", ["lena@example.org"]),
        ("anna.? probe@example.org, Dr. eva@example.org", ["probe@example.org"]),
    ],
)
def test_doubt_falls_on_the_contact_that_it_is_about(text, doubted):
    """The character after a question mark is unsure."""
    rows = [
        [Character(letter, 0.5 if mark else 1, 0) for mark, letter in re.findall(r"(\??)(.)", row)]
        for row in text.split("\n")
    ]
    builder = ContentBuilder("asset", ReadOptions())
    add_rows(rows, builder)
    hits = scan_emails(builder.content) + scan_phones(builder.content, "DE")
    assert [hit.value for hit in hits if hit.doubt is Doubt.UNSURE_READING] == doubted


def test_what_cannot_be_read_is_named():
    random = Random(1)
    words = ("".join(random.choices("abcdefghkmnopqrstuvwxyz  ", k=30)) for _ in range(6))
    blurred = drawn("\n".join(words)).filter(ImageFilter.GaussianBlur(2.8))
    assert read(scanned(blurred)).obstacle is Obstacle.ILLEGIBLE
    assert read(scanned(Image.new("L", (300, 200), "white"))).obstacle is Obstacle.NO_TEXT
    assert read(saved(drawn(ADDRESS), "JPEG")[:-300]).obstacle is Obstacle.DAMAGED
    assert read(saved(Image.new("1", (20_000, 20_000)), "TIFF", compression="group4")).obstacle is Obstacle.TOO_COSTLY
    drawing_and_logo = {"word/media/image1.emf": b"\x01\x00\x00\x00", "word/media/image2.png": png("Schule")}
    assert read(docx("<w:p/>", parts=drawing_and_logo)).obstacle is Obstacle.NO_TEXT


def test_pages_past_the_cap_are_named():
    content = files.read(scanned(*[Image.new("1", (100, 100))] * (MAX_SCANNED_PAGES + 3)), ocr=True)
    chosen = [picture for _, picture in pictures_to_read(content)]
    assert [picture.page for picture in chosen] == list(range(MAX_SCANNED_PAGES))
    add_texts(content, {picture.digest: Content("asset", [Segment("Text")]) for picture in chosen})
    assert content.obstacle is Obstacle.TOO_MANY_PICTURES
    assert content.unread_parts == {"page 51 – page 53": Obstacle.TOO_MANY_PICTURES}


def test_extract_marks_what_it_read_and_doubts_a_look_alike(tmp_path):
    picture = png("w.lilig@example.org\nneu@example.org")
    (tmp_path / "a.docx").write_bytes(docx(paragraph("w.illig@example.org"), parts={"word/media/a.png": picture}))
    result = invoke("extract", "emails", "--format", "json", "--uncertain", tmp_path / "a.docx")
    assert [(one["value"], one["ocr"], one["confidence_reason"]) for one in json.loads(result.stdout)] == [
        ("w.illig@example.org", False, None),
        ("w.lilig@example.org", True, Doubt.LOOK_ALIKE.sentence),
        ("neu@example.org", True, None),
    ]
    assert (result.exit_code, "check the spelling" in result.stderr) == (0, True)
    assert "w.lilig" not in invoke("extract", "emails", tmp_path / "a.docx").stdout


def test_without_the_extra_extract_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    extra.is_installed.cache_clear()
    try:
        result = invoke("extract", "emails", DEMO / "notfallkontakte-scan.pdf")
    finally:
        extra.is_installed.cache_clear()
    assert (result.exit_code, result.stdout) == (3, "")
    assert '"schulcrawler[ocr]"' in result.stderr
