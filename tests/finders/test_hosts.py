import os
import subprocess
import sys
from pathlib import Path

import pytest

from schulcrawler.finders.hosts import public_suffix, registrable, top_level_domains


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


def test_knows_the_top_level_domains_in_unicode() -> None:
    assert {"de", "schule", "рф", "ck"} <= top_level_domains()
    assert not {"local", "pdf", "*"} & top_level_domains()


def test_the_list_is_loaded_on_first_use_with_no_connection_and_no_cache(tmp_path: Path) -> None:
    script = """
import sys, schulcrawler.finders.hosts
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit(event))
assert "tldextract" not in sys.modules
assert schulcrawler.find_domains("info@example.co.uk")[0].registrable == "example.co.uk"
assert "scrapy" not in sys.modules
"""
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "TLDEXTRACT_CACHE"), str(tmp_path))
    subprocess.run([sys.executable, "-c", script], env=os.environ | folders, check=True)
    assert not list(tmp_path.iterdir())
