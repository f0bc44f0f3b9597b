"""Figures that look like a German number."""

from datetime import date, timedelta

import pytest

from schulcrawler import find_phones
from tests.finders.marking import marked, unmarked

GERMAN_LOOKALIKES = [
    "| 9. | Probe, Tilda | 4 |  0 |  3 | 4.0 |  11.5 |  111.5 |",
    "7. Probe, Tilda 1410 W/1 S/0 3.0 23.5 12.25",
    "Probe, Tilda 08.41.81  06.58.65  2",
    "Lenz 3 8 57 14 122\nProbe 0 8 9 57 14 122\nDorn 1 7 42 21 104",
    "Name Verein Lizenz\nTilda Probe SV Eichenau 030-23125100",
    "Name\tPass\nTilda Probe\t0171-3920012",
    "Natel 0171 123 45 67",
    "03.06.25",
    "03-06-2025",
    "03 06 2025",
    "03062025",
    "030625",
    "03.06.2025-07.06.2025",
    "03.06. – 07.06.2025",
    "03.-07.06.25",
    "03./04.06.2025",
    "03/04.06.2025",
    "03.06-07.06",
    "03.06 07.06 09.06",
    "06/2025-07/2026",
    "2025-06-03 08:15:00 +0200",
    "03.06.2025 0815",
    "Anmeldung telefonisch 03.06.2025",
    "Telefon 08.00 - 12.00 Uhr",
    "Telefon: 0800-1200 Uhr",
    "Telefonsprechstunde 08 - 12 Uhr",
    "Sekretariat 0730-1530",
    "Sekretariat 07 30 - 15 30",
    "Sekretariat 2025/2026",
    "0745 0830 0915 1000",
    "0800-0845 0850-0935",
    "07.45-08.30 08.35-09.20",
    "Bus 06 15 07 15 08 15",
    "Lottozahlen 03 07 12 25 33 41",
    "Klassen 05 06 07 08 09 10",
    "Räume 030 031 032",
    "Räume 089, 090, 091",
    "Raum 0.30 0.31 0.32",
    "Räume 0201-0215",
    "04109 Leipzig 04277 Leipzig",
    "04103 - 04357 Leipzig",
    "Steuernummer 030/231/25100",
    "Steuer-Nr.: 030/231/25100",
    "St.-Nr. 040/669/69123",
    "Steuernummer:\n030/231/25100",
    "Kunden-Nr.\t030 23125100",
    "Konto 0302312510, BLZ 100 500 00",
    "Konto-Nr. 030 231 2510",
    "Kassenzeichen: 0302-3125100",
    "Schulnr. 03023125",
    "Art.-Nr. 030-23125100",
    "Az.: 030-23125/100",
    "DE89 3704 0044 0532 0130 00",
    "IBAN: DE 89 3704 0044 0532 0130 00",
    "AT61 1904 3002 3457 3201",
    "CH93 0076 2011 6238 5295 7",
    "Gläubiger-ID DE98ZZZ09999999999",
    "Meeting-ID: 0302 3125 100",
    "Kenncode: 03023125100",
    "ORCID 0000-0002-1825-0097",
    "3-030-23125-1",
    "0,3023125100",
    "0.3023125100",
    "52.5200066, +13.4049540",
    "+49.3023125",
    "IMG_03023125100.jpg",
    "03023125100.pdf",
    "https://example.org/030-23125100",
    "https://example.org/?id=03023125100",
    "03023125100@example.org",
    "https://plan:a,030-23125100,b@example.org/",
    "550e8400-0302-3125-1000-446655440000",
    "AB-030-23125100",
    "0123456789",
    "+4930231251 €",
    "3+4930231251",
    "12 03023125100 77 1500",
    "Tel. 23125100",
    "Abfahrt 0711 1245 1330",
    "5a\tM\t03062012",
    "Mo\tPh\t0815 0900",
    "06 / 2025 - 07 / 2026",
    "Telefonliste 03062025",
    "Rechnung Nr. 030-23125100",
    "Lehrgang 0221/471012",
    "0221/2024-12",
    "Steuernummer des Vereins: 030/231/25100",
    "Finanzamt Berlin, 030/231/25100",
    "Spendenkonto 030 231 2510",
    "Gutscheincode: 030 23125100",
    "Sozialversicherungsnummer 030 23125100",
    "Antragsnummer 030 23125100",
    "Auftrag Nr. 030 23125100",
    "Kd.-Nr. 030 23125100",
    "ISBN-10: 0302312510",
    "Lesebuch 978 – 3 – 03 – 023125 – 1",
    "0302312510 (Kundennummer)",
    "0421/2024-0425/2024",
]


@pytest.mark.parametrize("case", GERMAN_LOOKALIKES)
def test_finds_exactly_the_marked_numbers(case: str) -> None:
    text = unmarked(case)
    assert marked(text, find_phones(text, region="DE")) == case


def test_a_date_after_a_lone_zero_is_not_even_doubtful():
    assert find_phones("drwx------ probe/staff 0 2010-02-01 16:23:40", uncertain=True) == []


@pytest.mark.parametrize("layout", ["%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%Y-%m-%d", "%d. %m. %Y"])
def test_no_day_of_a_year_is_even_a_doubtful_number(layout):
    days = (date(2026, 1, 1) + timedelta(offset) for offset in range(365))
    assert [day for day in days if find_phones(f"am {day:{layout}}", uncertain=True)] == []
