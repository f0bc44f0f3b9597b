import pytest

from schulcrawler.finders.context import context_of

NEIGHBOURS = [
    "tilda.probe@example.org",
    "tilda [dot] probe [at] example [dot] org",
    "+49 (0) 30 / 231 25 - 100",
    "(030) 23125 100",
    "https://example.org/a,b",
]


def around(word: str, text: str) -> str:
    start = text.index(word)
    return context_of(text, start, start + len(word))


def test_stays_within_the_line_and_folds_white_space() -> None:
    assert around("X", "oben\nlinks\t X \u00a0rechts\nunten") == "links X rechts"


def test_takes_whole_words_up_to_sixty_characters() -> None:
    assert around("X", "Wortfolge " * 20 + "X" + " Wortfolge" * 20) == "Wortfolge " * 6 + "X" + " Wortfolge" * 6


@pytest.mark.parametrize("neighbour", NEIGHBOURS)
def test_shows_a_neighbouring_contact_whole_or_not_at_all(neighbour: str) -> None:
    for distance in range(10, 70):
        gap = "y" * distance
        context = around("X", f"{'z' * 70} {neighbour} {gap} X {gap} {neighbour} {'z' * 70}")
        assert set(context.replace(neighbour, "")) <= set("Xy "), context


def test_cuts_minified_data_between_its_values() -> None:
    assert '"mail":"X"' in around("X", '{"a":"' + "z" * 80 + '","mail":"X","b":"' + "z" * 80 + '"}')
