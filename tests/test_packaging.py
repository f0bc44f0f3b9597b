"""The package as pip installs it, used far from the checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.support.product import ROOT
from tests.support.server import page

pytestmark = pytest.mark.system

# The dependencies are the environment's, so pip needs no index.
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation")


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_it_audits_a_site_and_brings_no_spiders_package(serve, product, tmp_path, origin):
    source, target = tmp_path / "source", tmp_path / "installed"
    for name in ("schulcrawler", "spiders", "site"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "scrapy.cfg", ".gitignore"):
        shutil.copy(ROOT / name, source)
    if origin == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source], check=True)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = ("git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.org")
        for step in (("init", "-q"), ("add", "."), ("commit", "-qm", "Test", "--no-gpg-sign")):
            subprocess.run([*git, *step], check=True)
        package = f"git+{source.as_uri()}"
    subprocess.run([*PIP, "install", *OFFLINE, "--no-compile", "--target", target, package], check=True)

    def files(root):
        return {
            path.relative_to(root) for path in (root / "schulcrawler").rglob("*.*") if "__pycache__" not in path.parts
        }

    assert files(target) == files(source)
    assert {path.name for path in target.iterdir() if path.suffix != ".dist-info"} == {"bin", "schulcrawler"}
    product.env["PYTHONPATH"] = f"{ROOT / 'tests/support/guard'}:{target}"
    site = serve({"/": page("a@example.org")})
    command = (target / "bin/schulcrawler", "crawl", site.url, "--out", "out", "--delay", "0")
    run = product.finish(product.start(*command, cwd=tmp_path))
    assert (run.status, run.report.contacts) == (0, {"a@example.org"})
