"""A printed table gets its columns back."""

import pytest

from tests.readers.documents.files import pdf, read, shown

COLUMNS = (50, 152, 254)
HEADINGS = ("Name", "Anschrift", "Geburtsdatum")


def printed(*rows, columns=COLUMNS, alignment=0.0):
    """`alignment` is how far down a cell of fewer lines stands: 0 at the top, 1 at the bottom."""
    stream, top = "", 700
    for row in rows:
        cells = [cell.split("\n") for cell in row]
        height = max(map(len, cells))
        for left, lines in zip(columns, cells, strict=True):
            first = top - 12 * alignment * (height - len(lines))
            stream += "".join(shown(line, left, first - 12 * at) for at, line in enumerate(lines) if line)
        top -= 12 * height + 8
    return stream


def lines_of(stream):
    return read(pdf(stream).replace(b"Helvetica", b"Courier")).segments[0].text.split("\n")


def test_empty_cells_keep_their_place():
    rows = [HEADINGS, ("Tilda Probe", "Amselweg 1", "10.01.2019"), ("Ole Dorn", "", "11.02.2019"), ("", "Au 3", "-")]
    assert lines_of(printed(*rows)) == ["\t".join(row) for row in rows]


@pytest.mark.parametrize("alignment", [0, 0.5])
def test_a_wrapped_cell_stays_in_its_row(alignment):
    rows = [("Tilda\nProbe-Ostwald", "Amselweg 1", "10.01.2019"), ("Ole Dorn", "Birkenweg 3,\n10999 Berlin", "-")]
    expected = ["\t".join(row).replace("\n", " ") for row in (HEADINGS, *rows)]
    assert lines_of(printed(HEADINGS, *rows, alignment=alignment)) == expected


def test_a_narrow_column_breaks_its_heading_and_its_dates():
    lines = lines_of(printed(("Name", "Ort", "Geburts-\ndatum"), ("Ole Dorn", "Au", "11.02.20\n19")))
    assert lines == ["Name\tOrt\tGeburtsdatum", "Ole Dorn\tAu\t11.02.2019"]


def test_rulings_part_cells_that_are_a_space_apart():
    text = printed(("Name", "Kind", "Ort"), ("Dorn", "Emil", "Au"), columns=(50, 80, 110))
    rulings = "".join(f"{left} 670 0.5 45 re f " for left in (77, 107))
    assert lines_of(text + rulings) == ["Name\tKind\tOrt", "Dorn\tEmil\tAu"]


def test_a_line_of_stars_is_no_garbled_text():
    content = read(pdf(shown("*" * 70) + shown("Liebe Eltern, das Fest beginnt um drei.", y=680)))
    assert content.obstacle is None
