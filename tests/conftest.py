import os
import shutil

import pytest

from tests.support.product import Product
from tests.support.server import Website
from tests.support.weeks import auditor_process, weeks  # noqa: F401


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


@pytest.fixture
def product(tmp_path):
    """Every use also shows that no port listened, and that nothing beyond loopback was asked for."""
    product = Product(tmp_path)
    yield product
    for process in product.processes:
        if process.poll() is None:
            process.kill()
            process.wait()
    assert not product.guard_log.exists(), product.guard_log.read_text()
