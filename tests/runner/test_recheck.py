import asyncio
import json

import pytest

from schulcrawler.runner.recheck import check_again
from schulcrawler.system.errors import AuditError
from tests.support.product import Report
from tests.support.server import Answer, page, plain, prose, redirect
from tests.support.sites_file import sites_file

START, LIST, STAFF = "start@example.org", "eltern@example.net", "t.probe@example.org"


def text(number, *contacts):
    return " ".join([*(prose(f"{number} {line}") for line in range(12)), *contacts])


def school():
    links = ("/liste", "/kollegium")
    return {"/": page(text(0, START), *links), "/liste": page(text(1, LIST)), "/kollegium": page(text(2, STAFF))}


@pytest.fixture
def check(product, monkeypatch):
    for name, value in product.env.items():
        monkeypatch.setenv(name, value)

    def run(site, *paths):
        (folder,) = (path.parent for path in product.out.glob("*/report.json"))
        site.log.clear()
        steps = []
        result = asyncio.run(
            check_again(folder, [site.origin + path for path in paths], lambda *step: steps.append(step))
        )
        assert steps[0][1] == len(paths) + 1
        return result, Report.at(folder / "report.json")

    return run


@pytest.mark.parametrize("fix", [page(text(1), "/neu"), Answer(status=404), redirect("/", 301)])
def test_a_fix_shows_at_once_nothing_else_is_fixed_and_the_next_audit_is_quiet(serve, product, check, fix):
    site = serve(school(), etags=True)
    before = product.audit(site, delay=0.2).report
    site.routes |= {"/liste": fix, "/kollegium": page(text(2)), "/": page(text(0), "/liste", "/kollegium")}
    result, report = check(site, "/liste")
    assert (result.unread, result.fixed, result.remaining) == ({}, [before.finding(LIST)["id"]], [])
    assert (report.verdict, report.changes) == (("complete", None), {START: "new", STAFF: "new", LIST: "fixed"})
    assert (site.paths, min(site.pauses()) >= 0.2) == (["/robots.txt", "/", "/liste"], True)
    assert not list(product.out.glob("*/history/*"))
    assert product.audit(site).report.changes == {START: "fixed", STAFF: "fixed"}


def test_what_still_stands_and_what_is_new_there_are_told(serve, product, check):
    site = serve(school(), etags=True)
    product.audit(site)
    site.routes["/"] = page(text(0, START, "neu@example.org"), "/liste", "/kollegium")
    result, report = check(site, "/")
    assert (result.remaining, result.new) == ([report.finding(START)["id"]], [report.finding("neu@example.org")["id"]])
    assert (result.fixed, len(report.contacts), len(report.read)) == ([], 4, 3)


@pytest.mark.parametrize(
    ("routes", "reason"),
    [
        ({"/liste": Answer(status=403)}, "http_error"),
        ({"/liste": redirect("/login"), "/login": page("Bitte anmelden")}, "not_rechecked"),
        ({"/robots.txt": plain("User-agent: *\nDisallow: /liste")}, "robots"),
        (dict.fromkeys(("/", "/liste"), page("Wir sind gleich wieder da")), "site_replaced"),
        (dict.fromkeys(("/", "/liste"), Answer(status=404)), "http_error"),
    ],
)
def test_a_page_that_cannot_be_read_changes_nothing(serve, product, check, routes, reason):
    site = serve(school())
    before = product.audit(site).report
    site.routes |= routes
    result, report = check(site, "/liste")
    assert (set(result.unread.values()), result.fixed, report) == ({reason}, [], before)
    site.routes = school()
    assert set(product.audit(site).report.changes.values()) == {"known"}


def test_a_login_comes_from_the_config_file_and_never_from_the_store(serve, product, check):
    routes = school()
    site = serve(
        {"*": lambda asked: routes.get(asked.path, "") if asked.headers["Authorization"] else Answer(status=401)}
    )
    file = sites_file(product, site, login="a:Geheim9")
    product.cli("run", file)
    routes["/liste"] = page(text(1))
    assert len(check(site, "/liste")[0].fixed) == 1
    assert json.loads((product.out / "overview.json").read_text())["totals"]["open"] == 2
    file.unlink()
    with pytest.raises(AuditError, match="SCHULCRAWLER_LOGIN"):
        check(site, "/kollegium")
