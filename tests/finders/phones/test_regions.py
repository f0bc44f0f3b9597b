"""Numbers and other figures, as other regions write them."""

import pytest

from schulcrawler import find_phones
from tests.finders.marking import marked, unmarked

ELSEWHERE = [
    ("AT", "Direktion ⟦01/234 56 78⟧"),
    ("AT", "Direktion ⟦01 2345678-12⟧"),
    ("AT", "Direktion ⟦0316/123456⟧"),
    ("AT", "Direktion ⟦02742 12345⟧"),
    ("AT", "Direktion ⟦0664 392 01 45⟧"),
    ("AT", "Direktion ⟦+43 (0)1 234 56 78⟧"),
    ("AT", "Direktion ⟦05 0248 123⟧"),
    ("AT", "Direktion ⟦050 248 123⟧"),
    ("AT", "Tel. ⟦0316/123456/12⟧"),
    ("AT", "Tel. ⟦01 234 56 78⟧ 1010 Wien"),
    ("AT", "Tel. ⟦0316 123456⟧ 8010 Graz"),
    ("AT", "ZVR-Zahl 012345678, DVR: 0064131, am 01.02.2025"),
    ("CH", "Schulleitung ⟦044 123 45 67⟧ 8001 Zürich"),
    ("CH", "Natel ⟦079/392 00 13⟧"),
    ("CH", "Schulleitung ⟦044.123.45.67⟧"),
    ("CH", "CHE-123.456.789, AHV 756.1234.5678.97, PC 01-234567-8"),
    ("FR", "Vie scolaire ⟦01 99 00 12 34⟧"),
    ("FR", "Vie scolaire ⟦01.99.00.12.34⟧"),
    ("FR", "Vie scolaire ⟦04.65.71.20.25⟧"),
    ("FR", "Vie scolaire ⟦02.12.20.12.34⟧"),
    ("FR", "Vie scolaire ⟦02 12 20 25 34⟧"),
    ("FR", "Vie scolaire ⟦02-12-20-12-34⟧"),
    ("FR", "Tél. : ⟦+33 (0)1 99 00 12 34⟧ 75001 Paris"),
    ("FR", "⟦01 99 00 12 34⟧ ⟦01 99 00 56 78⟧"),
    ("FR", "SIRET 012 345 678 00012, le 01 02 2025, de 08h30 à 12h00"),
    ("FR", "Semaines 01 02 03 04 05"),
    ("FR", "le 01.02.2025 10 places"),
    ("ES", "Secretaría ⟦91 234 56 78⟧"),
    ("ES", "Jefatura ⟦912 34 56 78⟧"),
    ("ES", "Tfno.: ⟦912345678⟧ 28001 Madrid"),
    ("ES", "Tlf. ⟦912.34.56.78⟧"),
    ("ES", "⟦912 345 678⟧ - ⟦612 345 678⟧"),
    ("ES", "Tel. ⟦912345678⟧ / ⟦612345678⟧"),
    ("ES", "Presupuesto: 912.345.678, CIF Q2812345B, 912 345 678 €"),
    ("PT", "Telef.: ⟦212345678⟧ (chamada para a rede fixa nacional)"),
    ("PT", "Contacte ⟦912345678⟧"),
    ("PT", "Direção ⟦21 234 56 78⟧"),
    ("PT", "Direção ⟦(351) 212 345 678⟧"),
    ("PT", "Tel. ⟦351 212 345 678⟧"),
    ("PT", "N.º de contribuinte: 212 345 678"),
    ("PT", "NIF/NIPC n.º 212 345 678"),
    ("PT", "1 212 345 678 e 212 345 678,50 e 212.78.10.32"),
    ("GB", "School office ⟦020 7946 0958⟧"),
    ("GB", "Head ⟦0207 946 0958⟧"),
    ("GB", "Head ⟦(0113) 496 0123⟧"),
    ("GB", "Head ⟦01134 960123⟧"),
    ("GB", "t: ⟦020 7946 0958⟧ f: ⟦020 7946 0959⟧"),
    ("GB", "Tel ⟦020 7946 0958⟧ ext. 12"),
    ("GB", "Company number 02079460958, registered charity no. 1134960"),
    ("US", "Nurse ⟦1-202-555-0143⟧"),
    ("US", "Nurse ⟦1 (202) 555-0143⟧"),
    ("US", "Nurse ⟦(202)555-0143⟧x12"),
    ("US", "Nurse ⟦202/555-0143⟧"),
    ("US", "Washington, DC 20001 ⟦(202) 555-0143⟧"),
    ("US", "Washington, DC 20001-1234 ⟦202-555-0143⟧"),
    ("US", "Room 12 ⟦202-555-0143⟧ 8am-4pm"),
    ("US", "In case of emergency: ⟦202-555-0143⟧"),
    ("US", "To order: call ⟦202-555-0143⟧"),
    ("US", "Invoice #202-555-0143, maximum 2147483647, ZIP 20255-5014"),
    ("US", "Customer service number: ⟦202-555-0143⟧"),
    ("US", "To register: ⟦202-555-0143⟧"),
    ("US", "Call to order ⟦202-555-0143⟧"),
    ("US", "⟦202-555-0143⟧ 100 Main St"),
    ("US", "Phone ⟦202-555-0143⟧ and 2026"),
    ("US", "Phone ⟦202-555-0143⟧, 200 1500"),
    ("US", "Tax number 202-555-0143"),
    ("US", "as set forth in 202.555-0143"),
    ("US", "202-555-0143 (order number)"),
    ("AT", "Tel. ⟦0316 123456⟧ A-8010 Graz"),
    ("PT", "⟦212345678⟧ (chamada para a rede fixa nacional)"),
    ("PT", "1. ⟦912 345 678⟧"),
    ("PT", "Tel. ⟦212 345 678⟧ ou 112"),
    ("PT", "NIF: PT 212 345 678"),
    ("ES", "N.I.F. 912 345 678"),
    ("ES", "Tel. ⟦91.234.56.78⟧, servidor 91.234.56.79"),
    ("DE", "IP-Telefon 192.168.178.20"),
    ("FR", "Numéro de client : 01 99 00 12 34"),
    ("FR", "Numéro du service client : ⟦01 99 00 12 34⟧"),
    ("BR", "Direção ⟦(11) 9 6123-4567⟧"),
    ("BR", "119.612.345-67"),
    ("IT", "⟦02 1237 3114⟧ / ⟦02 1232 9282⟧"),
    ("IT", "Tel. ⟦+39 02 1235 0481⟧ 20121 Milano"),
    ("NL", "KvK 0201234567"),
]


@pytest.mark.parametrize(("region", "case"), ELSEWHERE)
def test_finds_exactly_the_marked_numbers(region: str, case: str) -> None:
    text = unmarked(case)
    assert marked(text, find_phones(text, region=region)) == case


@pytest.mark.parametrize("region", ["XX", "", "Germany", "001"])
def test_an_unknown_region_is_named(region: str) -> None:
    with pytest.raises(ValueError, match=f"Unknown region {region!r}"):
        find_phones("", region=region)
