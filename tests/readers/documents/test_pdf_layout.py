"""Spacing, badly mapped letters and forms. `benchmarks/pdf_layouts.py` tries the pages of real programs."""

import zlib

import pytest

from schulcrawler.readers.documents.pdf.wraps import mend_wraps
from tests.readers.documents.files import contacts, pdf, read, shown
from tests.support.scans import scan_emails

ADDRESS, MOBILE = "martina.probst@example.org", "+491713920051"
LINE = f"{ADDRESS} Tel. 0171 3920051"
WIDTH = 6  # of every character in Courier at 10 points


def typed(*streams: str) -> bytes:
    return pdf("".join(streams)).replace(b"Helvetica", b"Courier")


def text_of(body: bytes) -> str:
    return read(body).segments[0].text


def word_by_word(text: str, y: int, gap: float) -> str:
    """As TeX and Chromium draw a line: with no spaces."""
    return f"BT /F 10 Tf 50 {y} Td [({f') {-gap * 100} ('.join(text.split())})] TJ ET "


def test_justified_text_keeps_its_spaces():
    lines = {"unter Tel. 0171 3920051": 3, "0171 39200 52": 2, "bei 030 23125 100 an": 4}
    stretch = {line: (200 - WIDTH * len(line)) / gaps for line, gaps in lines.items()}
    written = [shown(line, y=700 - 12 * row).replace("Tf", f"Tf {stretch[line]} Tw") for row, line in enumerate(lines)]
    implied = [word_by_word(line, 700 - 12 * row, stretch[line] + WIDTH) for row, line in enumerate(lines)]
    assert text_of(typed(*written)) == text_of(typed(*implied)) == "\n".join(lines)


def test_two_justified_lines_that_end_alike_are_no_table():
    lines = [shown(f"0171 392005{row}", y=700 - 12 * row).replace("Tf", "Tf 30 Tw") for row in (1, 2)]
    assert text_of(typed(*lines)) == "0171 3920051\n0171 3920052"


@pytest.mark.parametrize("end", ["", " "])
def test_evenly_spaced_figures_in_columns_stay_apart(end):
    cells = [shown(cell + end, 50 + 60 * x, 700 - 12 * y) for y in range(3) for x, cell in enumerate(["0171", "3920"])]
    assert text_of(typed(*cells)) == "\n".join(["0171\t3920"] * 3)


def test_a_cell_that_the_next_one_nearly_touches():
    rows = [shown(f"0171 392005{row}", y=700 - 12 * row) + shown("12", 117, 700 - 12 * row) for row in (1, 2)]
    assert text_of(pdf("".join(rows))) == "0171 3920051\t12\n0171 3920052\t12"


@pytest.mark.parametrize("points", [-0.5, 1, 3])
def test_letter_spacing(points):
    by_operator = shown(LINE).replace("Tf", f"Tf {points} Tc")
    by_letter = "".join(shown(letter, 20 + (WIDTH + points) * at) for at, letter in enumerate(LINE) if letter != " ")
    assert set(contacts(read(typed(by_operator)))) == {ADDRESS, MOBILE}
    assert set(contacts(read(typed(by_letter)))) == {ADDRESS, MOBILE}


@pytest.mark.parametrize(
    ("stream", "text"),
    [
        ("[(mar ) 600 (ti ) 600 (na@example.org)] TJ", "martina@example.org"),
        ("[(j.m\\310) 600 (uller@example.org)] TJ", "j.müller@example.org"),
        ("[(j.mu) 600 (\\310ller@example.org)] TJ", "j.müller@example.org"),
        ("[(an) -200 (martina@example.org)] TJ", "an martina@example.org"),
        ("1 0 0.3 1 50 700 Tm (an martina@example.org) Tj", "an martina@example.org"),
        ("0 1 -1 0 90 90 Tm (Tel. 0171 3920051) Tj 0 -12 Td (12 Kinder) Tj", "Tel. 0171 3920051\n12 Kinder"),
    ],
)
def test_what_the_eye_reads(stream, text):
    assert text_of(typed(f"BT /F 10 Tf 50 700 Td {stream} ET")) == text


def test_a_line_that_is_drawn_in_pieces():
    pieces = shown("an martina"), shown("example.org", 50 + 11 * WIDTH), shown("Ende", y=600), shown("@", 110)
    assert text_of(typed(*pieces)) == "an martina@example.org\nEnde"


def with_ligature(text: str, unicode: str | None) -> bytes:
    mapping = f"1 beginbfchar <81> <{unicode}> endbfchar" if unicode else ""
    table = f"begincmap 1 beginbfrange <20> <7E> <0020> endbfrange {mapping} endcmap"
    extra = f"9 0 obj <</Length {len(table)}>>\nstream\n{table}\nendstream endobj\n".encode()
    font = b"Courier /Encoding <</Differences [129 /g415]>> /ToUnicode 9 0 R"
    return pdf(shown(text.replace("ti", "\x81")), extra=extra).replace(b"Helvetica", font)


@pytest.mark.parametrize(("unicode", "expected"), [("0176", "Lena"), ("03ED", "Le1a"), ("0110", "LeĐa")])
def test_glyph_numbers_are_read_only_on_a_page_that_they_give_away(unicode, expected):
    assert text_of(with_ligature("Letia", unicode)) == expected


def test_a_known_ligature_is_spelled_out():
    assert set(contacts(read(with_ligature(ADDRESS, "019F")))) == {ADDRESS}


@pytest.mark.parametrize("unicode", ["0000", "E001", "DBC0DD9F", None])
@pytest.mark.parametrize("address", [ADDRESS, "tilda@example.org", "info@stift.example.org"])
def test_an_unknown_ligature_gives_a_doubtful_address(address, unicode):
    hits = scan_emails(read(with_ligature(f"E-Mail: {address}", unicode)))
    assert hits
    assert all(hit.doubt for hit in hits)


def test_the_last_pair_of_a_number_on_the_next_line():
    assert mend_wraps("Tel. (030) 23 12 52\n05 an", []).text == "Tel. (030) 23 12 52 05 an"


@pytest.mark.parametrize(
    ("end", "start", "contact"),
    [("an anna-", "lena@example.org", "anna-lena@example.org"), ("Tel. 0171", "3920051 an", MOBILE)],
)
def test_a_contact_that_wraps_to_the_next_page(end, start, contact):
    found = contacts(read(pdf(shown(f"erste@example.org und {end}"), shown(start))))
    assert found == {"erste@example.org": ("text", "page 1"), contact: ("text", "page 2")}


def test_text_with_a_shadow_is_read_once():
    pieces = [("an martina.pro", 50), ("bst@example.org", 50 + 14 * WIDTH)]
    stream = "".join(shown(text, x + 1, 699) + shown(text, x) for text, x in pieces)
    assert text_of(typed(stream)) == f"an {ADDRESS}"


def test_all_that_a_form_holds():
    script = zlib.compress(b'this.mailDoc(true, "strom@example.org");')
    entries = [
        "/FT /Btn /A <</S /SubmitForm /F <</FS /URL /F (mailto:senden@example.org)>> >>",
        "/FT /Btn /A <</S /URI /URI (mailto:knopf@example.org)>> /MK <</CA (An aufschrift@example.org)>>",
        "/FT /Ch /Opt [(wahl@example.org) [(wert@example.org) (Frau Probe)]]",
        f"/FT /Tx /TU <{'Fragen (gern) an büro@example.org'.encode('utf-16').hex()}> /DV (vorgabe@example.org)",
        '/FT /Btn /A <</S /JavaScript /JS (app.mailMsg(true, "skript@example.org"))>>',
        "/FT /Btn /AA <</U <</S /JavaScript /JS 8 0 R>> >>",
    ]
    fields = " ".join(f"{20 + index} 0 R" for index in range(len(entries)))
    extra = "".join(
        f"{20 + index} 0 obj <</Subtype /Widget /Rect [0 0 9 9] /T (f{index}) {entry}>> endobj\n"
        for index, entry in enumerate(entries)
    ).encode()
    extra += b"8 0 obj <</Filter /FlateDecode /Length %d>>\nstream\n%b\nendstream endobj\n" % (len(script), script)
    extra += b"9 0 obj <</First 10 0 R>> endobj\n"
    extra += b"10 0 obj <</Title (Post) /A <</S /URI /URI (mailto:marke@example.org)>> >> endobj\n"
    link = "<</Subtype /Link /Rect [0 0 9 9] /Contents (hinweis@example.org) /A <</S /URI /URI (tel:03023125100)>> >>"
    body = pdf(shown("Anmeldung"), page_entries=f"/Annots [{fields} {link}]", extra=extra)
    content = read(body.replace(b"/Catalog", f"/Catalog /Outlines 9 0 R /AcroForm <</Fields [{fields}]>>".encode()))
    assert content.obstacle is None
    assert contacts(content) == {
        "senden@example.org": ("link", "form action"),
        "knopf@example.org": ("link", "form action"),
        "aufschrift@example.org": ("text", "button"),
        "wahl@example.org": ("hidden", "choice list"),
        "wert@example.org": ("hidden", "choice list"),
        "büro@example.org": ("attribute", "tooltip"),
        "vorgabe@example.org": ("hidden", "default value"),
        "skript@example.org": ("script", "script"),
        "strom@example.org": ("script", "script"),
        "marke@example.org": ("link", "bookmarks"),
        "hinweis@example.org": ("attribute", "page 1, tooltip"),
        "+493023125100": ("link", "page 1"),
    }


@pytest.mark.parametrize(
    ("text", "unicode", "expected"),
    [
        ("0171ti3920012", "0009000D002000A0", "0171 3920012"),
        ("0171ti3920012", "0009", "0171 3920012"),
        ("probetidorn@example.org", "002D00AD2010", "probe-dorn@example.org"),
    ],
)
def test_the_spaces_and_hyphens_of_word_for_mac(text, unicode, expected):
    assert text_of(with_ligature(text, unicode)) == expected


def test_a_cell_in_smaller_type_makes_no_borders_of_the_spaces_in_the_next():
    def row(at):
        y = 700 - 20 * at
        small = shown("Amselweg 4, 10999 Berlin", 150, y).replace("10 Tf", "7 Tf")
        return shown("Kasse", 20, y) + small + shown(f"0171 39 200 5{at}", 300, y)

    rows = text_of(pdf("".join(map(row, range(3))))).split("\n")
    assert rows == [f"Kasse\tAmselweg 4, 10999 Berlin\t0171 39 200 5{at}" for at in range(3)]
