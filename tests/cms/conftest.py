"""Each site is built and audited once for a test run, by whichever worker needs it first."""

import fcntl
import json
import os
from dataclasses import dataclass

import pytest

from benchmarks.cms import school
from benchmarks.cms.dokuwiki import dokuwiki
from benchmarks.cms.mediawiki import configure, mediawiki
from benchmarks.cms.servers import missing_packages
from benchmarks.cms.wordpress import BLOCK, CLASSIC, close_api, unpublish, wordpress
from tests.support.product import Product, Report

BLOCK_POSTS = 12


@dataclass
class Audited:
    report: Report
    requests: list[str]
    html: str
    work_contacts: list[str]


def _audit(site, product, work_contacts=(), **options):
    run = product.audit(site.url, **options)
    assert not product.guard_log.exists(), product.guard_log.read_text()
    (html,) = product.out.glob("*/report.html")
    audited = json.dumps([run.report, site.requests(), html.read_text(), list(work_contacts)])
    return json.loads(audited.replace(f"{BLOCK.prefix}/", "/"))  # so that both set-ups have the same paths


def _classic(product):
    with wordpress(CLASSIC) as site:
        return [_audit(site, product, school.work_contacts(school.POSTS))]


def _block(product):
    """Three weeks. In the second a page is unpublished and a rule accepts the others; in the third the API is shut."""
    work_contacts = school.work_contacts(BLOCK_POSTS - 1)
    with wordpress(BLOCK, posts=BLOCK_POSTS, letters=4) as site:
        first = _audit(site, product, work_contacts)
        unpublish(site, "fach-a")
        config = product.folder / "sites.toml"
        config.write_text('[[accept]]\nvalue = "*@schule.example.org"\nreason = "Fach"\npages = ["/*?page_id=*"]\n')
        second = _audit(site, product, work_contacts, config=config, language="de")
        close_api(site)
        return [first, second, _audit(site, product, work_contacts)]


def _wiki(product):
    with dokuwiki() as site:
        return [_audit(site, product)]


def _mediawiki(product):
    """An audit, a first audit with the API shut, and a second audit once the wiki is closed to visitors."""
    with mediawiki() as site:
        first = _audit(site, product)
        configure(site.root, "if (MW_ENTRY_POINT === 'api') { http_response_code(403); exit; }")
        (folder := product.folder / "other").mkdir()
        without_api = _audit(site, Product(folder))
        configure(site.root, "$wgGroupPermissions['*']['read'] = false;")
        return [first, without_api, _audit(site, product)]


@pytest.fixture(scope="session")
def audits_of(tmp_path_factory):
    if missing := missing_packages():
        outcome = pytest.fail if os.environ.get("CI") else pytest.skip
        outcome(f"needs a real CMS; on Debian: apt install --no-install-recommends {' '.join(missing)}")
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def once(build):
        result = shared / f"cms{build.__name__}.json"
        with result.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not result.exists():
                result.write_text(json.dumps(build(Product(tmp_path_factory.mktemp("cms")))))
        return [Audited(Report(report), *rest) for report, *rest in json.loads(result.read_text())]

    return once


@pytest.fixture(scope="session")
def classic(audits_of):
    return audits_of(_classic)[0]


@pytest.fixture(scope="session")
def block(audits_of):
    return audits_of(_block)[0]


@pytest.fixture(scope="session")
def block_a_week_later(audits_of):
    return audits_of(_block)[1]


@pytest.fixture(scope="session")
def block_without_api(audits_of):
    return audits_of(_block)[2]


@pytest.fixture(scope="session")
def wiki(audits_of):
    return audits_of(_wiki)[0]


@pytest.fixture(scope="session")
def mediawiki_audits(audits_of):
    return audits_of(_mediawiki)
