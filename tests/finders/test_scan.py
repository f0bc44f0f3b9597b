import msgspec
import pytest

from schulcrawler.finders.scan import ScanOptions, matches_in, scan
from schulcrawler.model import Content, Doubt, Hit, Link, Scope, Segment
from schulcrawler.readers.web.page import read_html
from tests.support.scans import scan_domains, scan_emails, scan_phones, scan_urls

SCOPE = Scope("schule.example.org", has_subdomains=True)


def page(*parts: Segment | Link) -> Content:
    segments = [part for part in parts if isinstance(part, Segment)]
    return Content("html", segments, [part for part in parts if isinstance(part, Link)])


def all_hits(content: Content) -> list[Hit]:
    return scan_emails(content) + scan_phones(content, "DE") + scan_urls(content, SCOPE) + scan_domains(content, SCOPE)


def test_a_hit_says_where_and_how_a_value_stands() -> None:
    segment = Segment("Kollegium\nMathematik:\tt.probe [at] example.org,  Raum 12\nSport", "hidden", "page 2")
    assert scan_emails(page(segment)) == [
        Hit(
            kind="email",
            value="t.probe@example.org",
            source="html",
            place="hidden",
            raw="t.probe [at] example.org",
            context="Mathematik: t.probe [at] example.org, Raum 12",
            location="page 2",
            disguise="bracketed",
            registrable="example.org",
            holder="work",
        )
    ]


def test_a_decoded_segment_keeps_its_disguised_spelling_and_replaces_its_plain_twin() -> None:
    decoded = Segment("info@example.org", disguise="rot13", raw="vasb@rknzcyr.bet")
    [hit] = scan_emails(page(Segment("info@example.org"), decoded))
    assert (hit.disguise, hit.raw) == ("rot13", "vasb@rknzcyr.bet")


def test_repeats_are_dropped_within_a_place_only() -> None:
    content = page(Segment("info@example.org, INFO@example.org"), Segment("info@example.org", "comment"))
    assert [hit.place for hit in scan_emails(content)] == ["text", "comment"]


def test_of_two_repeats_the_certain_one_stays() -> None:
    [hit] = scan_phones(page(Segment("0302 3125100"), Segment("Tel. 030 23125100")), "DE")
    assert hit.doubt is None


def test_only_the_finders_that_a_segment_names_look_at_it() -> None:
    segment = Segment("030 23125100 www.example.org info@example.org", kinds=frozenset({"email"}))
    assert [hit.kind for hit in all_hits(page(segment))] == ["email"]


def test_a_segments_doubt_lowers_every_match() -> None:
    hits = all_hits(page(Segment("Tel. 030 23125100 www.example.org info@example.net", doubt=Doubt.PLACEHOLDER)))
    assert [hit.doubt for hit in hits] == [Doubt.PLACEHOLDER] * 5


@pytest.mark.parametrize(
    ("label", "found"),
    [
        ("", [("low", "fixed")]),
        ("Telefon (privat)", [("high", "fixed")]),
        ("contact_phone", [("high", "fixed")]),
        ("faxNumber", [("high", "fax")]),
        ("Kundennummer", []),
    ],
)
def test_a_segments_label_counts_as_the_numbers_own(label: str, found: list[tuple[str, str]]) -> None:
    matches = matches_in(Segment("0302 3125100", label=label), "phone", ScanOptions(region="DE"))
    assert [(match.confidence, match.phone_type) for match in matches] == found


def test_links_to_other_sites_give_a_url_and_a_domain() -> None:
    content = page(
        Link("https://xn--bcher-kva.example.net/a", text=" Zur\nBücherei "),
        Link("https://cdn.example.com/a.js", "asset"),
        Link("http://192.0.2.1/"),
        Link("https://schule.example.org/kontakt"),
    )
    assert [(hit.value, hit.context, hit.loaded) for hit in all_hits(content)] == [
        ("https://xn--bcher-kva.example.net/a", "Zur Bücherei", False),
        ("https://cdn.example.com/a.js", "https://cdn.example.com/a.js", True),
        ("http://192.0.2.1/", "http://192.0.2.1/", False),
        ("bücher.example.net", "Zur Bücherei", False),
        ("cdn.example.com", "https://cdn.example.com/a.js", True),
    ]


def test_a_host_that_is_both_linked_and_loaded_counts_as_loaded() -> None:
    [hit] = scan_domains(page(Link("https://example.net/"), Link("https://example.net/a.png", "image")), SCOPE)
    assert hit.loaded


def test_an_own_url_in_text_gives_no_domain() -> None:
    assert [hit.kind for hit in all_hits(page(Segment("https://schule.example.org/plan")))] == ["url"]


@pytest.mark.parametrize(
    "part",
    [
        Link("https://plan:geheim@schule.example.org/", text="plan / geheim"),
        Link("https://example.net/?u=ftp%3A%2F%2Fplan%3Ageheim%40example.org"),
        Segment("info@example.org https://plan:geheim@example.net/ 030 23125100"),
        Segment(f"info@example.org https://plan:geheim,{'x' * 80},geheim@example.net/ 030 23125100"),
        Segment("https://plan:geheim.de/geheim@example.net/"),
        Segment("https://plan:geheim@example.net/", disguise="entities", raw="https&#58;//plan&#58;geheim&#64;x"),
    ],
)
def test_a_password_is_flagged_and_in_no_field(part: Segment | Link) -> None:
    hits = all_hits(page(part))
    assert [hit.kind for hit in hits if hit.has_password] == ["url"]
    assert b"geheim" not in msgspec.json.encode(hits)


def test_markup_inside_a_login_does_not_make_it_a_certain_address():
    hits = scan_emails(read_html("<pre>ssh <i>admin</i>@<i>example.org</i></pre>", ""))
    assert [(hit.value, hit.doubt) for hit in hits] == [("admin@example.org", Doubt.IDENTIFIER)]


@pytest.mark.parametrize(("path", "doubt"), [("/composer.lock", Doubt.LIBRARY_AUTHOR), ("/team.json", None)])
def test_a_lock_file_names_the_authors_of_libraries(path, doubt):
    hits = scan(page(Segment("tilda.probe@example.org")), "email", ScanOptions(path=path))
    assert [hit.doubt for hit in hits] == [doubt]
