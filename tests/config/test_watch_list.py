from pathlib import Path

import pytest

from schulcrawler.config.watch_list import read_watch_list
from schulcrawler.system.errors import UsageError

PEOPLE = {("Tilda", "Probe"), ("Anna-Lena", "Müller"), ("Jan", "von der Heide")}
ROWS = "{0}Probe{1}Tilda\n{0}Müller{1}Anna-Lena\n{0}von der Heide{1}Jan\n"
LISTS = {
    "lines": "Tilda Probe\nAnna-Lena Müller\nJan von der Heide",
    "commas": ROWS.format("", ", "),
    "surnames first": ROWS.format("", " "),
    "both orders": "Probe, Tilda\nAnna-Lena Müller\nHeide, Jan von der\nTilda Probe\n",
    "a title": "Grundschule Musterstadt\nStand: 1.9.2026\n\nTilda Probe\nAnna-Lena Müller\nJan von der Heide",
    "marks": 'Name;Klasse\n"Tilda Probe\nkeine Bilder";4b\nAnna-Lena Müller ✅;3a\nJan von der Heide*;3a',
    "remarks": "1. Tilda Probe (4b)\n- Dr. Anna-Lena Müller, 3a\n• Jan von der Heide - seit 2024\n",
    "a role": "Tilda Probe, Hausmeisterin\nAnna-Lena Müller, ausgeschieden\nJan von der Heide 4b\n",
    "one line": "Tilda Probe, Anna-Lena Müller, Jan von der Heide",
    "columns": "Kinder ohne Einwilligung;;\n;;\nNr.;Name;Vorname\n" + ROWS.format("1;", ";"),
    "tabs": "Klasse\tNachname\tVorname(n)\n" + ROWS.format("4b\t", "\t"),
    "English": "Class,Last name,First name\n" + ROWS.format("4b,", ","),
    "a hint for Excel": "sep=;\nNachname;Vorname\n" + ROWS.format("", ";"),
    "typed headings": "Name, Vorname\n" + ROWS.format("", ", "),
    "given name first": "Vorname, Nachname\nTilda, Probe\nAnna-Lena, Müller\nJan, von der Heide",
    "one column": 'Klasse,"Name, Vorname"\n4b,"Probe, Tilda"\n3a,"Müller, Anna-Lena"\n3a,"von der Heide, Jan"',
    "a teacher beside": "Lehrkraft;Schüler/in\nEva Muster;Tilda Probe\n;Anna-Lena Müller\n;Jan von der Heide",
    "a parent beside": "Vorname Mutter;Nachname Kind;Vorname Kind\n" + ROWS.format("Eva;", ";"),
    "a role beside": "Rolle;Name;Vorname\n" + ROWS.format("Lehrer;", ";"),
    "remarks beside": "Tilda Probe;4b;Umzug\nAnna-Lena Müller;3a;Widerruf\nJan von der Heide;3a;Widerruf",
    "two tables": "Name;Vorname\nProbe;Tilda\n\nVorname;Name\nAnna-Lena;Müller\nJan;von der Heide",
}


@pytest.fixture
def read(tmp_path):
    def reading(text, encoding="utf-8", name="list.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_watch_list(str(tmp_path / name))

    return reading


@pytest.mark.parametrize("shape", LISTS)
def test_a_list_as_a_school_keeps_it(read, shape):
    names, notices = read(LISTS[shape])
    assert (set(names), notices) == (PEOPLE, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_as_windows_saves_it(read, encoding):
    assert set(read(LISTS["columns"].replace("\n", "\r\n"), encoding).names) == PEOPLE


def test_an_accent_that_a_mac_saves_apart_stays_on_the_last_letter(read):
    assert [str(name) for name in read("Tilda Andre\u0301\n").names] == ["Tilda André"]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook(suffix):
    """LibreOffice wrote these from the CSV file of the same name."""
    names, notices = read_watch_list(str(Path(__file__).with_name("lists") / f"ohne-einwilligung.{suffix}"))
    assert (set(names), notices) == (PEOPLE | {("Işıl", "Öztürk")}, [])


def test_a_name_in_use_is_watched_beside_the_official_one(read):
    names, _ = read("Nachname;Vornamen;Rufname\nProbe;Tilda Marie;Tilda\nMuster;Maximilian;Max")
    assert list(map(str, names)) == ["Max Muster", "Maximilian Muster", "Tilda Marie Probe"]


def test_a_surname_that_is_a_given_name_too_keeps_its_place(read):
    for name in ("Işıl Öztürk", "Jördis Thomas", "Paul Peter"):
        assert list(map(str, read(name).names)) == [name]


def test_a_guess_at_the_columns_is_said(read):
    names, (notice,) = read(ROWS.format("4b;", ";"))
    assert set(names) == PEOPLE
    assert "column C is taken for given names and B for surnames" in notice


def test_lines_without_a_full_name_are_said_but_not_quoted(read):
    names, (notice,) = read("Tilda Probe\nJördis\nAnna-Lena Müller\nJan von der Heide\nund wer noch dazukommt")
    assert (set(names), notice.rpartition(": ")[2]) == (PEOPLE, "no full name, so nobody is watched, in line 2, 5")


@pytest.mark.parametrize("first", ["Bitte Beachten\n", "Eva ?Muster"])
def test_a_first_line_that_may_be_a_person_is_not_dropped_in_silence(read, first):
    names, (notice,) = read(f"{first}\n{LISTS['lines']}")
    assert set(names) == PEOPLE
    assert notice.endswith("in line 1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Xa;Probe\nYb;Muster", "ambiguous which of the columns A and B"),
        ("Tilda Probe;Eva Muster\nJan Heide;Eva Muster", "ambiguous which of the columns A and B"),
        ("Probe;Tilda;Eva\nMuster;Jan;Anna", "ambiguous which of the columns A, B and C"),
        ("Name;Vorname;Name;Vorname\nProbe;Tilda;Muster;Eva", "ambiguous which of the columns B and D"),
        ('Tilda Probe\n"Jan Heide\nEva Muster\nBen Muster\nAnna Muster\nTim Probe', "line 2 is not closed"),
        ("Vorname;Klasse\nTilda;4b", "holds no full name"),
        ("", "holds no full name"),
        ("<!doctype html><html><p>Tilda Probe", "no text file"),
    ],
)
def test_an_unusable_list_names_the_cause(read, text, cause):
    with pytest.raises(UsageError, match=cause) as refusal:
        read(text)
    assert "Tilda" not in str(refusal.value)


def test_a_missing_or_damaged_file(read, tmp_path):
    with pytest.raises(UsageError, match="No such file"):
        read_watch_list(str(tmp_path / "none.txt"))
    with pytest.raises(UsageError, match="damaged"):
        read("PK\x03\x04 cut off", name="list.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        "5a;5b\nTilda Probe;Ole Dorn\nJan Heide;Mia Sommer\nEva Muster;\nBen Adler;",
        "Klasse 5a\tKlasse 5b\nTilda Probe\tOle Dorn\nJan Heide\tMia Sommer\nEva Muster\nBen Adler",
        "Tilda Probe\nJan Heide\nOle Dorn; Mia Sommer\nEva Muster\nBen Adler",
        "Probe, Tilda\nHeide, Jan\nDorn, Ole; Sommer, Mia\nMuster, Eva\nAdler, Ben",
    ],
)
def test_a_shorter_column_and_a_second_name_on_a_line_drop_nobody(read, text):
    names, _ = read(text)
    assert {surname for _, surname in names} == {"Probe", "Heide", "Dorn", "Sommer", "Muster", "Adler"}
