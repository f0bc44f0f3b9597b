import random

from schulcrawler.finders.holders.layout import Layout

LINES = (
    "Sekretariat",
    "Elternbeirat",
    "Kollegium",
    "Startseite",
    "Termine",
    "Tilda Probe",
    "Tel. 030 23125100",
    "Name\tKlasse\tTelefon",
    "Name Telefon E-Mail",
    "Montag\tDienstag\tMittwoch",
    "Wir treffen uns am Montag vor der Schule und fahren dann los.",
    "",
)


def test_the_headings_of_a_line_are_the_same_whether_or_not_the_lines_above_were_asked_about():
    chance, with_topic = random.Random(1), 0
    for _ in range(300):
        text = "\n".join(chance.choices(LINES, [chance.random() ** 2 for _ in LINES], k=30))
        headings = {row: chance.randint(0, 2) for row in chance.sample(range(30), chance.randint(0, 3))}
        line_by_line = Layout(text, headings)
        for row in range(30):
            expected = line_by_line.section(row)
            assert Layout(text, headings).section(row) == expected, (text, headings, row)
            with_topic += bool(expected[0])
    assert with_topic > 1000
