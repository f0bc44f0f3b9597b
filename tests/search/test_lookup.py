import json
from contextlib import closing

import pytest

from schulcrawler.finders.passages import Passage
from schulcrawler.model import Copy, Reading
from schulcrawler.search.lookup import search
from schulcrawler.store.database import Store
from schulcrawler.store.texts import packed
from tests.report.audits import DOWN, GONE, AuditedSite
from tests.support.in_process import invoke

TILDA = "tilda.mueller@example.org"


@pytest.fixture
def run(tmp_path):
    return lambda text: invoke("search", text, "--out", tmp_path)


@pytest.mark.parametrize(
    "text", [TILDA, "Tilda.Mueller [at] example.org", "Müller", "Tilda Müller", "030 / 23125-100", "030 231", "125100"]
)
def test_any_spelling_or_part(school, run, text):
    school.audit({"/kollegium": [TILDA, "+493023125100"], "/impressum": ["info@example.org"]}, mask=True)
    result = run(text)
    assert result.exit_code == 0
    assert "https://www.example.org/kollegium" in result.stdout
    assert "/impressum" not in result.stdout


def test_wildcards_of_sql_are_plain_text(school, run):
    school.audit({"/": [TILDA, text("Willkommen")]})
    result = run("tilda_%")
    assert (result.exit_code, result.stdout) == (0, "Not found in the stored pages of 1 site.\n")


def test_stale_hits_and_incomplete_audits_are_named(school, run, tmp_path):
    school.audit({"/": [], "/kollegium": [TILDA]})
    school.audit({"/": [], "/kollegium": DOWN})
    AuditedSite(tmp_path, "https://example.net").audit({"/": DOWN})
    output = run("tilda").stdout
    assert "/kollegium  (not rechecked; last seen 20" in output
    assert "Found on 1 of 2 sites." in output
    assert "The last audit of https://www.example.org/ was partial" in output
    assert "The last audit of https://example.net/ failed" in output


@pytest.mark.parametrize("name", ["store.sqlite", "report.json"])
def test_a_damaged_or_missing_store_stops_nothing_and_gives_status_3(school, run, tmp_path, name):
    school.audit({"/": [TILDA]})
    (tmp_path / "broken.example").mkdir()
    (tmp_path / "broken.example" / name).write_text("not a database, " * 100)
    result = run("tilda")
    assert result.exit_code == 3
    assert TILDA in result.stdout
    assert "broken.example" in result.stderr


def test_a_listed_site_that_was_never_audited_is_named(school, run, tmp_path):
    school.audit({"/": []})
    sites = (
        "version = 1",
        "[[site]]",
        'start = "www.example.org"',
        "[[site]]",
        'start = "example.net"',
        'name = "Nord"',
    )
    (tmp_path / "sites.toml").write_text("\n".join(sites))
    result = run("tilda")
    assert (result.exit_code, result.stderr) == (3, "schulcrawler: Nord: Not audited yet, so it was not searched.\n")


def test_no_audits_or_no_text_is_a_usage_error(school, run):
    assert run("tilda").exit_code == 2
    school.audit({"/": [TILDA]})
    assert run(" ").exit_code == 2


def text(words, place="text", **fields):
    return Passage(words, "html", place, **fields)


def found_on(school, query):
    (site,) = search([school.folder], query).sites
    return {sighting.url.removeprefix(school.origin): sighting.confidence for sighting in site.mentions}


PEOPLE = {
    "/a": [text("Den Chor leitet Jördis Müller seit 2019.")],
    "/b": [text("Nr.\tName\tVorname\n7\tMUELLER\tJOERDIS")],
    "/c": [text("Foto: J. Müller", "attribute", location="alt")],
    "/d": [text("/bilder/joerdismueller.jpg", "link")],
    "/others": [text("Jördis Probe und Tim Müller\nFrau Müller")],
}


@pytest.mark.parametrize("query", ["Jördis Müller", "mueller joerdis", "Müller, Jördis", "Dr. JÖRDIS MÜLLER"])
def test_a_person_in_any_order_and_spelling(school, query):
    school.audit(PEOPLE)
    assert found_on(school, query) == {"/a": "high", "/b": "high", "/c": "low", "/d": "high", "/others": "low"}


def test_an_initial_or_one_word_as_the_query(school):
    school.audit(PEOPLE)
    assert found_on(school, "J. Müller") == {"/a": "low", "/b": "low", "/c": "low", "/others": "low"}
    assert set(found_on(school, "Müller")) == {"/a", "/b", "/c", "/others"}


@pytest.mark.parametrize("query", ["Jörg Groß", "Joerg Gross", "Jorg Gross", "jörg.groß@example.org", "ÖRG.G"])
def test_an_address_with_umlauts(school, query):
    school.audit({"/": ["jörg.groß@example.org", "jürgen.grün@example.org"]})
    (site,) = search([school.folder], query).sites
    assert [found.value for found in site.values] == ["jörg.groß@example.org"]


def test_addresses_built_from_the_name(school):
    hers = ["t.mueller", "muellert", "ti.müller", "muller_tilda2", "mueller", "frau.mueller", "t.mueller+ag"]
    others = ["a.mueller", "tim.mueller", "t.moeller", "tilda", "muellerei"]
    school.audit({"/": [f"{local}@example.org" for local in hers + others]})
    (site,) = search([school.folder], "Tilda Müller").sites
    assert {found.value.partition("@")[0] for found in site.values} == set(hers)


def test_each_place_is_shown_with_its_context_and_copies_under_their_page(school, run):
    copy = Copy(f"{school.origin}/team")
    pages = {"/api": [text("Tilda Müller, 4b", copy=copy)], "/team": [text("Es grüßt T. Müller"), TILDA]}
    school.audit(pages | {"/archiv": [text("Tilda Müller", copy=Copy(f"{school.origin}/other", "claimed"))]})
    assert run("Tilda Müller").stdout.splitlines()[1:] == [
        f"  {TILDA} (email)",
        "    https://www.example.org/team",
        f"      text: Kontakt: {TILDA} (Raum 12)",
        "  Tilda Müller (named in the text)",
        "    https://www.example.org/archiv",
        "      text: Tilda Müller",
        "    https://www.example.org/team",
        "      text: Es grüßt T. Müller  (doubtful: Only an initial stands with the surname)",
        "      copy: https://www.example.org/api",
        "        text: Tilda Müller, 4b",
        "Found on 1 of 1 site.",
    ]


def test_json(school, tmp_path):
    school.audit({"/": [text("Es grüßt Tilda Müller"), TILDA], "/plan": [text("Tilda Müller")]})
    school.audit({"/": [text("Es grüßt Tilda Müller"), TILDA], "/plan": DOWN})
    (site,) = json.loads(invoke("search", "Tilda Müller", "--out", tmp_path, "--format", "json").stdout)["sites"]
    assert (site["status"], site["has_text"], site["values"][0]["value"]) == ("partial", True, TILDA)
    assert [(each["context"], "last_seen" in each) for each in site["mentions"]] == [
        ("Es grüßt Tilda Müller", False),
        ("Tilda Müller", True),
    ]


def test_missing_text_is_said(school, run):
    school.audit({"/": [], "/alt": []})
    assert "holds no text yet" in run("Tilda Müller").stdout
    school.audit({"/": [text("Willkommen")], "/alt": DOWN})
    assert "with no stored text, where only contacts were searched: 1" in run("Tilda Müller").stdout


def test_the_text_of_a_killed_audit_is_searched_without_the_index(school):
    school.audit({"/": [text("Tilda Müller")]})
    with closing(Store(school.folder, school.site.label)) as store:
        pages = store.begin("test").pages
        for url, words in ((f"{school.origin}/", "Niemand"), (f"{school.origin}/neu", "Tilda Müller")):
            pages.save(url, url, "page", 0, Reading(), [], is_whole=True, passages=[text(words)])
        store.commit()
        assert found_on(school, "Tilda Müller") == {"/neu": "high"}


@pytest.mark.parametrize("later", [[text("Niemand")], GONE, DOWN], ids=["changed", "removed", "expired"])
def test_deleted_text_leaves_the_files(school, later):
    def traces():
        stored = b"".join(path.read_bytes() for path in school.folder.glob("store*"))
        # The index keeps only the end of a word that begins like the one before.
        return b"quenzelbach" in stored, packed([secret]) in stored

    secret, rest = text("Tilda Xquenzelbach"), {f"/{n}": [text(f"Anna Muster {n}")] for n in range(5)}
    school.audit({"/a": [secret], **rest})
    assert traces() == (True, True)
    for _ in range(2 if later is DOWN else 1):  # The last good audit is kept whatever its age.
        school.let_days_pass(40)
        school.audit({"/a": later, **rest}, keep_days=30 if later is DOWN else 0)
    assert traces() == (False, False)
    assert (found_on(school, "Tilda Xquenzelbach"), len(found_on(school, "Anna Muster"))) == ({}, 5)


@pytest.mark.parametrize(
    ("query", "raw"),
    [
        ("amselweg 2", "Amselweg 2"),
        ("DE02120300000000202051", "DE02 1203 0000 0000 2020 51"),
        ("Muehlenstrasse 7a", "Mühlenstraße 7 a"),
        ("fehlt seit Ostern", "fehlt\xa0seit\nOstern"),
    ],
)
def test_any_stored_text_is_found(school, run, query, raw):
    school.audit({"/a": [text(f"Hinweis: {raw}, danke")], "/b": [text("Amselweg 23")]})
    (site,) = search([school.folder], query).sites
    assert [(hit.url, hit.raw) for hit in site.passages] == [(f"{school.origin}/a", " ".join(raw.split()))]
    assert "Found on 1 of 1 site" in run(query).stdout


def test_a_footer_is_one_line_and_hides_no_document(school, run):
    footers = {f"/{number}": [text("Schulleitung: Tilda Probe")] for number in range(61)}
    school.audit(footers | {"/z.pdf": [Passage("Tilda Probe, Mutter von Mia Muster", "document", "text")]})
    assert run("Tilda Probe").stdout.splitlines()[2:-1] == [
        "    https://www.example.org/z.pdf",
        "      text: Tilda Probe, Mutter von Mia Muster",
        "    https://www.example.org/0 and 60 more pages",
        "      text: Schulleitung: Tilda Probe",
    ]
    answer = invoke("search", "Tilda Probe", "--out", school.folder, "--format", "html").stdout
    assert (answer.count("<mark>"), "Article 15" in answer, "Mia Muster" in answer) == (2, True, False)


def test_what_only_the_history_holds_and_where_nobody_could_look(school, run):
    school.audit({"/alt": ["+491713920001", text("Alt")]})
    school.audit({"/alt": [text("Neu")], "/defekt": DOWN})
    printed = run("0171 3920001").stdout
    for expected in ("+491713920001 (phone; only in history/", "/alt\n", "No longer in the stored pages", "/defekt\n"):
        assert expected in printed


def test_a_report_that_only_calls_a_value_fixed_holds_it_too(school, run):
    school.audit({"/alt": ["+491713920001", text("Alt")]})
    school.audit({"/alt": [text("Neu")]})
    school.audit({"/alt": [text("Neu")]})
    min((school.folder / "history").glob("*.json")).unlink()
    printed = run("0171 3920001").stdout
    assert ("only in history/" in printed, "/alt\n" in printed, "hold it: 1," in printed) == (True, True, True)
