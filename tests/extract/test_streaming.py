import tracemalloc
from itertools import pairwise, repeat
from random import Random

import pytest

from schulcrawler.extract.options import ExtractOptions
from schulcrawler.extract.streaming import MARGIN, decoded, search_table, search_text
from schulcrawler.model import Segment

EVERYTHING = ExtractOptions(("email", "url", "domain", "phone"))
CONTACTS = ["jörg@example.org", "t.probe [at] example.org", "Tel. 030 23125 100", "https://example.org/a_(b)?c=1"]


def cut(whole, random, longest):
    ends = [0]
    while ends[-1] < len(whole):
        ends.append(ends[-1] + random.randint(1, longest))
    return [whole[start:end] for start, end in pairwise(ends)]


@pytest.mark.parametrize("separator", [" und dann ", "\nnoch eine Zeile\n"])
@pytest.mark.parametrize("seed", range(3))
def test_any_cut_gives_the_matches_and_positions_of_the_whole(separator, seed):
    random = Random(seed)
    text = separator.join(random.choices(CONTACTS, k=2000))
    expected = [
        (one.value, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))
        for offset, one in EVERYTHING.results(Segment(text))
    ]
    assert len(text) > 3 * MARGIN
    assert len(expected) > 2000
    streamed = search_text(cut(text, random, 2 * MARGIN), EVERYTHING)
    assert [(one.value, one.line, one.column) for one in streamed] == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_cut_of_the_bytes_gives_the_same_text(encoding, line_end):
    text = "Grüße an jörg@example.org – 5 €\n" * 200
    body = text.replace("an", "\x1b[1man\x1b[0m").replace("\n", line_end).encode(encoding)
    assert "".join(decoded(body[:2048], cut(body[2048:], Random(0), 7))) == text


def test_one_endless_line_takes_flat_memory():
    block = "wort " * 50_000 + "a@example.org "
    tracemalloc.start()
    found = sum(1 for _ in search_text(repeat(block, 200), ExtractOptions(("email",))))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == 200
    assert peak < 200 * len(block) / 3


def test_positions_in_a_table():
    text = (
        'Name;Notiz;E-Mail\nProbe;"sagt ""hallo"" an a@example.org\nund b@example.org";a@example.org\nX;;c@example.org'
    )
    found = search_table(cut(text, Random(0), 9), ";", ExtractOptions(("email",)))
    assert [(one.value[0], one.line, one.column, one.location) for one in found] == [
        ("a", 2, 26, "B2"),
        ("b", 3, 5, "B2"),
        ("a", 3, 20, "C2"),
        ("c", 4, 4, "C3"),
    ]
