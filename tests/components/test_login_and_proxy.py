import ssl
from base64 import b64encode

import pytest
import trustme

from tests.support.proxy import Proxy
from tests.support.server import Answer, free_port, page, redirect
from tests.support.sites_file import overview, sites_file

LOGIN = "relaunch:Käse: 17"
BASIC = f"Basic {b64encode(LOGIN.encode()).decode()}"
SHELL = '<!doctype html><div id="app"></div><script src="{}"></script>'
SCRIPT = Answer("document.body.append(['org', 'app\\x40example'].reverse().join('.'))", type="text/javascript")


def protected(routes):
    def route(request):
        if request.headers.get("Authorization") != BASIC:
            return Answer(status=401, headers={"WWW-Authenticate": 'Basic realm="Relaunch"'})
        return routes.get(request.path, Answer(status=404))

    return {"*": route}


def assert_kept_secret(product, run, *secrets):
    written = [path.read_bytes() for path in product.out.rglob("*") if path.is_file()]
    for secret in secrets:
        assert not any(secret.encode() in text for text in (run.stdout.encode(), run.stderr.encode(), *written))


@pytest.fixture
def proxy():
    proxy = Proxy("amt:Sch@lter9")
    proxy.url = f"http://amt:Sch%40lter9@{proxy.address}"
    yield proxy
    proxy.close()


def test_a_401_names_login_and_with_it_the_site_is_read_and_nothing_tells_it(serve, product):
    site = serve(protected({"/": page("a@example.org", "/b", "/c"), "/b": page("B")}))
    assert "with the option login" in product.audit(site).stdout
    assert "does not accept" in product.audit(site, login="relaunch:falsch").stdout
    run = product.audit(site, "-L", "DEBUG", login=LOGIN, max_pages=2)
    assert (run.report.contacts, "Next: " in run.stdout) == ({"a@example.org"}, True)
    assert_kept_secret(product, run, "Käse", BASIC[6:])
    run = product.cli("crawl", site.url, "--out", "out", "--delay=0", "--max-pages=1", "--login", LOGIN)
    assert (run.report.contacts, "leaves out login" in run.stdout) == ({"a@example.org"}, True)
    assert_kept_secret(product, run, "Käse")
    product.env["SCHULCRAWLER_LOGIN"] = LOGIN
    assert product.audit(site).report.verdict == ("complete", None)


def test_the_login_goes_to_no_other_host(serve, product, chromium):
    other = serve({"/app.js": SCRIPT})
    site = serve({})
    start = page("", f"http://chor.schule.test:{site.port}/chor", "/app")
    routes = {"/": start, "/app": SHELL.format(other.url + "app.js"), "/robots.txt": redirect(other.url + "regeln")}
    site.routes = protected(routes)
    options = {"subdomains": True, "render": "auto", "render_hosts": f"127.0.0.1:{other.port}"}
    assert product.audit(f"http://schule.test:{site.port}/", login=LOGIN, **options).report.contacts == {
        "app@example.org"
    }
    elsewhere = other.log + [asked for asked in site.log if asked.headers["Host"].startswith("chor.")]
    assert {asked.path: "Authorization" in asked.headers for asked in elsewhere} == dict.fromkeys(
        ("/regeln", "/app.js", "/robots.txt", "/chor"), False
    )


def test_a_login_for_many_sites_goes_only_to_those_that_ask_for_one(serve, product):
    relaunch, public = serve(protected({"/": page("a@example.org")})), serve({"/": page("b@example.org")})
    product.env["SCHULCRAWLER_LOGIN"] = LOGIN
    run = product.cli("run", sites_file(product, relaunch, public))
    assert (overview(product)["totals"]["complete"], overview(product)["totals"]["open"]) == (2, 2)
    assert not any("Authorization" in asked.headers for asked in public.log)
    assert_kept_secret(product, run, "Käse")


def test_a_shared_login_is_given_to_every_request_that_was_under_way_without_it(serve, product):
    inside = protected({f"/intern/{name}": page(f"{name}@example.org") for name in ("info", "post", "mail")})["*"]
    start = page("Start", "/intern/info", "/intern/post", "/intern/mail")
    site = serve({"/": start, "/sitemap.xml": Answer(status=404), "/robots.txt": Answer(status=404), "*": inside})
    product.cli("run", sites_file(product, site, serve({"/": page("B")}), login=LOGIN, concurrency=4))
    assert overview(product)["totals"]["open"] == 3


@pytest.mark.system
def test_http_https_and_the_browser_go_through_the_proxy(serve, product, proxy, chromium):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("schule.example.org").configure_cert(tls)
    authority.cert_pem.write_to_path(ca_file := product.folder / "ca.pem")
    for scheme, context in (("http", None), ("https", tls)):
        site = serve(protected({"/": SHELL.format("/app.js"), "/app.js": SCRIPT}), tls=context)
        # Only the proxy can resolve this name; the guard would record a lookup of it.
        options = {
            "proxy": proxy.url,
            "login": LOGIN,
            "ca_file": ca_file,
            "render": "auto",
            "out": product.out / scheme,
        }
        run = product.audit(f"{scheme}://schule.example.org:{site.port}/", "-L", "DEBUG", **options)
        assert (run.report.verdict, run.report.contacts) == (("complete", None), {"app@example.org"})
        assert not any("Proxy-Authorization" in asked.headers for asked in site.log)
        assert_kept_secret(product, run, "lter9")
    assert {line.split()[0] for line in proxy.log} == {"GET", "CONNECT"}


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_fails_is_named(product, proxy, scheme):
    for address, words in ((proxy.address, "407"), (f"127.0.0.1:{free_port()}", "proxy could not be reached")):
        run = product.audit(f"{scheme}://schule.example.org:1/", proxy=f"amt:Falsch9@{address}")
        assert (run.status, words in run.stdout) == (3, True)
        assert_kept_secret(product, run, "Falsch9")


def test_the_environments_proxy_is_never_used_but_a_failure_names_the_option(product, proxy):
    product.env["https_proxy"] = product.env["http_proxy"] = proxy.url
    run = product.audit(f"https://127.0.0.1:{free_port()}/")
    assert (run.status, "give the option proxy" in run.stdout, proxy.log) == (3, True, [])
    assert_kept_secret(product, run, "lter9")


@pytest.mark.parametrize(
    "flag", ["--login=Geheim9", "--proxy=socks5://a:Geheim9@proxy.test", "--proxy=http://a:Geheim9/x@proxy.test"]
)
def test_a_bad_secret_is_not_quoted(product, flag):
    run = product.cli("crawl", "schule.test", flag)
    assert (run.status, flag[2:7] in run.stderr, "Geheim9" in run.stderr) == (2, True, False)
