import pytest

from schulcrawler.readers.web.page import read_html

ROWS = [["Nr.", "Name", "Allergie"], ["1", "Tilda Probe", "Nüsse"], ["2", "Ole Dorn", ""], ["3", "Mia Oltrop", "Milch"]]


def text_of(markup):
    return read_html(markup, "https://schule.test/").visible_text


def boxes(rows, cell="<div>{}</div>", row="<div>{}</div>"):
    return "".join(row.format("".join(map(cell.format, cells))) for cells in rows)


@pytest.mark.parametrize(
    "table",
    [
        boxes(ROWS),
        boxes(ROWS, "\n  <div class=col>\n <p>{}</p>\n </div>\n", "<!-- Zeile --><div class=row>{}</div><hr>"),
        boxes(ROWS[:1], "<div><strong>{}</strong></div>") + f"<div>{boxes(ROWS[1:])}</div>",
        f"<div>{boxes(ROWS[:1])}</div> <div>{boxes(ROWS[1:])}</div>",
        f"<ul>{boxes(ROWS, '<span>{}</span>', '<li>{}</li>')}</ul>",
    ],
    ids=["plain", "grid", "body", "head and body", "list"],
)
def test_boxes_below_a_heading_row_are_read_as_a_table(table):
    expected = text_of(f"<h1>Liste</h1><table>{boxes(ROWS, '<td>{}', '<tr>{}')}</table><p>Stand: Mai")
    assert text_of(f"<h1>Liste</h1><div>{table}</div><p>Stand: Mai") == expected


@pytest.mark.parametrize(
    "markup",
    [
        boxes(ROWS[1:]),
        "<div><b>Name:</b><i>Probe</i></div>" * 3,
        boxes(ROWS, "<span>{}</span>", "<p>{}</p>"),
        boxes([["Name 1", "Ort"], *[["a", "b"]] * 3]),
    ],
    ids=["cards", "labels", "pasted", "figures"],
)
def test_other_boxes_stay_lines(markup):
    assert "\t" not in text_of(markup)
