"""Model-labelled pages, each with exactly its certain contacts and perhaps their severity or its domains."""

import json
from pathlib import Path

import pytest

from benchmarks.severity import DEFAULT_FILES, is_wrong, outcomes_of
from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.readers.web.page import read_html

FILES = [Path(__file__).with_name("judgement.jsonl"), *DEFAULT_FILES]
CASES = [
    {"name": f"{file.stem} {number}"} | json.loads(line)
    for file in FILES
    for number, line in enumerate(file.read_bytes().splitlines(), 1)
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_contacts_and_their_severity(case):
    assert list(filter(is_wrong, outcomes_of(case))) == []


@pytest.mark.parametrize("case", [case for case in CASES if "expect_domains" in case], ids=lambda case: case["name"])
def test_domains(case):
    hits = scan(read_html(case["html"], "https://schule.test/"), "domain", ScanOptions())
    assert {hit.value for hit in hits if not hit.doubt} - {"schule.test"} == set(case["expect_domains"])


@pytest.mark.parametrize(
    ("html", "kind", "doubt"),
    [
        ("<p>Schreiben Sie an max@mustermann.de</p>", "email", "sample"),
        ("<p>Die Adressen lauten vorname.nachname@example.org</p>", "email", "sample"),
        ("<p>Telefon: 030 12345678</p>", "phone", "sample"),
        ('<input value="z.B. post@example.org">', "email", "placeholder"),
        (
            "<script>/*! slide v2 | (c) Orla Quandt, orla@example.org | MIT License */</script>",
            "email",
            "library_author",
        ),
    ],
)
def test_a_false_finding_is_doubtful_with_its_reason(html, kind, doubt):
    assert {hit.doubt for hit in scan(read_html(html, "https://schule.test/"), kind, ScanOptions())} == {doubt}
