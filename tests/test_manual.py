"""The manual's links, anchors, source paths and table of options."""

import re

import pytest

from tests.support.product import ROOT
from tools import options_table

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
SOURCE_FOLDERS = (".ci", "benchmarks", "docs", "schulcrawler", "site", "spiders", "tests", "tools")
# These look like paths of the source, but are examples or belong to the user.
NOT_SOURCE = {"setup.py", "accepted.toml", "sites.toml", "audit.toml", "history/", "reports/"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    """The file and the anchor of each link or picture that stays in the repository."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """The anchors that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def named_paths(page):
    """The files and folders of the source that the page names as code."""
    for name in re.findall(r"`(?:python )?(\.?\w[\w./-]*)`", prose(page)):
        starts_at_root = name.startswith(tuple(f"{folder}/" for folder in SOURCE_FOLDERS))
        if starts_at_root or name.endswith((".py", ".sql", ".toml", "/")):
            yield name


@pytest.fixture(scope="module")
def source_paths():
    paths = [*ROOT.iterdir(), *(path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*"))]
    # A folder counts by its files, since a moved package can leave its `__pycache__` behind.
    files = [path.relative_to(ROOT) for path in paths if path.is_file() and path.suffix != ".pyc"]
    return {f"/{file.as_posix()}" for file in files} | {f"/{up.as_posix()}/" for file in files for up in file.parents}


@each_page
def test_every_named_path_exists(page, source_paths):
    """A page may leave out the first folders of a path."""
    named = set(named_paths(page)) - NOT_SOURCE
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in source_paths)] == []


@each_page
def test_every_link_resolves(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [(file, anchor) for file, anchor in links(page) if anchor and anchor not in anchors(file)] == []


def test_the_readme_links_to_every_page():
    linked = {file for file, _ in links(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_the_table_of_options_is_current():
    page = options_table.PAGE.read_text(encoding="utf-8")
    assert page == options_table.with_current_table(page), "run: python tools/options_table.py"


def test_an_outdated_table_of_options_is_replaced_and_the_text_around_it_kept():
    page = options_table.with_current_table(f"Above\n{options_table.HEAD}| `dropped` | | Old |\n\n| Below |\n")
    assert page.startswith(f"Above\n{options_table.HEAD}| `start` | | ")
    assert page.endswith("|\n\n| Below |\n")
    assert "dropped" not in page
    assert "| `max_pages` | `500` | " in page
    assert "| `mask` | `false` | " in page
    assert "Or `auto`, `always`. |" in page
