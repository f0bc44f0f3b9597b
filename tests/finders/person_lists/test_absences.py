"""Substitution plans that say why a named teacher is away."""

import pytest

from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read
from tests.finders.person_lists.pages import lists_in


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<table><tr><td>Stunde<td>Lehrer<td>Vertretung<td>Grund<tr><td>1<td>Frau Probe<td>Herr Dorn<td>krank",
            [(1, False, "absence", "health")],
        ),
        (
            "<h1>Heute</h1><table><tr><td>Klasse<td>Std.<td>Lehrer<td>Hinweis<tr><td>5a<td>1<td>Frau Probe<td>krank",
            [(1, False, "absence", "health")],
        ),
        ("<h1>Vertretungsplan</h1><p>Abwesend: Probe (Fortbildung), Oltrop (Elternzeit)", [(2, False, "absence")]),
        ("<h1>Ver&shy;tretungs&shy;plan</h1><p>Frau Probe (krank)", [(1, False, "absence", "health")]),
        ("<h1>Vertretungsplan</h1><table><tr><td>1<td>5a<td>Frau Probe<td>Herr Dorn<td>Raum 12", []),
        ("<h1>Vertretungsplan</h1><p>Ist Ihr Kind krank, rufen Sie bitte Frau Probe an.", []),
    ],
)
def test_a_substitution_plan_that_says_why(html, expected):
    assert lists_in(html) == expected


def test_an_absent_teacher_may_have_an_initial():
    plan = "<h1>Vertretungsplan</h1><p>Abwesende Lehrkräfte: T. Oltrop (krank), K. Feldner (Fortbildung)"
    assert lists_in(plan) == [(2, False, "absence", "health")]


def test_a_plan_is_known_by_its_columns():
    plan = "<table><tr><td>Std.<td>Klasse<td>Fach<td>Lehrer<td>Bemerkung<tr><td>1<td>5a<td>Mathe<td>Frau Probe<td>krank"
    assert lists_in(f"<h1>Montag</h1>{plan}") == [(1, False, "absence", "health")]


@pytest.mark.parametrize("top", ["Datum;Lehrkraft;Klasse;Grund", "Vertretung am Montag;;;"])
def test_a_sheet_is_a_plan_by_its_columns_or_its_title(top):
    sheet = f"{top}\n11.01.;Imke Sarnow;2a;krank\n12.01.;Ole Dorn;3b;Fortbildung\n"
    assert lists_in(read(File(sheet.encode(), "export.csv"))) == [(2, False, "absence", "health")]


@pytest.mark.parametrize("line", ["Vorgehen bei Fehlzeiten (Krankheit)", "7a: Robotik entfällt (krank)"])
def test_a_matter_or_a_subject_is_no_absent_teacher(line):
    assert lists_in(f"<h1>Unterrichtsausfall</h1><p>{line}") == []


@pytest.mark.parametrize(
    "plan",
    [
        "<p>Nachrichten zum Tag<p>Frau Probe ist erkrankt, die AG entfällt.",
        "<table><tr><td>Lehrer<td>Von<td>Bis<td>Absenzgrund<tr><td>Probe<td>14.12.<td>18.12.<td>krank</table>",
    ],
)
def test_a_timetable_programs_page_need_not_call_itself_a_plan(plan):
    assert lists_in(plan) == [(1, False, "absence", "health")]


def test_a_room_in_the_days_news_is_no_teacher():
    assert lists_in("<h1>Nachrichten zum Tag</h1><table><tr><td>Aula: Fortbildung ab 14 Uhr</table>") == []


@pytest.mark.parametrize("teacher", ["Lehrkraft", "Lehrperson"])
def test_columns_for_a_teacher_and_a_reason_make_a_plan_under_any_title(teacher):
    plan = f"<tr><th>Datum<th>{teacher}<th>Klasse<th>Grund<tr><td>11.01.<td>Imke Sarnow<td>2a<td>krank"
    assert lists_in(f"<h1>Aktuelles</h1><table>{plan}</table>") == [(1, False, "absence", "health")]
