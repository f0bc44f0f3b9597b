"""A document has no marked headings, and its lines end where the paper does."""

import pytest

from schulcrawler.finders.person_lists.lines import lines_of, texts_of
from schulcrawler.model import Content, Segment
from tests.finders.person_lists.pages import AGELESS, IBANS, KNOWN, OLDER, YOUNGER, lists_in, rows


def lists_in_document(*lines):
    return lists_in(Content("document", [Segment("\n".join(lines))]))


def test_the_line_below_the_schools_name_is_the_title():
    assert lists_in_document("Grundschule Eichenau", "Klassenliste 3b", "Stand Mai", *AGELESS) == [(6, True)]


@pytest.mark.parametrize(
    "top", [("Grundschule Eichenau", "Kollegium", "Neu in der Klasse 1a:"), ("TSV Au U11", "Team")]
)
def test_the_second_line_does_not_overrule_a_class_or_a_team(top):
    assert lists_in_document(*top, *AGELESS) == [(6, True)]


def test_an_enumeration_may_wrap_inside_a_name():
    first = "Klasse 4a: Tilda Probe, Ole Dorn, Derya Çelik, Xiaolin Oltrop, Emil Sarnow, Jonas"
    assert lists_in_document(first, "Feldner, Lena Ostwald und Mia Rehbock") == [(8, True)]


def test_whoever_starts_for_a_firm_is_in_no_school_club():
    results = rows("{}\t{}\tStadtwerke AG\t38{}", range(1, 7), AGELESS, range(6))
    assert lists_in_document("Firmenschießen", "Platz\tName\tMannschaft\tRinge", *results) == []


def test_a_range_of_classes_after_a_name_is_an_age_group():
    results = rows("{}\tKlasse 5-6\t{}", AGELESS, range(1, 7))
    assert lists_in_document("Lesewettbewerb", "Name\tAltersgruppe\tPunkte", *results) == [(6, True)]


@pytest.mark.parametrize("location", [None, "page 1"])
@pytest.mark.parametrize(
    "headings", ["Klasse\tLeitung\tVertretung\tKinder", "Klasse\tLehrpersonen\t\tKinder\n\tKLP\tSHP"]
)
def test_a_column_of_children_may_only_count_them(headings, location):
    entries = rows("{}. Klasse\t{}\t{}\t21", range(1, 7), KNOWN, OLDER)
    text = "\n".join(["Primarschule Eichenau", "Klassen und Lehrpersonen", headings, *entries])
    assert lists_in(Content("document", [Segment(text, location=location)])) == []


def test_children_in_the_single_ranking_after_that_of_the_teams():
    teams = ["Rang\tGruppe\tSchütze\tJhg", "1\tTeam ohne Name\tTSV Au", *rows("\t\t{}\t196{}", OLDER, range(6))]
    singles = rows("{}\t{}\t88\t{}\tTSV Au", range(1, 7), AGELESS, [2009, 2010] * 3)
    headings = "Rang\tSchütze\tPunkte\tJahrgang\tVerein oder Familie"
    assert lists_in_document("Dorfschiessen 2022", *teams, headings, *singles) == [(6, True, "birth_year")]


@pytest.mark.parametrize(
    ("headings", "expected"), [("Punkte\tJahrgang", [(6, True, "birth_year")]), ("Jahrgang\tEintritt", [])]
)
def test_two_figures_in_a_printed_row_with_a_cell_too_many(headings, expected):
    results = rows("{}\t{}\t8{}\t{}\tJ\tTSV Au", range(1, 7), AGELESS, range(6), [2009, 2010] * 3)
    text = "\n".join(["Dorfschiessen 2022", f"Rang\tSchütze\t{headings}\tVerein", *results])
    assert lists_in(Content("document", [Segment(text, location="page 1")])) == expected


def test_a_school_club_beside_each_name_is_no_firm():
    assert lists_in_document("Einteilung", *rows("{}\tSchach AG", KNOWN)) == [(6, True)]


def test_a_printed_row_may_have_as_many_cells_as_its_headings_by_chance():
    text = "\n".join(["Klasse 3b", "Name\tMutter\tAllergie", *rows("{}\t{}\t{} Nüsse", range(6), KNOWN, OLDER)])
    assert lists_in(Content("document", [Segment(text, location="page 1")])) == [(6, True, "health")]


def test_a_sentence_in_a_narrow_column():
    lines = [
        "Am Sonntag haben die",
        "Schüler der Klasse 4a vor",
        "vielen Gästen gespielt und",
        "dafür dankten wir dann den",
    ]
    lines += [
        "Kindern Anna Probe, Jan",
        "Oltrop, Daniel Dorn, Eva Sarnow,",
        "Maria Feldner, Derya Çelik und",
        "Lea Ostwald.",
    ]
    printed = Content("document", [Segment("\n".join(lines), location="page 1")])
    (text,) = texts_of(printed)
    assert lines_of(text, printed)[0].text.startswith("Am Sonntag haben die Schüler der Klasse 4a vor vielen Gästen")
    assert [found[1] for found in lists_in(printed)] == [True]


@pytest.mark.parametrize(
    ("top", "names", "found"),
    [
        (["Zimmerverteilung"], YOUNGER, [(6, False)]),
        (["Grundschule Eichenau", "Zimmerverteilung"], YOUNGER, [(6, True)]),
        (["Zimmerverteilung"], OLDER, []),
        (["Zimmerverteilung"], AGELESS, []),
        (["TSV Eichenau", "Zimmerverteilung"], YOUNGER, []),
        (["Besetzung"], YOUNGER, []),
        (["Fortbildung"], YOUNGER, []),
        (["Schullandheim 6a – Stand der Zahlungen"], AGELESS, [(6, True)]),
        (["Verteilung der Facharbeiten Q1"], AGELESS, [(6, True)]),
        (["Kuchenverkauf 3a – wer backt"], OLDER, []),
        (["Herren 1b – Stand der Zahlungen"], AGELESS, []),
    ],
)
def test_a_list_that_does_not_say_who_its_people_are(top, names, found):
    lines = [*top, "Name\tZimmer", *rows("{}\t{}", names, range(21, 27)), "Begleitung: Frau Probe, Tel. 030 23125100"]
    assert lists_in_document(*lines) == found


def test_a_cell_may_name_several_children():
    stops = ["6:50\tMühle\tProbe Anna, Dorn Daniel", "6:58\tLinden\tOltrop Jan", "7:05\tKirche\tSarnow Eva"]
    assert lists_in_document("Zeit\tEinstieg\tKinder", *stops, "7:12\tPost\tFeldner Maria") == [(5, True)]


@pytest.mark.parametrize(
    "lines",
    [
        ["Klasse 4a", *AGELESS, "Anna"],
        ["Klasse 4a", *AGELESS[:3], "Albrecht, Jonas", "Fritz Noah", "Paul, Emma"],
        ["Klasse 10a: Aksoy, Deniz; Probe, Lisa; Dorn, Marvin; Oltrop, Annika; Sarnow, Jana; Feldner, Simon"],
    ],
)
def test_everybody_counts_once(lines):
    assert lists_in_document(*lines) == [(6, True)]


@pytest.mark.parametrize(
    ("top", "row", "holds"),
    [
        (["Bestellung Abschlusspullis 10a"], "{}\tnavy", ()),
        (["Klassenkasse 3a"], "{}\t5", ()),
        (["Einteilung Jg. 5", "Name\tBek."], "{}\tev", ("religion",)),
        (["SuS\tStunden"], "{}\t5", ()),
        (["Zeit\tPrüfling\tFach\tPrüfer"], "8:00\t{}\tBI\tAbl", ()),
        (["Grundschule Eichenau", "Überfällige Bücher"], "{}, 3b, „Das Sams“", ()),
    ],
)
def test_the_ways_in_which_teachers_say_that_these_are_pupils(top, row, holds):
    names = [*KNOWN[:3], *YOUNGER[:3]]
    assert lists_in_document(*top, *rows(row, names)) == [(6, True, *holds)]


def test_a_class_in_the_title_holds_for_a_paragraph():
    text = f"Nun wird es für {', '.join(AGELESS)} in diesem Jahr leider sehr eng."
    assert lists_in_document("Gymnasium Eichenau", "Protokoll der Zeugniskonferenz 8b", text) == [(6, True)]


@pytest.mark.parametrize(("row", "found"), [("{}\t24,00 €", [(6, False, "bank_account")]), ("Tafel e.V.\t{}", [])])
def test_a_wide_sheet_has_its_accounts_overleaf(row, found):
    pages = (["Name", *OLDER], ["IBAN\tBeitrag", *rows(row, IBANS)])
    segments = [Segment("\n".join(page), location=f"page {at}") for at, page in enumerate(pages, 1)]
    assert lists_in(Content("document", segments)) == found


def test_a_printed_row_may_lack_its_last_cells():
    table = ["Name\tKl.\tMo\tAnmerkung", *rows("{}\t2\tx", AGELESS[1:]), f"{AGELESS[0]}\t1\tx\tDiabetes"]
    assert lists_in(Content("document", [Segment("\n".join(table), location="page 1")])) == [(6, True, "health")]


@pytest.mark.parametrize(("body", "found"), [("SV-Sitzung", [(6, True)]), ("Vorstandssitzung", [])])
def test_minutes_name_pupils_if_they_are_their_councils(body, found):
    assert lists_in_document(f"Protokoll der {body} vom 3. Mai", f"Anwesend: {', '.join(KNOWN)}") == found
