"""The option `kinds`."""

import pytest

from schulcrawler.config.options import checked
from schulcrawler.finders.kinds import selectable_kinds
from schulcrawler.system.errors import UsageError
from tests.support.server import page


@pytest.mark.parametrize("typed", ["phone,email", "Email, PHONE,", "emails phones", ["phone", "email", "phone"]])
def test_a_list_is_read_as_people_type_it(typed):
    assert checked({"kinds": typed}) == {"kinds": ("email", "phone")}


def test_all_is_every_kind_that_needs_no_option_of_its_own():
    assert checked({"kinds": "all"}) == {"kinds": selectable_kinds()}


@pytest.mark.parametrize(("typed", "message"), [("emial", "did you mean 'email'"), ("", "empty"), ([], "empty")])
def test_a_wrong_list_is_refused(typed, message):
    with pytest.raises(UsageError, match=message):
        checked({"kinds": typed})


def test_a_kind_that_is_left_out_fixes_nothing_and_hides_no_page(serve, product):
    site = serve({"/": page('<a href="/alt">a@example.org</a>'), "/alt": page("Tel. 030 23125100")}, etags=True)
    product.audit(site)
    del site.routes["/alt"]
    site.routes["/"] = page(f"Siehe {site.url.rstrip('/')}/neu und https://example.com/")
    site.routes["/neu"] = page("Tel. 030 23125100, b@example.org")
    report = product.audit(site, kinds="email").report
    assert report.changes == {"a@example.org": "fixed", "b@example.org": "new", "+493023125100": "not_rechecked"}
    assert (report["crawl"]["kinds"], {found["kind"] for found in report["findings"]}) == (["email"], {"email"})
