import pytest

from tests.report.audits import DOWN, AuditedSite
from tests.support.in_process import invoke

TILDA = "tilda.mueller@example.org"


@pytest.fixture
def run(tmp_path):
    return lambda text: invoke("search", text, "--out", tmp_path)


@pytest.mark.parametrize(
    "text",
    [TILDA, "Tilda.Mueller [at] example.org", "Müller", "Tilda Müller", "030 / 23125-100", "030 231", "125100"],
)
def test_any_spelling_or_part(school, run, text):
    school.audit({"/kollegium": [TILDA, "+493023125100"], "/impressum": ["info@example.org"]}, mask=True)
    result = run(text)
    assert result.exit_code == 0
    assert "https://www.example.org/kollegium" in result.stdout
    assert "/impressum" not in result.stdout


def test_wildcards_of_sql_are_plain_text(school, run):
    school.audit({"/": [TILDA]})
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


def test_no_audits_or_no_text_is_a_usage_error(school, run):
    assert run("tilda").exit_code == 2
    school.audit({"/": [TILDA]})
    assert run(" ").exit_code == 2
