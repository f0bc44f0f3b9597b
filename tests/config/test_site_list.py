"""The list of schools as a sheet."""

from pathlib import Path

import pytest

from schulcrawler.config.plans import plans_in, usual_list
from schulcrawler.system.errors import UsageError

SEE = ("Gymnasium am See", "https://see.example.org/", ("web@example.org",))


def read(tmp_path, text, **given):
    (tmp_path / "schulen.csv").write_text(text, encoding="cp1252")
    return plans_in(tmp_path / "schulen.csv", given)


def rows(run):
    return [(plan.options.name, plan.site.label, plan.options.webmaster) for plan in run.plans]


def test_a_list_with_a_title_and_running_numbers():
    run = plans_in(Path(__file__).with_name("schools.csv"), {})
    assert (rows(run), run.problems) == (
        [
            ("Gymnasium am See", "https://see.example.org/", ("web@see.example.org",)),
            ("Grundschule Mühlenweg", "https://www.teich.example.org/", ("t.probe@example.org", "it@example.org")),
            ("Förderschule Süd", "http://sued.example.org/", ()),
        ],
        [],
    )


@pytest.mark.parametrize(
    "text",
    [
        "Gymnasium am See,see.example.org,web@example.org",
        "Websites der Schulen\nkreis.example.org\n\nURL\tSchool\tEmail\n"
        "see.example.org\tGymnasium am See\tweb@example.org",
        "Ort;E-Mail;Webmaster;E-Mail Webmaster;Schule;Homepage\n"
        "Seedorf;info@example.org;Frau Probe;WEB@example.org;Gymnasium am See;see.example.org",
        "Name Webmaster;Name;Mail;Adresse\nFrau Probe;Gymnasium am See;web@example.org;see.example.org",
    ],
)
def test_columns_in_any_order_and_under_other_headings(tmp_path, text):
    assert rows(read(tmp_path, text)) == [SEE]


def test_each_row_that_cannot_be_used_is_named_and_the_others_are_audited(tmp_path):
    lines = (
        "Name;Website;Webmaster",
        "A;a.example.org;a@example",
        "B;;",
        "C;im Aufbau;",
        "D;a.example.org;d@example.org",
    )
    run = read(tmp_path, "\n".join(lines))
    assert (rows(run), run.left_out) == ([("A", "https://a.example.org/", ("d@example.org",))], 2)
    assert [problem[:10] for problem in run.problems] == ["line 2 (A)", "line 3 (B)", "line 4 (C)", "line 5 (D)"]


@pytest.mark.parametrize(
    ("text", "named"), [("Name;Ort\nA;Seedorf", "lists no website"), ("A;a.example.org;b.example.org", "column B or C")]
)
def test_what_is_not_clear_is_not_guessed(tmp_path, text, named):
    with pytest.raises(UsageError, match=named):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    ["A;a.example.org;a@example.org;b@example.org", "Name;Website;E-Mail Elternrat\nA;a.example.org;a@example.org"],
)
def test_no_mail_goes_to_a_column_that_may_be_somebody_elses(tmp_path, text):
    run = read(tmp_path, text)
    assert (run.plans[0].options.webmaster, "column C" in run.problems[0]) == ((), True)


def test_schools_on_one_host_keep_to_their_paths(tmp_path):
    run = read(tmp_path, "A;stadt.example.org/a/index.html\nB;stadt.example.org/b\nC;c.example.org/start/")
    assert [plan.options.within for plan in run.plans] == ["/a", "/b", ""]


def test_a_config_file_lies_beneath_the_sheet_and_a_site_adds_to_notify(tmp_path):
    config = tmp_path / "audit.toml"
    config.write_text(
        '[defaults]\nnotify = ["json://dsb"]\n[[site]]\nstart = "see.example.org"\nnotify = ["json://see"]'
    )
    run = read(tmp_path, "See;see.example.org\nTeich;teich.example.org", config=str(config))
    assert [plan.options.notify for plan in run.plans] == [("json://dsb", "json://see"), ("json://dsb",)]


def test_without_a_file_the_list_is_in_out(tmp_path):
    with pytest.raises(UsageError, match=r"sites\.toml"):
        usual_list({"out": str(tmp_path)})
    (tmp_path / "sites.toml").touch()
    assert usual_list({"out": str(tmp_path)}) == tmp_path / "sites.toml"
