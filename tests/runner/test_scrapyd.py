import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.product import ROOT, SCHULCRAWLER
from tests.support.server import Answer, free_port, in_turn, page, wait_until
from tests.support.sites_file import overview, sites_file


class Server:
    """A real Scrapyd, set up with the file from the manual."""

    def __init__(self, product):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = product.folder / f"scrapyd-{self.port}"
        self.folder.mkdir()
        config = re.search(r"```ini\n(\[settings\].*?)```", (ROOT / "docs/scheduling.md").read_text(), re.DOTALL)[1]
        (self.folder / "scrapy.cfg").write_text(config.replace("6800", str(self.port)))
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
    assert not any("@example" in log.read_text() for server in servers for log in server.logs)


def test_a_server_that_dies_hands_its_site_on(serve, product, servers):
    site = serve({"/": page("Start", "/b"), "/b": in_turn(Answer(seconds=600), page("b@example.org"))})
    flags = (word for server in servers for word in ("--scrapyd", server.url))
    process = product.start(*SCHULCRAWLER, "run", sites_file(product, site, timeout=600), *flags)
    wait_until(lambda: "/b" in site.paths)
    servers[0].kill()
    run = product.finish(process)
    assert (run.status, run.report.contacts) == (0, {"b@example.org"})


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
