import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.product import ROOT, SCHULCRAWLER
from tests.support.server import Answer, free_port, in_turn, page, wait_until
from tests.support.sites_file import overview, sites_file

pytestmark = pytest.mark.system


class Server:
    """A real Scrapyd, set up with the file from the manual."""

    def __init__(self, product):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = product.folder / f"scrapyd-{self.port}"
        self.folder.mkdir()
        manual = (ROOT / "docs/reference/scheduling.md").read_text()
        config = re.search(r"```ini\n(\[settings\].*?)```", manual, re.DOTALL)[1]
        (self.folder / "scrapy.cfg").write_text(config.replace("6800", str(self.port)))
        self.start(product)

    def start(self, product):
        self.process = product.start(
            Path(sys.executable).with_name("scrapyd"),
            cwd=self.folder,
            env={**product.env, "GUARD_MAY_LISTEN": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    @property
    def logs(self):
        return list(self.folder.glob("logs/*/site/*.log"))

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)


@pytest.fixture
def servers(product):
    both = [Server(product), Server(product)]
    wait_until(lambda: all(server.is_up() for server in both))
    yield both
    for server in both:
        server.kill()


def test_jobs_are_spread_and_an_unreachable_servers_sites_go_to_the_others(serve, product, servers):
    sites = [serve({"/": page(f"p{number}@example.org info@example.org")}) for number in range(4)]
    accept = '[[accept]]\nvalue = "info@*"\nreason = "Pflicht für alle"\nuntil = 2999-01-01'
    dead = f"http://127.0.0.1:{free_port()}"
    file = sites_file(product, *sites, fail_on="any", extra=accept)
    run = product.cli("run", file, "--scrapyd", dead, *(server.url for server in servers))
    assert (run.status, run.stderr) == (1, f"schulcrawler: Scrapyd at {dead} is left out: it cannot be reached\n")
    assert (overview(product)["totals"]["complete"], overview(product)["totals"]["open"]) == (4, 4)
    assert [site.paths.count("/") for site in sites] == [1, 1, 1, 1]
    assert all(server.logs for server in servers)
    assert all("complete" in log.read_text().lower() for server in servers for log in server.logs)
    assert not any("@example" in log.read_text() for server in servers for log in server.logs)


def test_a_server_that_dies_hands_its_site_on(serve, product, servers):
    site = serve({"/": page("Start", "/b"), "/b": in_turn(Answer(seconds=600), page("b@example.org"))})
    flags = (word for server in servers for word in ("--scrapyd", server.url))
    process = product.start(*SCHULCRAWLER, "run", sites_file(product, site, timeout=600), *flags)
    wait_until(lambda: "/b" in site.paths)
    servers[0].kill()
    run = product.finish(process)
    assert (run.status, run.report.contacts) == (0, {"b@example.org"})


def test_jobs_that_outlive_their_daemons_are_waited_for(serve, product, servers):
    """One daemon stays dead. The other comes back, and knows nothing of its job."""
    go_on = threading.Event()

    def held(request):
        go_on.wait(120)
        return page("b@example.org")

    sites = [serve({"/": page("Start", "/b"), "/b": held}) for _ in servers]
    file = sites_file(product, *sites, timeout=600)
    process = product.start(*SCHULCRAWLER, "run", file, "--scrapyd", *(server.url for server in servers))
    try:
        wait_until(lambda: all("/b" in site.paths for site in sites))
        for server in servers:
            server.process.kill()
            server.process.wait()
        servers[1].start(product)
        assert "is left out" in process.stderr.readline()
        wait_until(servers[1].is_up)
        assert process.poll() is None
    finally:
        go_on.set()
    run = product.finish(process)
    assert (run.status, overview(product)["totals"]["complete"], overview(product)["totals"]["new"]) == (0, 2, 2)
    assert [site.page_paths for site in sites] == [["/", "/b"]] * 2


def test_a_site_is_resumed_after_its_server_shut_down_and_a_jobs_log_says_why_it_failed(serve, product, servers):
    site = serve({"/": page("a@example.org", "/b"), "/b": in_turn(Answer(seconds=600), page("b@example.org"))})
    file = sites_file(product, site, timeout=600)
    process = product.start(*SCHULCRAWLER, "run", file, "--scrapyd", *(server.url for server in servers))
    wait_until(lambda: "/b" in site.paths)
    servers[0].process.kill()
    os.killpg(servers[0].process.pid, signal.SIGTERM)
    run = product.finish(process)
    assert (run.report.verdict, set(run.report.changes.values())) == (("complete", None), {"new"})
    assert site.page_paths == ["/", "/b", "/b"]

    run = product.cli("run", file, "--ca-file", "fehlt.pem", "--scrapyd", servers[1].url)
    job = re.search(r"job (\w+) on .* left no report", run.stdout)[1]
    assert "fehlt.pem' cannot be read" in next(servers[1].folder.rglob(f"{job}.log")).read_text()


def test_an_error_reply_with_no_message_leaves_that_server_out(serve, product):
    replies = ('{"status": "error", "message": ""}', '{"status": "error"}', b'{"status": "\xff"}')
    daemons = [serve({"*": Answer(reply, type="application/json")}).origin for reply in replies]
    run = product.cli("run", sites_file(product, serve({})), "--scrapyd", *daemons)
    assert (run.status, run.stderr.count("is left out"), run.stderr.count("does not say which")) == (3, 3, 2)


def test_with_no_server_last_weeks_report_does_not_pass_for_this_weeks(serve, product):
    file = sites_file(product, serve({"/": page("Start")}))
    product.cli("run", file)
    run = product.cli("run", file, "--scrapyd", f"http://127.0.0.1:{free_port()}")
    assert (run.status, overview(product)["totals"]["failed"]) == (3, 1)


def test_a_job_gets_its_login_though_neither_its_file_nor_a_log_holds_it(serve, product, servers):
    files = []

    def start(request):
        files.extend(path.read_bytes() for path in product.out.rglob("*") if path.is_file())
        return (
            page("a@example.org")
            if request.headers.get("Authorization") == "Basic YTpHZWhlaW05"
            else Answer(status=401)
        )

    run = product.cli("run", sites_file(product, serve({"/": start}), login="a:Geheim9"), "--scrapyd", servers[0].url)
    assert (run.report.contacts, any(b"max_pages" in file for file in files)) == ({"a@example.org"}, True)
    files += [path.read_bytes() for path in servers[0].folder.rglob("*") if path.is_file()]
    assert not any(b"Geheim9" in file for file in files)
    assert not list(product.out.glob("*/job.*"))
