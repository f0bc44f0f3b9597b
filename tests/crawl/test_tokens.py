"""A file is itself, whatever its token."""

import base64
import json
import sqlite3
from contextlib import closing
from itertools import count

import pytest

from schulcrawler.config.scope import parse_any
from tests.support.product import first_is_quick, path_of
from tests.support.server import Answer, page

TILDA, EMIL = "tilda.probe@example.org", "emil.muster@example.org"


def secured(file, issued):
    parts = ({"typ": "JWT", "alg": "HS256"}, {"iat": issued, "exp": issued + 60, "file": file, "page": issued % 7})
    token = ".".join(base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts)
    return f"/securedl/sdl-{token}.{issued:020}/liste.csv"


def signed(file, issued):
    return f"/{file}/liste.csv?Expires={1800000000 + issued}&Signature=s{issued}"


def key(path):
    return parse_any(path, "https://example.org/").key


@pytest.mark.parametrize(
    "url", ["/a.pdf?token={}", "/download.php?id=7&token={}", "/?eID=dl&file=a.pdf&t=180000000{0}&hash={0}"]
)
def test_a_token_beside_the_files_name_makes_no_other_file(url):
    assert key(url.format(1)) == key(url.format(2))


@pytest.mark.parametrize(
    "url", ["/download.php?token={}", "/download?dl=1&token={}", "/a.pdf?hash={}", "/a.pdf?v={}", "/seite?token={}"]
)
def test_what_may_name_the_file_is_kept(url):
    assert key(url.format(1)) != key(url.format(2))


class Downloads:
    """Two files of one name, whose tokens last until `expire`."""

    def __init__(self, link):
        self.files, self.fetched = {"a": TILDA, "b": EMIL}, []
        self._link, self._valid, self._clock = link, {}, count()

    def expire(self):
        self._valid.clear()
        self.fetched.clear()

    def __call__(self, request):
        if request.path in ("/", "/eltern", "/klassen"):
            links = {self._link(file, next(self._clock)): file for file in self.files}
            self._valid |= links
            return page(f"Seite {request.path}", "/eltern", "/klassen", *links)
        if file := self._valid.get(request.path):
            self.fetched.append(file)
            return Answer(f"E-Mail\n{self.files[file]}\n", type="text/csv")
        return Answer("Abgelaufen", 403 if "liste" in request.path else 404)


@pytest.mark.parametrize("link", first_is_quick([secured, signed]))
def test_a_download_is_fetched_once_stays_accepted_and_becomes_fixed(weeks, product, serve, link):
    downloads = Downloads(link)
    site = serve({"*": downloads}, etags=True)
    (spot,) = weeks.audit(site).report.finding(TILDA)["occurrences"]
    assert sorted(downloads.fetched) == ["a", "b"]
    accepted = product.cli("accept", TILDA, "--page", path_of(spot["url"]), "--reason", "Ja", "--out", weeks.out)
    assert accepted.status == 0, accepted.stderr

    downloads.expire()
    report = weeks.audit(site).report
    assert (report.changes, sorted(downloads.fetched)) == ({TILDA: "known", EMIL: "known"}, ["a", "b"])
    assert (report.finding(TILDA)["accepted"], report.finding(EMIL)["accepted"]) == (True, False)

    downloads.expire()
    downloads.files["b"] = "entfernt"
    (spot,) = report.finding(EMIL)["occurrences"]
    assert weeks.audit(site, pages=[spot["url"]], days=0).report.changes[EMIL] == "fixed"

    downloads.expire()
    downloads.files["a"] = "entfernt"
    report = weeks.audit(site).report
    assert (report.changes[TILDA], report.verdict) == ("fixed", ("complete", None))


@pytest.mark.system
def test_a_file_that_an_earlier_release_stored_under_its_token_becomes_fixed(weeks, serve):
    downloads = Downloads(signed)
    site = serve({"*": downloads})
    weeks.audit(site)
    with closing(sqlite3.connect(weeks.folder / "store.sqlite")) as db, db:
        db.execute("UPDATE pages SET key = replace(url, 'http://', '')")
    downloads.expire()
    downloads.files["a"] = "entfernt"
    report = weeks.audit(site).report
    assert (report.changes, report.verdict) == ({TILDA: "fixed", EMIL: "known"}, ("complete", None))
    assert len(report.finding(EMIL)["occurrences"]) == 1
