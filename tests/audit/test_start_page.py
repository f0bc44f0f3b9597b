import pytest

from schulcrawler.audit.start_page import region_of
from tests.support.server import Answer


@pytest.mark.parametrize(
    ("host", "language", "region"),
    [
        ("schule.example.at", "de", "AT"),
        ("school.example.uk", "en-US", "GB"),
        ("schule.example.wien", None, "AT"),
        ("example.org", "de-CH", "CH"),
        ("example.org", "pt", "PT"),
        ("example.org", "pt_br", "BR"),
        ("example.io", "fr", "FR"),
        ("example.org", "en", "DE"),
        ("example.org", "en-US", "DE"),
        ("127.0.0.1", None, "DE"),
    ],
)
def test_the_suffix_comes_before_the_language(host, language, region):
    assert region_of(host, language) == region


def test_the_start_page_decides_for_the_site_and_the_option_wins(serve, product):
    site = serve({"/": '<html lang="en-GB"><a href="/a">Office</a>', "/a": "<p>Phone 020 7946 0958"})
    report = product.audit(site).report
    assert (report["crawl"]["region"], report.contacts) == ("GB", {"+442079460958"})
    assert product.audit(site, region="pt").report["crawl"]["region"] == "PT"


def test_a_page_with_no_language_of_its_own_has_that_of_its_header(serve, product):
    site = serve({"/": Answer("<p>Bem-vindo", headers={"Content-Language": "pt"})})
    assert product.audit(site).report["crawl"]["region"] == "PT"
