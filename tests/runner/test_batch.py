import asyncio
import json
import os
import signal
import subprocess

import pytest

from schulcrawler.config.plans import plan_for
from schulcrawler.runner import pool
from schulcrawler.runner.server_queues import servers_of
from tests.support.product import SCHULCRAWLER, Report, first_is_quick
from tests.support.server import Answer, free_port, in_turn, page, plain, wait_until
from tests.support.sites_file import overview, sites_file


def workers(parent):
    return [int(pid) for pid in subprocess.check_output(["pgrep", "-P", str(parent)]).split()]


def test_sites_run_side_by_side_and_a_dead_or_hanging_one_stops_nothing(serve, product):
    def meet(request):
        """Answers only once all four sites have been asked, which one after another they never would."""
        wait_until(lambda: all("/" in site.paths for site in healthy))
        return page(f"p{request.server.site.port}@example.org")

    healthy = [serve({"/": meet}) for _ in range(4)]
    hanging = serve({"*": Answer(seconds=600)})
    entries = [{"start": hanging.url, "timeout": 0.5}, {"start": f"http://127.0.0.1:{free_port()}/"}]
    run = product.cli("run", sites_file(product, *entries, *healthy, fail_on="any", timeout=60))
    assert (run.status, run.stderr, "@" in run.stdout) == (3, "", False)
    totals = overview(product)["totals"]
    assert (totals["complete"], totals["failed"], totals["open"]) == (4, 2, 4)
    assert (product.out / "overview.html").exists()
    for site in healthy:
        assert Report.at(product.out / f"127.0.0.1_{site.port}/report.json").contacts == {f"p{site.port}@example.org"}
    assert f":{healthy[2].port}/" in product.cli("search", f"p{healthy[2].port}@", "--out", product.out).stdout


def test_sites_on_one_host_take_turns_and_keep_the_pause_between_them(serve, product):
    site = serve({f"/{name}/": Answer(page(f"{name}@example.org"), seconds=0.1) for name in "abc"})
    run = product.cli("run", sites_file(product, *({"start": site.url, "within": name} for name in "abc"), delay=0.2))
    assert (run.status, site.most_at_once(), overview(product)["totals"]["complete"]) == (0, 1, 3)
    assert min(site.pauses()) >= 0.2


def test_the_next_site_of_a_host_keeps_its_crawl_delay_and_retry_after(serve, product):
    routes = {"/robots.txt": plain("User-agent: *\nCrawl-delay: 0.6"), "/a/": page("A")}
    site = serve(routes | {"/b/": Answer(status=429, headers={"Retry-After": "3600"})})
    run = product.cli("run", sites_file(product, *({"start": site.url, "within": name} for name in "abc")))
    assert (run.status, site.paths[-1], overview(product)["totals"]["failed"]) == (3, "/b/", 2)
    assert min(site.pauses()) >= 0.6


def test_twins_and_crawled_subdomains_count_as_one_server():
    starts = [
        "https://www.a.test/",
        "http://a.test/x/",
        "https://chor.a.test/",
        "https://a.test:8443/",
        "https://b.test/",
    ]
    plans = [plan_for({"start": start, "subdomains": "www" in start}) for start in starts]
    servers = list(servers_of(plans).values())
    assert [servers.index(server) for server in servers] == [0, 0, 0, 3, *[4] * len(plans[4:])]


@pytest.mark.parametrize(("text", "status"), first_is_quick([("a@example.org", 1), ("Nichts", 4)]))
def test_findings_come_before_a_partial_audit_in_the_exit_status(serve, product, text, status):
    partial = {"start": serve({"/": page("Start", "/a")}).url, "max_pages": 1}
    assert product.cli("run", sites_file(product, partial, serve({"/": page(text)}), fail_on="new")).status == status


def stalling(serve):
    return serve({"/": page("a@example.org", "/b"), "/b": in_turn(Answer(seconds=600), page("b@example.org"))})


def test_ctrl_c_leaves_partial_reports_and_an_overview(serve, product):
    sites, hook = [stalling(serve) for _ in range(3)], serve({"/": plain("ok")})
    file = sites_file(product, *sites, timeout=600, notify=f"json://127.0.0.1:{hook.port}/")
    process = product.start(*SCHULCRAWLER, "run", file, start_new_session=True)
    wait_until(lambda: all("/b" in site.paths for site in sites))
    os.killpg(process.pid, signal.SIGINT)
    run = product.finish(process)
    assert (run.status, run.stderr, overview(product)["totals"]["partial"]) == (130, "", 3)
    assert json.loads(hook.log[0].body)["message"].count("1 new") == 3


def test_the_sites_of_a_crashed_process_are_resumed(serve, product):
    sites = [stalling(serve) for _ in range(3)]
    process = product.start(*SCHULCRAWLER, "run", sites_file(product, *sites, timeout=600))
    wait_until(lambda: all("/b" in site.paths for site in sites))
    for pid in workers(process.pid):
        os.kill(pid, signal.SIGKILL)
    assert (product.finish(process).status, overview(product)["totals"]["open"]) == (0, 6)
    assert [site.paths.count("/") for site in sites] == [1, 1, 1]


@pytest.mark.system
def test_a_process_that_hangs_is_replaced(serve, product, monkeypatch):
    site = stalling(serve)
    monkeypatch.setattr(pool, "SILENCE_SECONDS", 12)
    started = []

    async def spawn(log_level, spawn=pool._spawn):
        started.append(await spawn(log_level))
        return started[-1]

    async def audit():
        backend = pool.Pool("WARNING")
        plan = plan_for({"start": site.url, "out": str(product.out), "delay": 0, "timeout": 600})
        result = asyncio.create_task(backend.audit(plan))
        await asyncio.to_thread(wait_until, lambda: "/b" in site.paths)
        started[0].send_signal(signal.SIGSTOP)
        await result
        await backend.close()
        return result.result()

    monkeypatch.setattr(pool, "_spawn", spawn)
    assert asyncio.run(audit()).summary.counts.open == 2


def test_the_pool_reports_progress_reuses_its_process_and_lets_an_idle_one_exit(serve, product, monkeypatch):
    site = serve({"/": page("A", "/a"), "/a": page("t.probe@example.org")})
    plan = plan_for({"start": site.url, "out": str(product.out), "delay": 0.3})
    started, steps = [], []

    async def spawn(log_level, spawn=pool._spawn):
        started.append(await spawn(log_level))
        return started[-1]

    async def audit_three_times():
        backend = pool.Pool()
        results = [await backend.audit(plan, steps.append), await backend.audit(plan)]
        monkeypatch.setattr(pool, "IDLE_SECONDS", 0)
        assert (len(started), await started[0].wait()) == (1, 0)
        results.append(await backend.audit(plan))
        await backend.close()
        return results

    monkeypatch.setattr(pool, "_spawn", spawn)
    assert [result.summary.counts.open for result in asyncio.run(audit_three_times())] == [1, 1, 1]
    assert steps[0].done < steps[-1].done <= steps[-1].total


def test_a_webhook_hears_of_new_findings_and_failures_but_never_of_contacts(serve, product):
    hook, site = serve({"/hook": plain("ok")}), serve({"/": page("t.probe@example.org, Tel. 030 23125100")})
    url = f"json://127.0.0.1:{hook.port}/hook"
    file = sites_file(product, site, notify=[url])
    product.cli("run", file)
    product.cli("run", file)
    site.routes["/"] = Answer(status=404)
    product.audit(site, notify=url)
    news, failure = (json.loads(asked.body)["message"] for asked in hook.log)
    assert "2 new" in news
    assert str(product.out) in news
    assert "failed" in failure
    assert not any(secret in news + failure for secret in ("t.probe", "23125100"))


def test_a_notification_that_fails_is_said_without_its_token(serve, product):
    run = product.audit(serve({"/": page("a@example.org")}), notify=f"json://127.0.0.1:{free_port()}/geheim")
    assert (run.status, run.stderr) == (0, "schulcrawler: the notification to json://… could not be sent\n")


def test_a_run_needs_no_standard_error(serve, product):
    command = (*SCHULCRAWLER, "run", sites_file(product, serve({"/": page("info@example.org")})))
    run = product.finish(product.start("sh", "-c", 'exec "$@" 2>&-', "sh", *command))
    assert (run.status, run.report and run.report.contacts) == (0, {"info@example.org"})
