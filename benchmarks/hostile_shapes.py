"""Texts that are made to hold up the finder of one kind."""

from collections.abc import Callable
from typing import NamedTuple

from schulcrawler.model import Content, Kind, Outline, Segment

_NAMES = "Tilda Probe\nOle Dorn\nJonas Feldner\nLena Ostwald\nMia Oltrop\n"
_PUPILS = f"Klasse 4a\n{_NAMES}"
_HOMES = "Name\tOrt\n" + _NAMES.replace("\n", "\tAmselweg 1\n")


class Shape(NamedTuple):
    """A text with a part that is repeated."""

    kind: Kind
    text: Callable[[int], str]
    repeats: int  # at the larger size
    has_heading: bool = False

    def content(self, repeats: int) -> Content:
        segments = [Segment(self.text(repeats))]
        return Content("html", segments, outline=Outline({0: 2})) if self.has_heading else Content("document", segments)


OF_ONE_KIND = {
    "given names": Shape("person_list", lambda n: _PUPILS + "Tilda, " * n, 60_000),
    "names in one line": Shape("person_list", lambda n: "Jugend\n" + _NAMES.replace("\n", ", ") * n, 6000),
    "names in one caption": Shape(
        "person_list", lambda n: "Unsere Schule\n" + _NAMES.replace("\n", " (2014), ") * n, 5000
    ),
    "lessons": Shape("person_list", lambda n: _PUPILS + "abwesend " + "Std " * n, 60_000),
    "a word for youth": Shape("person_list", lambda n: f"{_PUPILS}A{'jugend' * n}x\n{_NAMES}", 30_000),
    "a word for an illness": Shape("person_list", lambda n: f"{_PUPILS}A{'allergi' * n}-\n{_NAMES}", 20_000),
    "capitalised words": Shape("person_list", lambda n: _HOMES + "Ben Dorn\tAmselweg 1 " + "Xaq " * n, 30_000),
    "a huge heading": Shape("person_list", lambda n: f"Jugend {'so ' * 50 * n}\n{_NAMES * n}", 2000, has_heading=True),
    "mailboxes before a street": Shape("postal_address", lambda n: "a@b," * n + " x Ole Dorn, Amselweg 3", 40),
    "zeros before a street": Shape("postal_address", lambda n: " 0" * n + " x Ole Dorn, Amselweg 3", 70),
    "headings of streets": Shape("postal_address", lambda n: "\tStraße" * n + "\tAmselweg 3", 60_000),
    "a name before a code": Shape("email", lambda n: f"Frau A{'a' * n} aaaaab@example.org", 250),
    "a word above a number": Shape("phone", lambda n: f"Name Lizenz a {'x' * n}nummer\n030 23125100", 10_000),
}
