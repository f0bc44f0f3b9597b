"""What looks like contact data in a page's source, and is not."""

import pytest

from tests.readers.web.audit import contacts, values


@pytest.mark.parametrize(
    "markup",
    [
        '<div data-time="1717401600" data-id="03023125100"></div><!-- cached 0171 3920012 -->',
        '<script>var page = {"modified": "03023125100", "hotel": "030 23125100", "mobile": true}</script>',
        '<svg xmlns="http://www.w3.org/2000/svg"><path d="M030 23125100 0171 3920012z"/></svg>',
        r'<script>push("5:[\"path\",{\"iphone\":1,\"d\":\"M0 030 23125100\"}]")</script>',
        '<a href="mailto:?subject=Schau%20mal">Teilen</a><a href="mailto:">Mail</a>',
        '<a href="/cdn-cgi/l/email-protection#5a65292f38303f392e671233">Teilen</a>',
        "<p>Elternabend 03.06.2025, Zeugnisse 04.07.25</p>",
        '<img src="wappen@2x.png" srcset="wappen@1.5x.webp 1.5x" alt="Wappen"><a href="wappen@2x.png">groß</a>',
        '<script src="/npm/pkg@1.2.3/dist/pkg.min.js"></script><script>load("pkg@1.2.3")</script>',
        '<link rel=stylesheet href="/css2?family=Inter:wght@400;700">',
        "<script>if (window.top !== self) e.id = location.host; x('a.top, div.info'); // see window.name\n</script>",
        "<style>@media print { a.top, div.info { color: red } }</style><!-- end div.top -->",
        '<script type="application/ld+json">{"@context": "https://schema.org", "@type": "School"}</script>',
        '<script>make("http://www.w3.org/2000/svg")</script><div itemtype="https://schema.org/School"></div>',
        '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0//EN" "http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd"><p>',
        '<meta property="og:url" content="https://schule.example.org/"><link rel=profile href="http://gmpg.org/xfn/11">',
        '<script data-domain="schule.example.org" data-name="stats"></script>',
    ],
)
def test_nothing_is_found(markup):
    assert values(markup) == set()


@pytest.mark.parametrize(
    "markup",
    [
        r'<script>init({"dsn": "https:\u002F\u002F0123456789abcdef@o1.ingest.example.net\u002F5"})</script>',
        '<a href="/partner" data-name="verein" data-domain="example.net">Verein</a>',
        '<a href="https://social.example.org/@tilda.info">Profil</a>',
        '<a href="https://tilda@git.example.org/plan">Plan</a>',
        "<p>Find us at example.com today.</p>",
        '<p>@<a href="https://social.example.org/@gymnasium">gymnasium@social.example.org</a></p>',
        "<p>@<b>gymnasium</b>@social.example.org</p>",
        "<p>https://plan:<b>geheim</b>@vertretung.example.org/heute</p>",
    ],
)
def test_no_contact_is_found(markup):
    assert contacts(markup) == set()


def test_a_profile_link_is_one_url():
    markup = '<p>@<a href="https://social.example.org/@gymnasium">gymnasium@social.example.org</a></p>'
    assert values(markup, "url") == {"https://social.example.org/@gymnasium"}


@pytest.mark.parametrize(
    "markup", ['<a href="{}">Plan</a>', "<p>{}</p>", "<p><!-- {} -->", "<script>get('{}')</script>"]
)
def test_a_login_in_a_url_is_masked_and_no_address(markup):
    found = values(markup.format("https://plan:geheim@vertretung.example.org/heute"), "email", "url")
    assert found == {"https://plan:***@vertretung.example.org/heute"}
