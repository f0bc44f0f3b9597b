import pytest

from schulcrawler.finders.passwords import mask_passwords
from tests.finders.marking import unmarked


@pytest.mark.parametrize(
    "case",
    [
        "https://plan:⟦geheim⟧@example.org/heute",
        "redis://:⟦geheim⟧@example.org",
        "//plan:⟦geheim⟧@example.org",
        "https://t.probe@example.org:⟦geheim⟧@example.net/",
        "https://t.probe%40example.org:⟦geheim⟧@example.net/",
        "https://jörg:⟦p@ss:wö%40rt!⟧@example.org/@plan",
        "https://plan:⟦ge/he?im#1⟧@example.org/",
        "https://plan:⟦p@ss/wort⟧@example.org/",
        "https://plan:⟦12345⟧@example.org/",
        "https://plan:⟦123#abc⟧@example.org/",
        "https://plan:⟦123/abc⟧@example.org/",
        "https://pl,an(1):⟦geheim⟧@example.org/",
        "https://plan:⟦a\"b<c>'(d⟧@example.org/",
        "https://plan:⟦geheim⟧@[2001:db8::1]/",
        "https://plan:⟦geheim⟧@example.org,info@example.org",
        "https://plan:⟦geheim⟧@…",
        "https://plan:⟦geheim⟧@",
        "https:\\/\\/plan:⟦geheim⟧@example.org\\/",
        "https:\\u002F\\u002Fplan:⟦geheim⟧\\u0040example.org",
        "https://example.org/?u=https%3A%2F%2Fplan%3A⟦ge%2540heim⟧%40example.net%2F&m=a@example.org",
        "?u=https%253A%252F%252Fplan%253A⟦geheim⟧%2540example.net",
        "?u=https%3A//plan%3A⟦geheim⟧%40example.net/",
        "?u=https%3A%2F%2Fplan%3A⟦ge%252Fheim⟧%40example.net",
        "ftp://a:⟦b%2Fc⟧@localhost/,ftp://d:⟦e⟧@example.net",
        "https://plan:⟦geheim⟧&#64;example.org",
        "ftp://a:⟦b⟧@example.org ftp://c:⟦d⟧@example.net",
        "https://plan@example.org:8080/",
        "https://example.org:8080/@plan",
        "https://example.org:8080?mail=info@example.org",
        "http://localhost:8080/@plan",
        "http://intranet:8080/?mail=info@example.org",
        "https://example.org/a:b@c",
        "https://example.org/a//b:c@d",
        "https://example.org: info@example.org",
        "//mail:info@example.org",
        "mailto:info@example.org",
        "plan:⟦geheim⟧@example.org",
        "Zugang: plan:⟦Ge.heim!1⟧@example.org/heute",
        "\x1b[1mplan:⟦geheim⟧@example.org",
        "sip:probe@example.org sekretariat:probe@example.org lehrer:t.probe@example.org",
    ],
)
def test_masks_exactly_the_marked_passwords(case: str) -> None:
    kept = [piece.rpartition("⟧")[2] for piece in case.split("⟦")]
    assert mask_passwords(unmarked(case)) == "***".join(kept)
