"""Result lists as the programs of clubs print them, each for children and for adults."""

import pytest

from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Segment

NAMES = ["Tilda Probe", "Ole Dorn", "Derya Çelik", "Xiaolin Oltrop", "Jonas Feldner", "Lena Ostwald"]


def rows(pattern, born=2003, names=NAMES):
    lines = []
    for rank, name in enumerate(names, 1):
        given, last = name.split()
        year = born + rank % 2
        fields = {"rank": rank, "given": given, "last": last, "LAST": last.upper(), "year": year, "yy": str(year)[2:]}
        lines.append(pattern.format(**fields))
    return "\n".join(lines)


def children_in(text, file_name="liste.pdf"):
    content = Content("document", [Segment(text.replace("|", "\t"), location="page 1")], file_name=file_name)
    return [len(hit.listed.people) for hit in scan(content, "person_list", ScanOptions()) if not hit.doubt]


BY_YEAR = [
    ("Rang Name Jg. Zeit", "{rank}.|{last} {given}|{yy}|41.20"),
    ("Rang|Name|Wohnort|JG|Zeit", "{rank}|{LAST} {given}|Eichenau|{yy}|41.20"),
    ("Platz Schwimmer(in) Jg. Verein Zeit", "{rank}.|{given} {last}|{year}|SV Eichenau|00:41,20"),
    ("Nr. Teilnehmer DWZ Geburt Punkte", "{rank}.|{last},{given}|1240|{year}|4.0"),
    ("Rang Nr. Name Vorname Jahr Ort", "{rank}|17|{last}|{given}|{year}|Eichenau"),
    ("Name|Vorname|Jg.|Verein", "{last}|{given}|{year}|SV Eichenau"),
    ("Pos|Spieler|LK", "{rank}|{given} {last} ({year})|23,1"),
    ("Damen\nRang Name Jg. Zeit", "{rank}|{last} {given}|{year}|41.20"),
    ("Lauf 1", "Bahn {rank}|{given} {last}|{year}|SV Eichenau|00:41,20"),
    ("Kat. A", "{rank}.|{last} {given}|{yy}|SC Eichenau|41.20"),
    ("Schlussrangliste", "{rank}a|57,25|{last} {given}|{year}|Eichenau"),
    ("Jahrgang {born}\nPlatz Name Zeit", "{rank}|{given} {last}|41,20"),
]


@pytest.mark.parametrize("title", ["Meisterschaft 2012", "Meisterschaft\n14.03.12", "Eichenau, 14. März 2012"])
@pytest.mark.parametrize(("heading", "row"), BY_YEAR)
@pytest.mark.parametrize(("born", "expected"), [(2003, [6]), (1983, [])])
def test_the_age_at_the_event_counts(title, heading, row, born, expected):
    assert children_in(f"{title}\n{heading.format(born=born)}\n{rows(row, born)}") == expected


def test_the_event_is_dated_by_its_file_and_by_its_latest_date():
    text = "Rang Name Jg. Zeit\n" + rows("{rank}|{last} {given}|{year}|41.20")
    assert children_in(text, "rangliste2012.pdf") == [6]
    assert children_in(text) == []
    assert children_in(f"Meister von 2012\n{text}\nStand: 14.03.2025") == []


def test_children_among_adults_are_counted_over_all_categories():
    row = "{rank}|{last} {given}|{year}|41.20"
    adults = rows(row, 1970, ["Imke Sarnow", "Jost Wendrich", "Petra Nolte", "Klaus Kranz"])
    first, second = (f"{rows(row, names=names)}\n{adults}" for names in (NAMES[:3], NAMES[3:]))
    assert children_in(f"Klubrennen 2012\nRang Name Jg. Zeit\n{first}\nGäste\nRang Name Jg. Total\n{second}") == [6]


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("Klasse 1 a\nPL. Name Vorname Club", "{rank}|{last[0]}.|{given}|AC Eichenau"),
        ("Klasse 1 a\nPL. Name Vorname Club", "{rank}|{last[0]}|{given}|AC Eichenau"),
        ("Pl.|Schütze|Klasse|Ringe", "{rank}|{last} {given}|Schüler m|171"),
        ("Platz Name AK Zeit", "{rank}|{last} {given}|WKU10|4:10"),
        ("Nr Name Alter Verein", "{rank}|{last}, {given}|9|JC Eichenau"),
        ("Damen|88-98\nKnaben|2008-2010", "{rank}|{last} {given}|41.20"),
        ("Kategorie: Knaben", "{rank}|{last} {given}|41.20"),
        ("BMX", "{given} {last} — {rank}. Boys 11–12"),
        ("8-9 Jahre", "{rank}|{given} {last}|4:10"),
        ("Klavier, Altersgruppe Ib", "{given} {last}|23 Punkte"),
        ("Wissenstest", "JFM {last} {given}|FF Eichenau"),
    ],
)
def test_a_category_shows_children(heading, row):
    names = [name.replace("Xiaolin", "Paul") for name in NAMES]
    assert children_in(f"Ergebnisse\n{heading}\n{rows(row, names=names)}") == [6]


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("Nr. Name im Verein seit", "{rank}|{given} {last}|{year}|Abwehr"),
        ("Nr. Name Jahrgang im Verein seit", "{rank}|{given} {last}|85|{year}"),
        ("Nr. Trainer Jahrgang Halle", "{rank}|{given} {last}|{year}|Nord"),
        ("Platz Name Startnr. Verein", "{rank}|{given} {last}|{year}|SV Eichenau"),
        ("Pl. Reiter Pferd geb.", "{rank}|{given} {last}|Calido|{year}"),
        ("Pl. Name Spiele Tore", "{rank}|{given} {last}|{yy}|2"),
        ("Klasse 1\nPl. Fahrer Fahrzeug Zeit", "{rank}|{given} {last}|VW Polo|1:23,42"),
        ("Jahrgang 2001 und älter", "{rank}|{given} {last}|41,20"),
        ("5 - 10 Jahre Mitglied", "{given} {last}"),
    ],
)
def test_other_figures_are_no_age(heading, row):
    assert children_in(f"Saison 2012\n{heading}\n{rows(row)}") == []
