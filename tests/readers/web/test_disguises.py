"""Runs the examples that stand beside each decoder."""

import importlib
import pkgutil
from typing import get_args

import pytest

from schulcrawler.model import Disguise
from schulcrawler.readers.web import disguises
from schulcrawler.readers.web.page import read_html
from tests.readers.web.audit import PAGE, hits

MODULES = [
    importlib.import_module(f"{disguises.__name__}.{module.name}")
    for module in pkgutil.iter_modules(disguises.__path__)
    if module.name not in ("decoder", "registry")
]
EXAMPLES = [
    pytest.param(module.DISGUISE, markup, address, id=f"{module.DISGUISE}-{number}")
    for module in MODULES
    for number, (markup, address) in enumerate(module.EXAMPLES.items())
]


@pytest.mark.parametrize(("disguise", "markup", "address"), EXAMPLES)
def test_example_gives_its_address_and_no_leftover(disguise, markup, address):
    content = read_html(markup, PAGE)
    found = hits(content)

    assert {(hit.value, hit.disguise, hit.doubt) for hit in found if hit.kind == "email"} == {(address, disguise, None)}
    assert {hit.value for hit in found if hit.kind == "domain"} - {"forms.example.net"} == {address.partition("@")[2]}
    assert not [hit for hit in found if hit.kind == "phone"]
    assert content.needs_browser in (None, "empty_shell")


def test_every_disguise_of_markup_has_a_module():
    undone_by_the_finders = {"bracketed", "invisible"}
    assert {module.DISGUISE for module in MODULES} == set(get_args(Disguise)) - undone_by_the_finders
