import subprocess
import sys
from importlib import import_module
from pkgutil import iter_modules

import pytest

from schulcrawler.finders import kinds
from schulcrawler.finders.kinds import EXTRACTED_BY_DEFAULT, KINDS, all_concerns
from schulcrawler.finders.kinds.definition import KindDefinition, PersonalData
from schulcrawler.model import Doubt


def test_every_kinds_module_is_registered():
    names = {module.name for module in iter_modules(kinds.__path__)} - {"definition"}
    assert {name: import_module(f"{kinds.__name__}.{name}").KIND for name in names} == KINDS


def test_extract_all_stands_for_the_first_four():
    assert tuple(EXTRACTED_BY_DEFAULT) == ("email", "phone", "url", "domain")


def test_no_two_kinds_or_reasons_share_a_name():
    reasons = [*all_concerns(), *Doubt]
    for names in ([kind.plural for kind in KINDS.values()], reasons, [reason.sentence for reason in reasons]):
        assert len(set(names)) == len(names)


def test_a_kind_must_say_whether_it_is_personal():
    with pytest.raises(TypeError, match="personal"):
        KindDefinition(name="locker", plural="lockers", find=list)


@pytest.mark.parametrize("forgotten", ["rate", "mask_value", "mask_in_text"])
def test_personal_data_has_no_default_rating_or_mask(forgotten):
    with pytest.raises(TypeError, match=forgotten):
        PersonalData(**{name: str for name in ("rate", "mask_value", "mask_in_text") if name != forgotten})


def test_the_registry_loads_no_finder():
    code = "import sys, schulcrawler.finders.kinds; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "schulcrawler.finders.kinds.phone" in loaded
    assert {"phonenumbers", "tldextract", "schulcrawler.finders.hosted_matches"}.isdisjoint(loaded)
