import re
from datetime import date
from typing import get_args

import pytest

from schulcrawler.finders.kinds import KINDS, all_concerns
from schulcrawler.languages.wording import wording
from schulcrawler.model import Disguise, Doubt, Obstacle, Place, Source
from schulcrawler.model.details import Cause, Detail
from schulcrawler.model.outcomes import Reason, Skip
from tests.support.product import ROOT

ENGLISH, GERMAN = wording("en"), wording("de")


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("reason", [reason.value for reason in Reason]),
        ("kind", KINDS),
        ("kind_plural", KINDS),
        ("open_count", KINDS),
        ("source", get_args(Source)),
        ("place", get_args(Place)),
        ("advice", get_args(Place)),
        ("advice_title", ENGLISH.tables["advice"]),
        ("disguise", get_args(Disguise)),
    ],
)
def test_every_name_has_words(language, table, names):
    assert set(names) <= set(wording(language).tables[table])


@pytest.mark.parametrize("sentence", [*(member.sentence for member in (*all_concerns(), *Doubt)), *Obstacle])
def test_every_sentence_is_translated(sentence):
    assert ENGLISH.sentence(sentence) == sentence
    assert GERMAN.sentence(sentence) not in (None, sentence)


@pytest.mark.parametrize("cause", Cause)
def test_every_cause_has_its_german_with_the_same_fields(cause):
    german = GERMAN.tables["Cause"].get(cause.name)
    assert german, f"add {cause.name} to a table [Cause] in languages/de/"
    assert set(re.findall(r"{(\w+)}", german)) == set(re.findall(r"{(\w+)}", cause.value))


def test_a_detail_is_worded_with_the_details_inside_it():
    expired = Cause.UNTRUSTED_CERTIFICATE(host="example.org", why="certificate has expired")
    assert "example.org ist nicht vertrauenswürdig: Es ist abgelaufen." in GERMAN.detail(expired)
    nested = Cause.START_NOT_READ(cause=Detail.of(Obstacle.ENCRYPTED))
    assert GERMAN.detail(nested) == "Die Startseite wurde nicht gelesen: Die Datei ist verschlüsselt"
    assert ENGLISH.detail(nested) == "The start page was not read: The file is encrypted"
    assert GERMAN.detail(Skip(Reason.EXCLUDED).cause) == "Durch Ihre Optionen ausgeschlossen"


def test_each_translated_error_is_one_that_the_code_raises():
    source = "".join(path.read_text() for path in (ROOT / "schulcrawler").rglob("*.py"))
    assert [part for part in (*GERMAN.tables["error"], *GERMAN.tables["warning"]) if part not in source] == []


def test_german_has_every_text_with_the_same_fields():
    def fields(entry):
        return isinstance(entry, list), set(re.findall(r"{(\w+)}", str(entry)))

    for table, entries in ENGLISH.tables.items():
        if table != "formats":
            german = GERMAN.tables[table]
            assert {name: fields(german[name]) for name in german} == {name: fields(entries[name]) for name in entries}


def test_numbers_dates_and_locations():
    assert (ENGLISH("verdict.open", 1), GERMAN("verdict.open", 1200)) == ("1 open finding", "1.200 offene Funde")
    assert (ENGLISH.date(date(2027, 3, 1)), GERMAN.date(date(2027, 3, 1))) == ("1 March 2027", "1. März 2027")
    assert GERMAN.location("page 2, form field") == "Seite 2, Formularfeld"
    assert GERMAN.location("homepage!B2") == "homepage!B2"
