import pytest

from schulcrawler import find_urls
from tests.finders.marking import marked, unmarked


@pytest.mark.parametrize(
    "case",
    [
        "siehe ⟦https://example.org/a_(b)⟧).",
        "‚⟦https://example.org/a⟧‘ »⟦https://example.org/b⟧« 「⟦https://example.org/c⟧」",
        "**⟦https://example.org/a⟧** ~~⟦https://example.org/b⟧~~ __⟦www.example.org⟧__",
        "_siehe ⟦https://example.org/a⟧_",
        "⟦https://example.org/watch?v=abc_⟧",
        "[⟦https://example.org/a⟧](⟦https://example.org/b⟧)",
        '<a href="⟦https://example.org/a⟧">⟦www.example.org⟧</a>',
        "open('⟦https://example.org/a⟧','b')",
        "url(⟦https://example.org/a.png⟧);",
        "|⟦https://example.org/a⟧|b|",
        "⟦https://example.org/css?family=A|B⟧",
        "⟦https://example.org/a⟧,⟦https://example.org/b⟧",
        "⟦https://example.org/a?next=https://example.net/b⟧",
        "⟦web.example.org/2020/https://example.net/⟧",
        "&lt;⟦https://example.org/a⟧&gt;",
        "⟦https://example.org/a⟧… ⟦https://example.org/b⟧😀",
        "请访问⟦https://example.org/a⟧。谢谢",
        "请访问⟦example.org⟧了解",
        "⟦https://example.org⟧.Danach mehr",
        "⟦https://a\u2011b.example.org/c⟧.[1] Homepage⟦www.example.org⟧",
        "Link⟦https://example.org⟧",
        "Internet:⟦www.example.org⟧",
        "Mehr dazu.⟦www.example.org⟧",
        "⟦www.example.org⟧ / ⟦www.example.net⟧",
        "⟦http://192.0.2.1:8080/a⟧ ⟦http://[2001:db8::1]/a⟧ 192.0.2.1",
        "⟦http://intranet/plan⟧ ⟦https://my_host.example.org/⟧",
        "http://my_host.org/ http://exa_mple/ http://999.1.1.1/",
        "https://${host}/a https://api.${domain}/a",
        "https://www.gymnasium-\nbeispiel.de",
        "https://www.example.\norg",
        "https://www.gymna...",
        'src="//⟦cdn.example.org/a.js⟧"',
        "⟦https://plan:ge/he#im@example.org/heute⟧",
        "⟦postgres://plan:geheim@db/plan⟧ postgres://db.example.org/plan",
        "⟦webcal://example.org/termine.ics⟧",
        "⟦https://example.org/a⟧\tb\nc",
        "tilda.info@example.org tilda.info [at] example.org",
        "[url]⟦https://example.org/a⟧[/url] ⟦https://example.org/b⟧[^1]",
        "**⟦https://example.org/a⟧**/**⟦https://example.org/b⟧**:Text ⟦https://example.org/a**b⟧",
        "<!--⟦https://example.org/a⟧--> /*⟦https://example.org/b⟧*/ ==⟦https://example.org/c⟧==",
        "|⟦https://example.org/a?x=1⟧|b| <⟦https://example.org/a?x=1⟧|Text>",
        "Probe;⟦https://example.org/a?x=1&amp;y=2⟧;5b &quot;⟦https://example.org/a;v=1⟧&quot;",
        "〔⟦https://example.org/a⟧〕 〝⟦https://example.org/b⟧〞 „_⟦https://example.org/c⟧_“",
        "_⟦example.org⟧_ \x1b[4m⟦example.org⟧\x1b[0m",
        "⟦plan:geheim@example.org/heute⟧",
        "ftp://plan:geheim",
    ],
)
def test_finds_exactly_the_marked_urls(case: str) -> None:
    text = unmarked(case)
    assert marked(text, find_urls(text)) == case


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("WWW.Example.org", "http://www.example.org/"),
        ("https://example.org/?a=1&#038;b=2", "https://example.org/?a=1&b=2"),
        ("plan:geheim@example.org:8080", "http://plan:***@example.org:8080/"),
        ("https://bücher.example.org:443/ä", "https://xn--bcher-kva.example.org/%C3%A4"),
        ("https://exam\u00adple.org/ter\u200bmine", "https://example.org/termine"),
        ("https://plan:p@ss/wort@example.org/", "https://plan:***@example.org/"),
        (
            "https://example.org/?u=ftp%3A%2F%2Fa%3Ab%40example.net",
            "https://example.org/?u=ftp%3A%2F%2Fa%3A***%40example.net",
        ),
    ],
)
def test_value_is_the_whatwg_serialisation_without_a_password(text: str, value: str) -> None:
    assert [match.value for match in find_urls(text)] == [value]


def test_a_login_with_neither_scheme_nor_path_is_doubtful() -> None:
    [match] = find_urls("plan:geheim@example.org", uncertain=True)
    assert (match.value, match.confidence) == ("http://plan:***@example.org/", "low")


def test_a_login_is_flagged() -> None:
    matches = find_urls("https://plan:geheim@example.org https://plan@example.org https://example.org/@plan")
    assert [match.has_login for match in matches] == [True, True, False]
