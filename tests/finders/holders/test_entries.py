"""A volunteer's entry, in any mix of the ways in which sites write its parts."""

from hypothesis import given, settings
from hypothesis import strategies as st

from schulcrawler.check.rating import rated_in
from schulcrawler.finders.kinds.definition import ScanOptions
from schulcrawler.readers.web.page import read_html


def one_of(choices):
    return st.sampled_from(choices.split("|"))


PAGES = one_of("Elternbeirat|SEB|Elternmitwirkung|Schulpflegschaft|Freunde und Förderer|Vorstand – TSV Eichenau e.V.")
ROLES = one_of("1. Vorsitzende|2. Vors.|Sprecherin|Kassenwartin|Schriftführung|Finanzen|Sekretär|Internetbeauftragte")
NAMES = one_of("Tilda Probe|Fr. Probe|T. Probe|Dr. Tilda von der Probe|Tilda Küster|Tilda Probe (3a)|TILDA PROBE")
STREETS = one_of("Amselweg 14|Hauptstr. 14|Am Hang 14|Oberdorf 14")
TOWNS = one_of("|, Eichenau|, 10999 Berlin")
LABELS = one_of("|Tel. |☎ |Fon: ")
LAYOUTS = st.sampled_from(
    [("<p>", ", "), ("<p>", "<br>"), ("<table><tr><td>", "<td>"), ("<li>", " – "), ("<p>", "<p>")]
)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(PAGES, st.tuples(ROLES, NAMES).flatmap(st.permutations), STREETS, TOWNS, LABELS, LAYOUTS)
def test_their_street_and_number_are_their_homes(page, person, street, town, label, layout):
    opening, separator = layout
    entry = opening + separator.join([*person, street + town, f"{label}030 23125101"])
    rated = rated_in(read_html(f"<title>{page}</title><h1>{page}</h1>{entry}", "https://schule.test/"), ScanOptions())
    assert sorted(one.concern.value for one in rated) == ["home_address", "home_number"]
