"""The words for "@" and "." are one list: what the finders read, the readers pass on, and a person may type."""

import pytest

from schulcrawler.finders.words import WORDS
from schulcrawler.findings.acceptance import spellings
from schulcrawler.findings.masking import mask_text
from tests.readers.web.audit import contacts

ADDRESS = "t.probe@example.org"
WRITTEN = [
    *(f"t.probe({word})example.org" for word in sorted(WORDS["at"] | WORDS["weak_at"])),
    *(f"t.probe[at]example[{word}]org" for word in sorted(WORDS["dot"])),
]


@pytest.mark.parametrize("written", WRITTEN)
def test_every_word_is_known_everywhere(written):
    for markup in ("<p>{}</p>", "<!-- {} -->", '<p title="{}">', '<a href="mailto:{}">', "<script>a = '{}'</script>"):
        assert contacts(markup.format(written)) == {ADDRESS}, markup
    assert ADDRESS in spellings(written, "DE")
    assert "probe" not in mask_text(written)


@pytest.mark.parametrize("word", sorted(WORDS["bare_at"]))
def test_a_word_with_no_brackets(word):
    assert ADDRESS in spellings(f"t.probe {word} example punkt org", "DE")
    assert contacts(f'<a href="mailto:t.probe_{word}_example.org">') == {ADDRESS}
    assert "probe" not in mask_text(f"t.probe {word} example.org")
