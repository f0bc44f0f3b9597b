"""Whole pages against their labels: reader, finders and rating together."""

import re
from pathlib import Path

import pytest

from benchmarks.severity import concerns_in
from schulcrawler.finders.kinds.definition import ScanOptions
from schulcrawler.finders.scan import scan
from schulcrawler.model import Content, Segment
from schulcrawler.readers.web.page import read_html

KINDS = ("email", "phone", "postal_address", "birth_date")
LEVELS = {"H": "high", "M": "medium", "L": "low", "I": "info"}
MARK = re.compile(r"⟦([HMLI]) (.*?)⟧")
PAGES = [line for line in Path(__file__).with_name("pages.txt").read_text().splitlines() if line and line[0] != "#"]


def squeezed(text):
    return re.sub(r"<[^>]*>|[\s¶→]", "", text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: squeezed(page)[:40])
def test_each_contact_has_its_severity(page):
    region, marked = re.fullmatch(r"(?:([A-Z]{2}) (?=<))?(.*)", page).groups("DE")
    text = MARK.sub(r"\2", marked)
    if text.startswith("<"):
        content = read_html(text, "https://schule.test/")
    else:
        content = Content("document", [Segment(text.replace("¶", "\n").replace("→", "\t"))])
    written = {hit.value: hit.raw for kind in KINDS for hit in scan(content, kind, ScanOptions(region=region))}
    rated = {
        squeezed(written[value]): concern.severity for value, concern in concerns_in(content, KINDS, region).items()
    }
    assert rated == {squeezed(raw): LEVELS[level] for level, raw in MARK.findall(marked)}


def test_a_long_list_keeps_its_heading_its_odd_rows_and_its_end():
    def rows(first, last):
        return [f"Tilda Probe\t030 23125{number}" for number in range(first, last)]

    lines = ["Eltern", "Name\tTelefon", *rows(100, 190), "Sekretariat\t030 23125190", "Anna Zimmer\t030 23125191"]
    lines += [*rows(192, 240), "Kollegium", "Name\tDurchwahl", *rows(240, 300)]
    hits = scan(Content("document", [Segment("\n".join(lines))]), "phone", ScanOptions())
    assert [hit.holder for hit in hits] == ["private"] * 90 + ["office"] + ["private"] * 49 + ["work"] * 60


@pytest.mark.parametrize(
    ("file_name", "severity"),
    [
        ("klassenliste-5a.csv", "high"),
        ("Eltern_Liste_2026.xlsx", "high"),
        ("lehrerliste.csv", "medium"),
        ("elternbrief.pdf", "medium"),
    ],
)
def test_the_name_of_a_file_says_whose_list_it_is(file_name, severity):
    names = ("Tilda", "Jonas", "Derya", "Marek", "Lena", "Ole", "Amira", "Paul", "Nora")
    rows = "".join(f"\n{name}\tProbe\t{name.lower()}.probe@example.net" for name in names)
    content = Content("document", [Segment(f"Vorname\tName\tE-Mail{rows}")], file_name=file_name)
    assert [concern.severity for concern in concerns_in(content, ["email"]).values()] == [severity] * len(names)


def test_a_letters_last_words_do_not_lead_up_to_its_header():
    header = Segment("Musikverein Eichenau\nAmselweg 21, 10999 Berlin", location="header")
    content = Content("document", [Segment("Bitte beim Kassier abgeben: Ole Dorn"), header])
    assert [concern.severity for concern in concerns_in(content, ["postal_address"]).values()] == ["info"]
