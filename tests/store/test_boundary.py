"""All SQL lives in store/."""

import ast
import re

import pytest

from tests.support.product import ROOT

PACKAGE = ROOT / "schulcrawler"
_STATEMENT = re.compile(r"\b(SELECT .+ FROM|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|CREATE TABLE|PRAGMA) ")
_CALLS = {"execute", "executemany", "executescript", "commit", "rollback"}


def breaches(source):
    """The lines that hold a statement, or that use a connection. SQLite's exceptions may be caught anywhere."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Constant(str(text)) if _STATEMENT.search(text):
                yield node.lineno
            case ast.Attribute(attr="db") | ast.Attribute(ast.Name("sqlite3"), "connect" | "Connection"):
                yield node.lineno
            case ast.Call(ast.Attribute(attr=name)) if name in _CALLS and "db" in ast.unparse(node.func.value):
                yield node.lineno


def test_no_module_outside_the_store_speaks_sql():
    outside = [path for path in PACKAGE.rglob("*.py") if not path.is_relative_to(PACKAGE / "store")]
    assert outside
    assert not [f"{path}:{line}" for path in outside for line in breaches(path.read_text(encoding="utf-8"))]


@pytest.mark.parametrize(
    "source", ["self._db.execute(query)", "store.db", "sqlite3.connect(path)", "f'SELECT url FROM pages {where}'"]
)
def test_a_breach_is_noticed(source):
    assert list(breaches(source))


@pytest.mark.parametrize("table", ["pages", "hits"])
def test_one_module_writes_each_of_the_central_tables(table):
    write = re.compile(rf"(INSERT INTO|UPDATE( OR \w+)?|DELETE FROM) {table}\b")
    assert [path.name for path in (PACKAGE / "store").glob("*.py") if write.search(path.read_text())] == [f"{table}.py"]
