import subprocess
import sys

import pytest
from tldextract import TLDExtract

from schulcrawler.finders.hosts import public_suffix, registrable
from schulcrawler.finders.suffixes import top_level_domains


@pytest.mark.parametrize(
    ("host", "owned", "suffix"),
    [
        ("www.example.org", "example.org", "org"),
        ("plan.example.co.uk", "example.co.uk", "co.uk"),
        ("www.beispiel.github.io", "beispiel.github.io", "github.io"),
        ("www.bücher.de", "bücher.de", "de"),
        ("co.uk", None, "co.uk"),
        ("server.local", None, None),
        ("192.0.2.1", None, None),
        ("", None, None),
    ],
)
def test_splits_a_host(host: str, owned: str | None, suffix: str | None) -> None:
    assert (registrable(host), public_suffix(host)) == (owned, suffix)


def test_agrees_with_tldextract_on_every_rule() -> None:
    extract = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
    rules = {rule.lstrip("!*.") for rule in extract.tlds} | top_level_domains()
    wildcards = {rule.removeprefix("*.") for rule in extract.tlds if rule.startswith("*.")}
    # tldextract overlooks "*.example.org" for a name under it that longer rules pass through.
    rules -= {rule for rule in rules if rule.partition(".")[2] in wildcards and f"!{rule}" not in extract.tlds}
    for host in (prefix + rule for rule in rules for prefix in ("", "a.", "b.a.")):
        parts = extract(host)
        assert registrable(host) == (parts.top_domain_under_public_suffix or None), host
        assert public_suffix(host) == (parts.suffix or None), host


def test_a_plain_text_needs_neither_scrapy_nor_requests() -> None:
    script = (
        "import sys, schulcrawler; schulcrawler.find_domains('info@example.co.uk');"
        "print(*{'scrapy', 'requests'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split() == []
