import os
import shutil
import sys
from contextlib import closing

import pytest

from tests.support.fork_server import ForkServer
from tests.support.mail import smtp  # noqa: F401
from tests.support.product import ROOT, Product
from tests.support.server import Website
from tests.support.weeks import auditor_process, weeks  # noqa: F401

if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
    # Every process would compile Scrapy anew, at five times the cost of an audit. The source folders still stay clean.
    sys.pycache_prefix = os.environ["PYTHONPYCACHEPREFIX"] = str(ROOT / ".bytecode_cache")
    sys.dont_write_bytecode = False


@pytest.fixture(autouse=True, scope="session")
def _own_state_folder(tmp_path_factory):
    """Keeps the key for finding ids out of the developer's home."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def chromium():
    if path := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome"):
        return path
    outcome = pytest.fail if os.environ.get("CI") else pytest.skip
    return outcome("no Chromium on PATH; on Debian: apt install chromium")


@pytest.fixture
def serve():
    sites = []

    def start(routes, **settings):
        sites.append(Website(routes, **settings))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture(scope="session")
def fork_server(tmp_path_factory):
    product = Product(tmp_path_factory.mktemp("forks"))
    with closing(ForkServer(product.env)) as server:
        yield server
    assert not product.guard_log.exists(), product.guard_log.read_text()


@pytest.fixture
def product(tmp_path, fork_server):
    """Every use also shows that no port listened, and that nothing beyond loopback was asked for."""
    product = Product(tmp_path, fork_server)
    yield product
    for process in product.processes:
        if process.poll() is None:
            process.kill()
            process.wait()
    assert not product.guard_log.exists(), product.guard_log.read_text()
