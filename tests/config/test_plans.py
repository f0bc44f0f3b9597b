from datetime import date

import pytest

from schulcrawler.config.options import AcceptRule, checked
from schulcrawler.config.plans import plan_for, plans_in
from schulcrawler.system.errors import UsageError

FILE = """
version = 1

[defaults]
fail_on = "new"
out = "berichte"

[[accept]]
value = "sekretariat@*"
pages = ["/impressum*"]
reason = "Für alle"
until = 2027-07-31

[[site]]
start = "https://www.example.org/"
max_pages = 2000

[[site.accept]]
value = "030 23125100"
reason = "Zentrale"

[[site]]
start = "example.net"
within = "/gym"
delay = 3
"""
SHARED = AcceptRule(value="sekretariat@*", pages=("/impressum*",), reason="Für alle", until=date(2027, 7, 31))


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "sites.toml").write_text(FILE)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_site_gets_the_defaults_and_its_own(file, encoding):
    file.write_text(FILE, encoding=encoding, newline="\r\n")
    first, second = plans_in(file, {}).plans
    assert (first.options.max_pages, second.options.max_pages, second.options.fail_on) == (2000, 500, "new")
    assert (first.rules, second.rules) == ((SHARED, AcceptRule(value="030 23125100", reason="Zentrale")), (SHARED,))
    assert first.folder == file.parent / "berichte/example.org"


def test_one_audit_takes_the_entry_of_its_site_and_what_was_typed_wins(file):
    twin = plan_for({"start": "http://example.org", "config": str(file), "fail_on": "any"})
    assert (twin.options.max_pages, twin.options.fail_on, len(twin.rules)) == (2000, "any", 2)
    assert plan_for({"start": "example.net/gym/", "config": str(file)}).options.delay == 3
    assert plan_for({"start": "example.com", "config": str(file)}).rules == (SHARED,)
    with pytest.raises(UsageError, match="schulcrawler run"):
        plan_for({"config": str(file)}, fallback_start=".")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_pages", "max_page", r"\[\[site\]\] 1: unknown option 'max_page'; did you mean 'max_pages'"),
        ("2000", "-1", r"\[\[site\]\] 1: max_pages cannot be -1; give a whole number from 0"),
        ("2000", "true", "max_pages cannot be True"),
        ('"new"', '"neu"', r"\[defaults\]: fail_on cannot be 'neu'; .*did you mean 'new'"),
        ('"new"', "new", r"not valid TOML: .*line 5"),
        ("[defaults]", "[default]", "unknown key 'default'; did you mean 'defaults'"),
        ("[defaults]", "", "the option 'fail_on' belongs under"),
        ("[[accept]]", "[accept]", "double brackets"),
        ('reason = "Zentrale"', "", r"\[\[site\]\] 1: \[\[site.accept\]\] 1: reason is missing"),
        ("until", "untill", "did you mean 'until'"),
        ("2027-07-31", '"31.07.2027"', "until is not valid; give a date"),
        ('"030 23125100"', "3023125100", "value is not valid"),
        ('start = "example.net"', "", r"\[\[site\]\] 2: start is missing"),
        ('"example.net"', '"ftp://example.net"', r"\[\[site\]\] 2: start 'ftp"),
        ('"example.net"\nwithin = "/gym"', '"example.org"', "listed twice"),
        ("version = 1", "version = 2", "version 2 is unknown"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_cause(file, old, new, message):
    file.write_text(FILE.replace(old, new))
    with pytest.raises(UsageError, match=f"sites.toml: .*{message}"):
        plans_in(file, {})


def test_typed_values_get_their_types():
    typed = {
        "delay": " 0.5",
        "mask": "Yes",
        "render": "AUTO",
        "region": "at",
        "exclude": "/a*, *.pdf",
        "max_pages": "7",
    }
    typed |= {
        "render_hosts": "https://CDN.example.org/",
        "notify": "mailto://h?to=a@example.org,b@example.org,json://h",
    }
    assert checked(typed) == {
        "delay": 0.5,
        "mask": True,
        "render": "auto",
        "region": "AT",
        "exclude": ("/a*", "*.pdf"),
        "max_pages": 7,
        "render_hosts": ("cdn.example.org",),
        "notify": ("mailto://h?to=a@example.org,b@example.org", "json://h"),
    }


@pytest.mark.parametrize(
    "argument",
    [
        "delay=nan",
        "delay=inf",
        "delay=-1",
        "timeout=0",
        "concurrency=0",
        "max_pages=1.5",
        "mask=vielleicht",
        "region=XX",
        "out=",
    ],
)
def test_bad_values_are_refused_by_name(argument):
    name, _, value = argument.partition("=")
    with pytest.raises(UsageError, match=f"^{name} cannot be"):
        checked({name: value})
