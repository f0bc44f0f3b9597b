import pytest

from schulcrawler.finders.false_addresses import LookAlikes
from schulcrawler.model import Doubt

WRITTEN = LookAlikes(["jörn.illner@example.org", "klasse5a@example.org", "o.wolf@example.org", "0.wolf@example.org"])


@pytest.mark.parametrize(
    "read", ["jöm.illner@example.org", "jorn.iliner@example.org", "jörn_ilner@examp1e.org", "klassesa@example.org"]
)
def test_a_look_alike_is_doubted_unless_it_comes_from_a_code(read):
    assert WRITTEN.doubt_about(read, "page 1") is Doubt.LOOK_ALIKE
    assert WRITTEN.doubt_about(read, "page 1, QR code") is None


@pytest.mark.parametrize("read", ["klasse5b@example.org", "klasse6a@example.org", "o.wolf@example.org"])
def test_another_address_or_the_same_is_not(read):
    assert WRITTEN.doubt_about(read, None) is None
