import re
from datetime import date
from typing import get_args

import pytest

from schulcrawler.finders.kinds import KINDS, all_concerns
from schulcrawler.model import Disguise, Doubt, Obstacle, Place, Source
from schulcrawler.model.outcomes import Reason
from schulcrawler.report.wording import wording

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
