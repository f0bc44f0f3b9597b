import os
import signal
import socket
import subprocess

import pytest

from tests.support.server import Answer, page, plain, redirect, wait_until

pytestmark = pytest.mark.usefixtures("chromium")

# Spelled so that only running it gives the address.
WRITE = "document.body.append(' ' + ['org', 'example'].reverse().reduce((a, b) => '{}' + '\\x40' + a + '.' + b) + ' ')"
SHELL = '<!doctype html><div id="app"></div><script src="{}"></script>'


def script(code):
    return Answer(code, type="text/javascript")


def with_script(code, *links):
    return page("Willkommen an unserer Schule", *links) + f"<script>{code}</script>"


def sources(report, value):
    return {occurrence["source"] for occurrence in report.finding(value)["occurrences"]}


def test_never_names_the_pages_that_need_it_and_auto_renders_only_those(serve, product):
    start = with_script(WRITE.format("start"), "/app")
    site = serve({"/": start, "/app": SHELL.format("/app.js"), "/app.js": script(WRITE.format("app"))})
    run = product.audit(site, browser="/nowhere")
    assert (run.report.verdict, run.report.contacts) == (("partial", "needs_browser"), set())
    assert site.url + "app" in run.report["crawl"]["needs_browser"]
    assert site.url + "app" in run.stdout
    assert "-a render=auto" in run.stdout

    site.routes["/"] = with_script("fetch('/' + 'lief'.toUpperCase())", "/app")
    report = product.audit(site, render="auto").report
    assert (report.verdict, sources(report, "app@example.org")) == (("complete", None), {"rendered"})
    assert "/LIEF" not in site.paths
    assert product.audit(site).report.changes == {"app@example.org": "not_rechecked"}


@pytest.mark.system
def test_always_scans_source_and_rendering_waits_for_late_content_and_follows_rendered_links(serve, product):
    code = f"""
        document.getElementById('weg').remove();
        setTimeout(() => {WRITE.format("spaet")}, 1500);
        fetch('/' + 'API'.toLowerCase(), {{method: 'POST', body: 'x'}}).then(r => r.text()).then(eval);
        document.body.append(Object.assign(document.createElement('a'), {{href: '/' + 'NEU'.toLowerCase()}}));
        const host = document.body.appendChild(document.createElement('div'));
        host.attachShadow({{mode: 'open'}}).append(['schatten', 'example.org'].map(s => s).join('\\x40'));
    """
    start = '<!-- oben@example.org --><p id="weg">weg@example.org</p><p>bleibt@example.org' + with_script(
        code, "/a.txt"
    )
    routes = {"/": start, "/api": script(WRITE.format("api")), "/neu": page("neu@example.org")}
    site = serve(routes | {"/a.txt": plain("text@example.org")})
    run = product.audit(site, render="always")
    names = ("oben", "weg", "bleibt", "spaet", "api", "neu", "schatten", "text")
    assert (run.report.contacts, run.stderr) == ({f"{name}@example.org" for name in names}, "")
    assert (sources(run.report, "bleibt@example.org"), sources(run.report, "spaet@example.org")) == (
        {"html"},
        {"rendered"},
    )
    assert site.paths.count("/") == 1
    assert all(asked.headers["User-Agent"].startswith("schulcrawler/") for asked in site.log)


def test_no_kind_of_request_gets_past_scope_or_robots(serve, product):
    with socket.create_server(("127.0.0.1", 0)) as foreign, socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{foreign.getsockname()[1]}"
        markup = code = ""
        for base in (f"http://{host}/", "/intern/"):
            markup += f"""<script src="{base}a.js"></script><img src="{base}b"><iframe src="{base}c"></iframe>
                <link rel="preconnect" href="{base}"><link rel="prefetch" href="{base}d">
                <link rel="stylesheet" href="{base}e.css"><object data="{base}f"></object>
                <script type="speculationrules">{{"prefetch": [{{"source": "list", "urls": ["{base}s"]}}]}}</script>"""
            code += f"""{{ const to = new URL('{base}g', location).href;
                fetch(to); navigator.sendBeacon(to); window.open(to); new EventSource(to);
                new WebSocket(to.replace('http', 'ws'));
                const work = `fetch('${{to}}'); new WebSocket('${{to.replace('http', 'ws')}}')`;
                new Worker(URL.createObjectURL(new Blob([work])));
                new SharedWorker(URL.createObjectURL(new Blob([work]))); }}"""
        code += f"""const peer = new RTCPeerConnection(
                {{iceServers: [{{urls: 'stun:127.0.0.1:{stun.getsockname()[1]}'}}]}});
            peer.createDataChannel('x'); peer.setLocalDescription();
            fetch('/hinaus'); fetch('/hinein'); setTimeout(() => {WRITE.format("da")}, 1000);"""
        routes = {"/hinaus": redirect(f"http://{host}/h"), "/hinein": redirect("/intern/h")}
        site = serve(
            {"/": markup + with_script(code), "/robots.txt": plain("User-agent: *\nDisallow: /intern/"), **routes}
        )
        report = product.audit(site, render="always").report
        for listener, take in ((foreign, foreign.accept), (stun, lambda: stun.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                take()
    assert [path for path in site.paths if "intern" in path] == []
    assert (report.contacts, report["crawl"]["refused_hosts"]) == ({"da@example.org"}, [host])
    assert report.skipped["/intern/g"] == "robots"


@pytest.mark.system
def test_render_hosts_lets_scripts_in_and_a_page_that_stays_empty_without_them_is_not_clean(serve, product):
    cdn = serve({"/app.js": script(WRITE.format("cdn"))})
    site = serve({"/": SHELL.format(cdn.url + "app.js")})
    assert product.audit(site, render="auto").report.verdict == ("partial", "render_failed")
    assert cdn.log == []
    report = product.audit(site, render="auto", render_hosts=f"127.0.0.1:{cdn.port}").report
    assert (report.contacts, cdn.paths) == ({"cdn@example.org"}, ["/app.js"])


@pytest.mark.system
def test_a_script_redirect_is_a_link(serve, product):
    other = serve({})
    routes = {"/": with_script("location.replace('/' + 'ZIEL'.toLowerCase())"), "/ziel": page("z@example.org", "/fort")}
    site = serve(routes | {"/fort": with_script(f"{WRITE.format('fort')}; location = '{other.url}'")})
    report = product.audit(site, render="always").report
    assert (report.verdict, report.contacts, other.log) == (
        ("complete", None),
        {"z@example.org", "fort@example.org"},
        [],
    )


@pytest.mark.parametrize("code", ["for (;;);", "onload = () => setTimeout(() => { for (;;); })"])
@pytest.mark.system
def test_an_endless_script_costs_one_rendering(serve, product, code):
    routes = {"/a": "<p>quelle@example.org" + with_script(code, "/b"), "/b": with_script(WRITE.format("b"))}
    run = product.audit(serve({"/": page("Start", "/a"), **routes}), render="always", timeout=3)
    assert (run.report.verdict, run.report.skipped) == (("partial", "render_failed"), {"/a": "render_failed"})
    assert (run.report.contacts, run.stderr) == ({"quelle@example.org", "b@example.org"}, "")


def descendants(root):
    table = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
    rows = [line.split(None, 2) for line in table.splitlines()]
    family = {str(root): ""}
    for _ in range(6):
        family |= {pid: command for pid, parent, command in rows if parent in family}
    return family


@pytest.mark.parametrize("victim", ["--type=renderer", "--remote-debugging-pipe"])
@pytest.mark.system
def test_a_killed_renderer_or_browser_costs_one_rendering(serve, product, victim):
    routes = {"/": with_script("fetch('/warte.json')", "/b"), "/b": with_script(WRITE.format("b"))}
    site = serve(routes | {"/warte.json": Answer("{}", type="application/json", seconds=3)})
    process = product.start(*product.command(site, render="always"))
    wait_until(lambda: "/warte.json" in site.paths)
    for pid, command in descendants(process.pid).items():
        if victim in command:
            os.kill(int(pid), signal.SIGKILL)
    report = product.finish(process).report
    assert (report.skipped, report.contacts) == ({"/": "render_failed"}, {"b@example.org"})


@pytest.mark.system
def test_ctrl_c_during_a_rendering(serve, product):
    site = serve({"/": page("a@example.org", "/b"), "/b": with_script("fetch('/lang')"), "/lang": Answer(seconds=600)})
    process = product.start(*product.command(site, render="always", timeout=600), start_new_session=True)
    wait_until(lambda: "/lang" in site.paths)
    os.killpg(process.pid, signal.SIGINT)
    run = product.finish(process)
    assert (run.status, run.stderr, run.report.contacts) == (130, "", {"a@example.org"})


@pytest.mark.system
def test_a_rendering_is_one_turn_and_shared_scripts_are_fetched_once_for_the_browser(serve, product):
    pages = {f"/{name}": page(name) + '<script src="/a.js"></script><script src="/b.js"></script>' for name in "xyz"}
    site = serve({"/": page("Start", *pages), **pages, "/a.js": script("1"), "/b.js": script("2")})
    product.audit(site, render="always", delay=0.2, concurrency=4)
    assert (site.most_at_once(), site.paths.count("/a.js")) == (1, 2)
    assert all(pause >= 0.2 for pause, path in zip(site.pauses(), site.paths[1:], strict=True) if path in pages)


@pytest.mark.parametrize("browser", [None, "/nowhere/chromium", "/bin/false"])
def test_without_a_working_browser_it_says_how_to_get_one_before_any_request(serve, product, browser):
    site = serve({"/": page("Start")})
    product.env |= {"PATH": "/nowhere", "PLAYWRIGHT_BROWSERS_PATH": str(product.folder)}
    run = product.audit(site, render="auto", browser=browser)
    assert (run.status, site.log, run.report, run.stderr.count("\n")) == (2, [], None, 1)
    assert "apt install chromium" in run.stderr


@pytest.mark.system
def test_a_script_that_robots_txt_now_bars_fixes_nothing(serve, product):
    site = serve({"/": SHELL.format("/static/app.js"), "/static/app.js": script(WRITE.format("app"))})
    product.audit(site, render="auto")
    site.routes["/robots.txt"] = plain("User-agent: *\nDisallow: /static/")
    report = product.audit(site, render="auto").report
    assert (report.verdict, report.changes) == (("partial", "render_failed"), {"app@example.org": "not_rechecked"})
