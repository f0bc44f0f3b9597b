import gzip
import json
import socket
import struct

import pytest

from schulcrawler.pipelines import EmailPipeline
from tests.readers.documents.files import sample, zipped
from tests.support.product import ROOT
from tests.support.server import Answer, page

CHALLENGE = """<html><title>Just a moment...</title><body>Enable JavaScript and cookies to continue
<script>window._cf_chl_opt={cType:'managed'}</script>
<script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1">
</script>"""


def stream(chunk, pause=0, content_type="text/html", head=""):
    def route(request):
        request.wfile.write(f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n{head}\r\n".encode())
        while not request.server.site.closing.wait(pause):
            request.wfile.write(chunk)

    return route


def reset(request):
    request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.rfile.close()
    request.connection.close()


def raw(data):
    def route(request):
        request.wfile.write(data)

    return route


FAULTS = {
    "silence": (Answer(seconds=600), "timeout"),
    "drip": (stream(b"x", pause=0.1), "timeout"),
    "reset": (reset, "connection_error"),
    "cut off": (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n<p>mue"), "connection_error"),
    "not http": (raw(b"\x01\x02 hallo\r\n\r\n"), "connection_error"),
    "bad gzip": (Answer("kein gzip", headers={"Content-Encoding": "gzip"}), "connection_error"),
    "endless": (stream(b"<p>mehr" * 9000), "too_large"),
    "bomb": (lambda _: Answer(gzip.compress(b" " * 30_000_000, 1), headers={"Content-Encoding": "gzip"}), "too_large"),
    "server error": (Answer(status=500), "http_error"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_costs_one_url_and_makes_the_audit_partial(serve, product, name):
    fault, reason = FAULTS[name]
    site = serve({"/": page("", "/kaputt", "/heil"), "/kaputt": fault, "/heil": page("a@example.org")})
    run = product.audit(site, timeout=1, max_page_mb=1)
    assert (run.status, run.stderr, run.report.verdict) == (0, "", ("partial", reason))
    assert (run.report.skipped, run.report.contacts) == ({"/kaputt": reason}, {"a@example.org"})
    assert site.paths.count("/kaputt") <= 2


def test_binaries_are_dropped_early_and_leave_the_audit_complete(serve, product):
    routes = {
        "/film": stream(b"", pause=600, content_type="video/mp4"),
        "/foto": Answer(b"\xff\xd8", type="image/jpeg"),
    }
    routes["/daten"] = stream(bytes(range(256)) * 99, content_type="application/octet-stream")
    routes["/alt.rar"] = stream(b"", pause=600, content_type="application/vnd.rar")
    site = serve({"/": page("", *routes, "/fest.mp4"), **routes})
    report = product.audit(site).report
    assert report.verdict == ("complete", None)
    assert report.skipped == {
        "/film": "media",
        "/fest.mp4": "media",
        "/foto": "image",
        "/daten": "unreadable",
        "/alt.rar": "unreadable",
    }


def test_an_archive_is_read_and_names_the_member_that_is_not(serve, product):
    members = {"5a/liste.csv": "Name;Mail\nProbe;a@example.org", "ida@example.org.pdf": sample("encrypted.pdf")}
    routes = {"/alles.zip": Answer(zipped(members), type="application/zip")}
    routes["/alt.html.gz"] = Answer(gzip.compress(b"<p>b@example.org" + b" " * 9000, 0), type="application/gzip")
    site = serve({"/": page("", *routes), **routes}, etags=True)
    report = product.audit(site, max_page_mb=0.005).report
    assert report.contacts == {"a@example.org", "b@example.org", "ida@example.org"}
    assert report.skipped == {"/alles.zip": "unreadable"}
    assert report["skipped"][0]["detail"] == "ida@example.org.pdf: The file is encrypted"
    (unchanged,) = product.audit(site, max_page_mb=0.005, mask=True).report["skipped"]
    assert (unchanged["detail"].endswith(": The file is encrypted"), "ida@" in unchanged["detail"]) == (True, False)


def test_a_document_is_told_by_its_bytes_and_has_wider_limits(serve, product):
    pdf = (ROOT / "site/dokumente/klassenliste.pdf").read_bytes()
    routes = {"/get?id=1": Answer(pdf, type="text/html"), "/kaputt.pdf": Answer(pdf[:300], type="application/pdf")}
    routes |= {"/spaet.pdf": Answer(pdf, seconds=2.5), "/gross.pdf": Answer(pdf + b" " * 2_000_000)}
    site = serve({"/": page("", *routes), **routes})
    report = product.audit(site, timeout=2, max_page_mb=0.001, max_document_mb=1).report
    assert report.read == {"/", "/get?id=1", "/spaet.pdf"}
    assert report.skipped == {"/kaputt.pdf": "unreadable", "/gross.pdf": "too_large"}
    assert site.paths.count("/spaet.pdf") == 1


def test_a_wrong_or_missing_charset_and_sloppy_headers_cost_nothing(serve, product):
    def saved(name, encoding, declared):
        return Answer(f"<p>{name}.müller@example.org".encode(encoding), type=declared)

    routes = {
        "/a": saved("a", "cp1252", "text/html"),
        "/b": saved("b", "cp1252", "text/html; charset=utf-8"),
        "/c": saved("c", "utf-8", "text/html; charset=iso-8859-1"),
        "/d": saved("d", "utf-16", None),
        "/e": saved("e", "utf-8", "text/html; charset=unsinn"),
        "/f": Answer("<p>f.müller@example.org", headers={"Content-Security-Policy": "x" * 20_000, "X-Ort": "Köln"}),
        "/g": raw("HTTP/1.0 200 OK\nContent-Type: text/html\n\n<p>g.müller@example.org".encode()),
    }
    report = product.audit(serve({"/": page("", *routes), **routes})).report
    assert report.contacts == {f"{name}.müller@example.org" for name in "abcdefg"}


@pytest.mark.parametrize(("path", "status", "verdict"), [("/", 3, "failed"), ("/zweite", 0, "partial")])
@pytest.mark.parametrize(
    "answer", [Answer(CHALLENGE), Answer(CHALLENGE, 503), Answer("", 403, headers={"cf-mitigated": "challenge"})]
)
def test_a_bot_challenge_costs_its_url_and_at_the_start_the_audit(serve, weeks, path, status, verdict, answer):
    run = weeks.audit(serve({"/": page("Start", "/zweite"), path: answer}))
    assert (run.status, run.report.verdict) == (status, (verdict, "bot_challenge"))


class BrokenFinder(EmailPipeline):
    def scan(self, content, item):
        if item["url"].endswith("/zwei"):
            raise ValueError(content.segments[0].text)
        return super().scan(content, item)


class BrokenPipeline:
    def process_item(self, item):
        if item["url"].endswith("/zwei"):
            raise ValueError(item["emails"])
        return item


@pytest.mark.parametrize("broken", ["BrokenFinder", "BrokenPipeline"])
def test_a_fault_of_ours_fails_the_audit_and_fixes_nothing(serve, product, broken):
    site = serve({"/": page("eins@example.org", "/zwei"), "/zwei": page("zwei@example.org")})
    product.audit(site)
    pipelines = json.dumps({f"tests.audit.test_internal_errors.{broken}": 150})
    run = product.audit(site, "-s", f"ITEM_PIPELINES={pipelines}", "-L", "DEBUG")
    assert (run.status, run.report.verdict) == (3, ("failed", "internal_error"))
    assert run.report.skipped == {"/zwei": "internal_error"}
    assert run.report.changes == {"eins@example.org": "known", "zwei@example.org": "not_rechecked"}
    assert "zwei@" not in run.stderr + run.stdout
