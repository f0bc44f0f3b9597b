from datetime import date
from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

from schulcrawler import find_domains, find_emails, find_phones, find_urls
from schulcrawler.check.rating import rated_in
from schulcrawler.finders.context import context_of
from schulcrawler.finders.emails import search_emails, sole_address
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.finders.scan import ScanOptions
from schulcrawler.finders.urls import search_urls
from schulcrawler.model import Content, Segment

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

SURROUNDINGS = st.sampled_from(
    ["{}", "an {}.", "({})", "[{}]", "<{}>", '"{}"', "'{}'", "„{}“", "«{}»", "**{}**", "`{}`", "a\t{}\tb", "a\n{}\nb"]
) | st.builds("Wort{}{{}}{} Wort".format, st.sampled_from([" ", ": ", "\u00a0", " – "]), st.sampled_from(".,;:!?…"))
NAMES = st.text("abcxyzäöüßéñçłαжا", min_size=1, max_size=8)
LOCAL_PARTS = st.builds(str.join, st.sampled_from(".-_+'"), st.lists(NAMES, min_size=1, max_size=3))
HOSTS = st.builds(
    "{}.example.{}".format, st.text("abcxyzäöüé", min_size=1, max_size=8), st.sampled_from(["org", "co.uk"])
)
PATHS = st.lists(NAMES | NAMES.map("a_({})".format) | NAMES.map("a,b.{}".format), max_size=3).map("/".join)
PHONE_LAYOUTS = st.sampled_from(
    ["030 23125{}", "030/23125-{}", "(030) 231 25 {}", "+49 30 23125{}", "+49 (0)30 / 23125 – {}", "0049-30-23125-{}"]
)
DATE_LAYOUTS = st.sampled_from(
    [
        "%d.%m.%Y",
        "%d.%m.%y",
        "%d. %m. %Y",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d-%m-%Y",
        "%Y-%m-%d",
        "%d.%m.",
        "%m/%Y",
        "%d %m %Y",
    ]
)
FRAGMENTS = st.sampled_from(
    [
        *"@.:/\\-–+()[]\"'%?#_*, \n\t\u00ad\u200b\ud800ä٣０²",
        *("http://", "www.", "example.org", "info", ".de", "(at)", "[dot]", "xn--", "%40", "&amp;", "[::1]"),
        *("Tel.", "Fax", "030", "23125", "100", "0", "+49", "oder", "03.06.2025"),
    ]
)
NOISE = st.lists(FRAGMENTS, max_size=25).map("".join) | st.text()


@seeded
@given(SURROUNDINGS, LOCAL_PARTS, HOSTS)
def test_an_address_comes_back_whole(surrounding: str, local: str, host: str) -> None:
    text = surrounding.format(f"{local}@{host}")
    assert [match.raw for match in find_emails(text)] == [f"{local}@{host}"]
    assert [match.raw for match in find_domains(text)] == [host]
    assert find_urls(text, uncertain=True) == []


@seeded
@given(SURROUNDINGS, st.sampled_from(["https://", "FTP://", "www.", ""]), HOSTS, PATHS)
def test_a_url_comes_back_whole(surrounding: str, prefix: str, host: str, path: str) -> None:
    url = f"{prefix}{host}/{path}"
    assert [match.raw for match in find_urls(surrounding.format(url))] == [url]


@seeded
@given(SURROUNDINGS, PHONE_LAYOUTS, st.integers(100, 999))
def test_an_unlabelled_number_comes_back_whole(surrounding: str, layout: str, extension: int) -> None:
    written = layout.format(extension)
    matches = find_phones(surrounding.format(written))
    assert [(match.raw, match.value) for match in matches] == [(written, f"+493023125{extension}")]


@seeded
@given(
    st.lists(st.dates(date(1950, 1, 1), date(2050, 1, 1)), min_size=1, max_size=3),
    DATE_LAYOUTS,
    st.sampled_from([" ", "-", " – ", ", ", " / "]),
    st.sampled_from(["DE", "AT", "CH", "FR", "GB", "PT", "ES", "US"]),
)
def test_dates_are_no_numbers(days: list[date], layout: str, joint: str, region: str) -> None:
    assert find_phones(joint.join(day.strftime(layout) for day in days), region=region) == []


@seeded
@given(SURROUNDINGS, st.text("q1@:/?#%&,;'\"()<>ä", max_size=8).filter(lambda odd: "://" not in odd))
def test_a_password_shows_in_no_value_or_context(surrounding: str, odd: str) -> None:
    text = surrounding.format(f"https://plan:geheim{odd}geheim@example.org/") + " info@example.org"
    matches = [match for find in (find_emails, find_urls, find_domains) for match in find(text, uncertain=True)]
    shown = [mask_passwords(text), *(match.value + context_of(text, match.start, match.end) for match in matches)]
    assert "geheim" not in "".join(shown)


@settings(seeded, max_examples=500)
@given(NOISE)
def test_any_text_gives_ordered_spans_within_a_cell(text: str) -> None:
    for find in (find_emails, find_urls, find_domains, find_phones):
        matches = find(text, uncertain=True)
        assert all(text[match.start : match.end] == match.raw != "" for match in matches)
        assert not any("\n" in match.raw or "\t" in match.raw for match in matches)
        assert all(first.end <= second.start for first, second in pairwise(matches))
        assert find(text) == [match for match in matches if match.confidence == "high"]


WORDS_OF_ADDRESSES = st.sampled_from(
    [
        "tilda",
        "Probe",
        "t",
        "7",
        "E",
        "Mail",
        "xn",
        "vorname",
        "www",
        "2x",
        "innen",
        "deadbeef",
        "cafe",
        "2026122609301",
    ]
)
ENDINGS = st.sampled_from(["org", "DE", "de.im", "org.Es", "co.uk", "png", "test", "xn--p1ai", "org-Konto", "org."])


def joined(marks):
    return st.builds(str.join, st.sampled_from(marks), st.lists(WORDS_OF_ADDRESSES, min_size=1, max_size=4))


@settings(seeded, max_examples=600)
@given(joined([".", "-", "_", "", "--", ".."]), joined([".", "-", ""]), ENDINGS)
@example("tilda.probe", "example", "org")
def test_the_shortcut_for_a_lone_address_agrees_with_the_search(local, host, ending):
    text = f"{local}@{host}.{ending}"
    address = sole_address(text)
    assert address or text != "tilda.probe@example.org"
    if address:
        assert search_emails(text) == [address]
        assert search_urls(text, [address]) == []


FIELDS = st.sampled_from(
    [
        *("Tilda Probe", "Frau Dorn", "Oltrop, Ole", "Kassenwartin", "Sekretariat", "Klasse 3a", "TSV Eichenau e.V."),
        *("Amselweg 4", "Amselweg 4, 10999 Berlin", "10999 Berlin", "c/o", "bei", "Name", "privat", "geb. 14.03.2015"),
        *("Tel. 030 23125100", "0171 3920001", "t.probe@example.org", ""),
    ]
)
ENTRIES = st.builds(str.join, st.sampled_from([", ", "\t", "\n", " ", ": "]), st.lists(FIELDS, min_size=1, max_size=5))


@settings(seeded, max_examples=400)
@given(st.lists(ENTRIES, min_size=1, max_size=3), st.sampled_from([1, 6]))
def test_fields_in_any_order_are_rated_and_no_mobile_is_lost(entries, repeats):
    text = "\n".join(entries * repeats)
    values = {rated.hit.value for rated in rated_in(Content("document", [Segment(text)]), ScanOptions())}
    assert ("+491713920001" in values) == ("0171" in text)
