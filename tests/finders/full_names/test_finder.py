import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schulcrawler.finders.full_names.finder import NameFinder, patterns_of
from schulcrawler.finders.full_names.name import FullName, name_words, split_name
from schulcrawler.finders.full_names.spelling import fold, spellings_of, word_spans

CASES = {
    "Tilda/Probe": {
        "high": [
            *("Frau Tilda Probe (4b)", "TILDA PROBE", "tilda probe", "Tilda PROBE", "Probe, Tilda", "Probe Tilda"),
            *("4b\tTilda\tProbe", "Probe\tTilda\t4b", "Probe;Tilda;4b", "Probe | Tilda", "Tilda\xa0Probe"),
            *("gewann Tilda\nProbe den Preis", "die Siegerin Tilda\nProbe Blumen", "Probe\nTilda", "Probe, Dr. Tilda"),
            *("Til\xadda Pro\u200bbe", "Tilda M. Probe", "Tilda T. Probe", "Tilda Marie Probe", "Tilda Probes Bild"),
            *("/fotos/foto-tilda-probe-2024.jpg", "IMG_Probe_Tilda.JPG", "FotoTildaProbe4b.jpg", "?q=Tilda+Probe"),
            *("tildaprobe.jpg", "tilda.probe@example.org", "Tilda ProbeKlasse 4b", "„Tilda Probe“", "Tilda Probe's"),
            *("Schülerin Probe, Tilda Marie", "Muster, Anna; Probe, Tilda; Beispiel, Ben", "Anna Muster, Tilda Probe"),
        ],
        "low": [
            *("T. Probe", "T.Probe", "Probe, T.", "Probe\tT.", "T. M. Probe", "t.probe@example.org", "probe_t.jpg"),
            *(
                "tprobe@example.org",
                "probet2@example.org",
                "tprobe [at] example.org",
                "Tilda Probe-Muster",
                "Anna-Tilda Probe",
                "Tilda, Probe",
            ),
            *("A. Muster, T. Probe, B. Beispiel", "Tilda Probes", "Tilda Xenophora Probe"),
        ],
        None: [
            *("Tilda", "Frau Probe", "Tilda hat eine Probe", "sagte Tilda. Probe ist am Montag", "Mathilda Probe"),
            *("Tilda Probenraum", "Anna Probe, Tilda Muster", "Anna Probe\nTilda Muster", "Anna Probe\tTilda Muster"),
            *("Muster Tilda\nProbe Anna", "M. Probe", "A. Probe, T. Muster", "Klasse 4T Probe", "Tilda Frau Probe"),
            *("Anna\tProbe\nTilda\tMuster", "die Probe. Tilda kam", "Tilda 12 Probe", "Tilda\n\nProbe", "probet"),
            *(
                "Probe T-Shirt",
                "Tilda Muster, Probe",
                "Tilda Muster\tProbe",
                "Tilda Muster\nProbe",
                "don't probe",
                "T-Probe",
                "probet (oft)",
            ),
        ],
    },
    "Jörg/Müller": {
        "high": ["Joerg Mueller", "JÖRG MÜLLER", "jorg-muller.pdf", unicodedata.normalize("NFD", "Jörg Müller")],
        None: ["Jörg Möller", "Jürg Müller"],
    },
    "Joerg/Bauerhoefer": {"high": ["Jörg Bauerhöfer"], None: ["Jörg Baurhofer"]},
    "Ben/Weiß": {
        "high": ["Ben Weiss", "BEN WEIß", "BEN WEIẞ"],
        "low": ["Ben weiß es"],
        None: ["z. B. Weiß", "z.B. Weiß", "B. weiß es"],
    },
    "Işıl/Öztürk": {"high": ["IŞIL ÖZTÜRK", "Isil Oeztuerk", "isil_ozturk.png"], "low": ["I. Öztürk"]},
    "İrem/Yılmaz": {"high": ["Irem Yilmaz", "İREM YILMAZ", "İrem Yılmaz".lower()]},
    "Łukasz/Żółć": {"high": ["Lukasz Zolc", "ŁUKASZ ŻÓŁĆ"], "low": ["Ł. Żółć", "L. Zolc"]},
    "Søren/Ågård": {"high": ["Soeren Aagaard", "Soren Agard"]},
    "Олена/Проба": {"high": ["ПРОБА ОЛЕНА"], "low": ["О. Проба"]},
    "Thị Mai/Nguyễn": {"high": ["Nguyen Thi Mai"], "low": ["Mai Nguyen"]},
    "Anna-Lena/Probe-Muster": {
        "high": [
            "Anna Lena Probe Muster",
            "Annalena Probe-Muster",
            "Probe-Muster, Anna-Lena",
            "Anna-Lena Probe-\nMuster",
        ],
        "low": ["Anna-Lena Probe", "Anna-Lena Muster", "Lena Probe-Muster", "A.-L. Probe-Muster"],
        None: ["Anna-Lena", "Frau Probe-Muster"],
    },
    "Anna Maria/Probe": {
        "low": ["a. probe", "A Probe"],
        "high": ["Anna Probe", "Anna M. Probe", "Probe, Anna Maria"],
        None: ["Anna Maria"],
    },
    "Tilda/von der Heide": {
        "high": ["Tilda von der Heide", "Heide, Tilda von der", "Tilda v. d. Heide", "tilda.vonderheide@example.org"],
        "low": ["T. von der Heide"],
        None: ["Tilda von der Schule", "von der Heide"],
    },
    "Seán/O'Brien": {"high": ["Sean O’Brien", "sean-obrien", "O'BRIEN, Seán"], None: ["Sean O'Neill"]},
    "Ian/McDonald": {"high": ["IAN MCDONALD", "Ian Mcdonald"]},
    "José García/López": {"high": ["Jose Garcia Lopez", "José López"], "low": ["José García"]},
    "Thomas/Probe": {"low": ["Th. Probe"]},
    "Sara/Probe": {None: ["Probe's"]},
    "T./Probe": {"low": ["Tilda Probe", "T. Probe", "Probe, Tim"], None: ["Anna Probe"]},
}


def finder_of(*names):
    return NameFinder(pattern for name in names for pattern in patterns_of(FullName(*name.split("/"))))


@pytest.mark.parametrize("name", CASES)
def test_mentions(name):
    finder = finder_of(name)
    expected = {text: [confidence] * bool(confidence) for confidence, texts in CASES[name].items() for text in texts}
    assert {text: [match.confidence for match in finder.find(text)] for text in expected} == expected


def test_each_person_of_a_list_is_found_once_and_nobody_else():
    finder = finder_of("Tilda/Probe", "Tim/Probe", "Anna/Muster", "Anna/Probe", "Lena/Muster")
    text = "Klasse 4b\nTilda Probe, Anna Muster und Ben Beispiel\n" + "Füllwort " * 100 + "Tim Probe"
    assert [(match.value, text[match.start : match.end]) for match in finder.find(text)] == [
        (name, name) for name in ("Tilda Probe", "Anna Muster", "Tim Probe")
    ]


@pytest.mark.parametrize(
    ("typed", "given_name", "surname"),
    [
        ("Dr. Tilda von der Heide", "Tilda", "von der Heide"),
        ("PROBE Anna Maria", "Anna Maria", "PROBE"),
        ("Jan Ben Probe", "Jan Ben", "Probe"),
        ("Tilda V. Probe", "Tilda V.", "Probe"),
        ("Anna - Lena  Probe", "Anna-Lena", "Probe"),
    ],
)
def test_a_name_in_one_piece(typed, given_name, surname):
    assert split_name(name_words(typed), surname_first=False) == (given_name, surname)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("abzABZäÖßẞłŁıİé -.\n\t4_ Пр\xa0"))
def test_the_index_and_the_finder_see_the_same_words(text):
    text = text.replace("П", " П").replace("р", "р ")  # Other scripts are not parted at a capital.
    words = [spellings_of(text[start:end])[0] for start, end in word_spans(text)]
    assert fold(text).decode().split() == words
    assert fold(text).count(b"\n") == text.count("\n")
