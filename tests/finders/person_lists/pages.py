"""Invented people, and the pages that list them."""

from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.readers.web.page import read_html
from schulcrawler.system import clock

NAMES = ["Tilda Probe", "Ole Dorn", "Derya Çelik", "Xiaolin Oltrop", "Jonas Feldner", "Lena-Marie von Ostwald"]
YEAR = clock.today().year
STREETS = [f"{street} {number}, 10999 Berlin" for number, street in enumerate(["Amselweg", "Birkenstraße"] * 3, 1)]
BIRTHDAYS = [f"1{day}.0{day + 1}.{YEAR - 11}" for day in range(6)]
ADULT_BIRTHDAYS = [f"1{day}.0{day + 1}.19{60 + day}" for day in range(6)]
IBANS = [f"DE0{number} 1000 0000 0000 0000 0{number}" for number in range(6)]


def table(heading, columns, names=NAMES):
    lines = [["Name", *columns], *zip(names, *columns.values(), strict=True)]
    return f"<h1>{heading}</h1><table>" + "".join("<tr><td>" + "<td>".join(row) for row in lines) + "</table>"


def items(heading, names=NAMES):
    return f"<h2>{heading}</h2><ul><li>" + "<li>".join(names) + "</ul>"


def rows(pattern, *columns):
    return [pattern.format(*cells) for cells in zip(*columns, strict=True)]


def enumerated(names=NAMES):
    return f"{', '.join(names[:-1])} und {names[-1]}"


def lists_in(content):
    if isinstance(content, str):
        content = read_html(f"<title>Eichenau</title>{content}", "https://schule.test/")
    hits = scan(content, "person_list", ScanOptions())
    return [(len(hit.listed.people), hit.listed.are_children, *hit.listed.holds) for hit in hits if not hit.doubt]


AGELESS = ["Anna Probe", "Daniel Dorn", "Derya Çelik", "Jan Oltrop", "Maria Feldner", "Eva Ostwald"]
KNOWN = ["Tilda Probe", "Ole Dorn", "Derya Çelik", "Paul Oltrop", "Jonas Feldner", "Lena Ostwald"]
TEACHERS = ["Markus Probe", "Derya Dorn", "Stefan Oltrop", "Anna Feldner", "Thomas Sarnow", "Lena Rehbock"]
OLDER = ["Jürgen Probe", "Heike Dorn", "Bernd Oltrop", "Silke Feldner", "Thomas Sarnow", "Andrea Rehbock"]
YOUNGER = ["Emma Probe", "Oskar Dorn", "Mia Oltrop", "Luis Feldner", "Emil Sarnow", "Theo Rehbock"]
