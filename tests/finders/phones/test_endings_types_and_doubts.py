"""What a match says beyond its place: a completed ending, the type and the doubt."""

import pytest

from schulcrawler import find_phones
from schulcrawler.model import Doubt


@pytest.mark.parametrize(
    ("text", "endings"),
    [
        ("Tel. 030 23125-100 / -101 / -102", ["100", "101", "102"]),
        ("Tel. 030 23125-100/-101", ["100", "101"]),
        ("Tel. 030 23125-100/101", ["100", "101"]),
        ("Tel. 030 23125-100, -101", ["100", "101"]),
        ("Tel. 030 23125-100 -101", ["100", "101"]),
        ("Tel. 030 23125-123 oder -124", ["123", "124"]),
        ("Tel. 030 23125 123 bzw. - 124", ["123", "124"]),
        ("Tel. 030 23125123 oder 23125124", ["123", "124"]),
        ("Tel. 030 23125123 / 23125124", ["123", "124"]),
        ("Tel. 030 23125123/24", ["123", "124"]),
        ("Tel. 030 23125-0, Fax -199", ["0", "199"]),
        ("Tel. 030 23125-0\nFax: -199", ["0", "199"]),
        ("Tel. 030 23125-0, Durchwahl 123", ["0", "123"]),
        ("Tel. 030 23125-100 (Sekretariat), -101 (Leitung)", ["100", "101"]),
        ("Tel. 030 23125-0, Fax DW 99", ["0", "99"]),
        ("Tel. 030 23125 App. 100", ["", "100"]),
        ("Tel. 030 23125100, 23125101", ["100", "101"]),
        ("Tel. 030 23125-100 (-101)", ["100", "101"]),
        ("Tel. 030 23125-100 und 120 Schüler", ["100"]),
        ("Tel. 030 23125-10 bis 12 Uhr", ["10"]),
        ("Tel. 030 23125-100, Raum 101", ["100"]),
        ("Tel. 030 23125-100\n- 12 Plätze", ["100"]),
        ("Tel. 030 23125-100 / -101 10115 Berlin", ["100", "101"]),
        ("Tel. 030 23125-100 / -101 8-12 Uhr", ["100", "101"]),
        ("Tel. 030 23125-100 oder 23125-101", ["100", "101"]),
        ("Tel. 030 231 25 100 oder 231 25 101", ["100", "101"]),
        ("Tel. 030 23125-0, Fax 23125-199", ["0", "199"]),
        ("Tel. (030) 2 31 25-1 00 / -1 01", ["100", "101"]),
    ],
)
def test_completes_further_extensions(text: str, endings: list[str]) -> None:
    assert [match.value for match in find_phones(text)] == [f"+493023125{ending}" for ending in endings]


@pytest.mark.parametrize(
    ("region", "text", "second"),
    [
        ("BR", "Tel. (11) 2345-6789 / 2345-6790", "+551123456790"),
        ("BR", "Tel. (11) 2345-6789 ou 96123-4567", "+5511961234567"),
        ("GB", "Tel 020 7946 0958 or 0959", "+442079460959"),
        ("US", "202-555-0143 or 555-0144", "+12025550144"),
    ],
)
def test_completes_a_second_number_of_set_length(region: str, text: str, second: str) -> None:
    assert [match.value for match in find_phones(text, region=region)][1:] == [second]


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("030 23125100, 0171 3920012", ["fixed", "mobile"]),
        ("Tel. 030 23125100, Telefax: 030 23125199", ["fixed", "fax"]),
        ("Fax 030 23125199 Sekretariat 030 23125100", ["fax", "fixed"]),
        ("Fax Sekretariat: 030 23125199", ["fax"]),
        ("Fax\t030 23125199\n030 23125100", ["fax", "fixed"]),
        ("030 23125100 (Tel.), 030 23125199 (Fax), 030 23125101", ["fixed", "fax", "fixed"]),
        ("Probe, F. 030 23125100", ["fixed"]),
        ("Probe\tF\t0171 3920012", ["mobile"]),
        ("Tel./Fax: 030 23125100", ["fixed"]),
        ("T 030 23125100 | F 030 23125199", ["fixed", "fax"]),
        ("Tel. 030 23125-100, Fax -199", ["fixed", "fax"]),
        ("Name\tTelefon\tFax\n030 23125100", ["fixed"]),
    ],
)
def test_gives_the_type(text: str, types: list[str]) -> None:
    assert [match.phone_type for match in find_phones(text)] == types


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Tel. 23125100", Doubt.INVALID_NUMBER),
        ("Tel. 030 23125-xxx", Doubt.UNCLEAR_BOUNDS),
        ("Tel. 030 23125-\n100", Doubt.UNCLEAR_BOUNDS),
        ("Tel. 030 231\n25100", Doubt.UNCLEAR_BOUNDS),
        ("Tel. 030 23125 - Durchwahl", Doubt.UNCLEAR_BOUNDS),
        ("Tel. 030 23125100 123", Doubt.UNCLEAR_BOUNDS),
        ("Tel. 0100 1234", Doubt.INVALID_NUMBER),
        ("12, 03023125100, 77", Doubt.AMONG_FIGURES),
        ("Ole Dorn\t030 231 251\t512", Doubt.AMONG_FIGURES),
        ("0302 3125100", Doubt.NO_LABEL),
        ("Projektnummer 03023125100", Doubt.IDENTIFIER),
    ],
)
def test_a_doubtful_number_comes_only_on_request(text: str, doubt: Doubt) -> None:
    assert find_phones(text) == []
    assert [(m.confidence, m.confidence_reason) for m in find_phones(text, uncertain=True)] == [("low", doubt.sentence)]
