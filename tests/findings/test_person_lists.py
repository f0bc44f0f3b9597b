"""Lists of people, addresses and the site's own contacts, from the crawl to the report."""

import re
from html import unescape

import pytest

from tests.finders.person_lists.pages import (
    ADULT_BIRTHDAYS,
    AGELESS,
    BIRTHDAYS,
    IBANS,
    KNOWN,
    NAMES,
    OLDER,
    STREETS,
    items,
    table,
)
from tests.support.server import Answer, page

CLASS = table("Klasse 4a", {"Geburtsdatum": BIRTHDAYS, "Anschrift": STREETS, "Allergien": ["Erdnüsse", *[""] * 5]})


def tasks_of(weeks):
    html = (weeks.folder / "report.html").read_text()
    headings = re.findall(r'<article class="task.*?<h3>(.*?)</h3>', html, re.DOTALL)
    return [" ".join(unescape(re.sub("<[^>]*>", "", heading)).split()) for heading in headings]


def test_a_list_is_the_first_task_and_holds_its_contacts_but_no_name(serve, weeks):
    mobiles = " ".join(f"<p>Frau Probe privat: 0171 392000{number}" for number in range(9))
    site = serve({"/": page(mobiles + " https://plan:geheim@example.org/", "/4a"), "/4a": page(CLASS)})
    found = weeks.audit(site).report.finding("/4a")
    assert (found["people"], found["holds"]) == (6, ["home_address", "birth_date", "health"])
    assert tasks_of(weeks)[0] == "A list of 6 children, with home addresses, dates of birth and health data"
    assert len(tasks_of(weeks)) == 2
    for name in ("report.json", "report.html", "findings.csv", "summary.json"):
        assert not re.search("Oltrop|Feldner|Erdnüsse", (weeks.folder / name).read_text())


def test_a_task_says_that_its_list_has_phone_numbers_unless_one_is_the_teachers(serve, weeks):
    chain = table("Klasse 4a", {"Telefon": [f"0171 392000{number}" for number in range(6)]})
    routes = {"/a": page(chain), "/b": page(items("Klasse 4b", AGELESS) + "<p>Frau Probe, Handy 0171 3920011")}
    weeks.audit(serve({"/": page("Start", *routes), **routes}))
    assert sorted(tasks_of(weeks)) == ["A list of 6 children", "A list of 6 children, with phone numbers"]


def test_a_list_of_homes_leaves_the_footers_address_the_schools(serve, weeks):
    site = serve({"/": page(CLASS + "<footer>© TV Eichenau e.V. · Teichweg 12, 10999 Berlin</footer>")})
    assert weeks.audit(site).report.finding("Teichweg 12, 10999 Berlin")["severity"] == "info"


def test_the_longer_list_comes_first_and_each_says_where_it_stands(serve, weeks):
    routes = {"/a": page(items("Klasse 4a")), "/b": page(items("Klasse 4b", [*AGELESS, "Paul Brenner"]))}
    weeks.audit(serve({"/": page("Start", *routes), **routes}))
    assert tasks_of(weeks) == ["A list of 7 children", "A list of 6 children"]
    assert "Under the heading “Klasse 4b”" in (weeks.folder / "report.html").read_text()


def test_an_accepted_list_is_open_again_when_it_gains_somebody_or_a_column(serve, weeks, product):
    site = serve({"/": page("Start", "/4a"), "/4a": page(table("Klasse 4a", {"Hobby": ["Lesen"] * 6}))})

    def state_with(names, **columns):
        site.routes["/4a"] = page(
            table("Klasse 4a", {name: [cell] * len(names) for name, cell in columns.items()}, names)
        )
        found = weeks.audit(site).report.finding("/4a")
        assert found["id"] == first["id"]
        return found["accepted"], found.get("reopened")

    def accept():
        assert product.cli("accept", "/4a", "--reason", "Einwilligung", "--out", weeks.out).status == 0

    first = weeks.audit(site).report.finding("/4a")
    accept()
    assert state_with([*NAMES[1:], "Paul Brenner"], Hobby="Lesen") == (False, "grown")
    accept()
    assert state_with(NAMES[1:], Hobby="Tanzen") == (True, None)
    assert state_with(NAMES[1:], Hobby="Tanzen", Lieblingstier="Igel") == (False, "grown")
    assert state_with(NAMES[1:], Hobby="Tanzen", Lieblingstier="Igel") == (False, None)


@pytest.mark.parametrize("rich", ["/form.rtf", "/form_Word.rtf", "/rtf/form.rtf"])
def test_one_list_on_two_pages_and_one_form_in_two_formats_are_a_task_each(serve, weeks, rich):
    form = "Anmeldung bei Tilda Probe, privat 0171 3920005"
    routes = {"/4a": page(items("Klasse 4a")), "/neues": page("Neues" + items("Klasse 4a"))}
    routes |= {"/form.txt": Answer(form, type="text/plain"), rich: Answer(rf"{{\rtf1 {form}}}", type="text/rtf")}
    weeks.audit(serve({"/": page("Start", *routes), **routes}))
    assert tasks_of(weeks) == ["A list of 6 children", "1 mobile number in 2 documents"]


def test_a_mailbox_on_pages_and_in_documents_is_one_task(serve, weeks):
    routes = {f"/{name}": page(f"{name} {'t.probe@example.org' * (name < 'd')}") for name in "abcdefghij"}
    routes |= {f"/{name}.txt": Answer(f"{name} t.probe@example.org", type="text/plain") for name in "xyz"}
    weeks.audit(serve({"/": page("Start", *routes), **routes}))
    assert tasks_of(weeks) == ["1 personal email address on 6 pages"]


def test_an_organisations_address_is_never_open_or_fixed_and_has_one_spelling(serve, weeks):
    site = serve({"/": page("Bürgerhaus, Graf Otto Str. 4a, 10999 Berlin", "/a"), "/a": page("Leer")})
    weeks.audit(site)
    site.routes["/a"] = page("Bürgerhaus, Graf-Otto-Strasse 4 a, 10999 Berlin-Mitte")
    (found,) = weeks.audit(site).report["findings"]
    assert (found["value"], found["severity"], found["page_count"]) == ("Graf Otto Straße 4a, 10999 Berlin", "info", 2)
    site.routes |= {"/": page("Bald mehr", "/a"), "/a": page("Leer")}
    assert weeks.audit(site).report["counts"]["fixed"] == 0


def test_another_page_shows_the_country_of_a_number(serve, weeks):
    site = serve({"/": page("Obfrau Tilda Probe, Tel. 07229 39201", "/a"), "/a": page("Tel. +43 7229 39201")})
    for _ in range(2):
        report = weeks.audit(site).report
        assert [(found["value"], found["page_count"]) for found in report["findings"]] == [("+43722939201", 2)]
        assert report["counts"]["fixed"] == 0


def test_the_organisation_is_learned_from_other_pages(serve, weeks):
    routes = {"/": "<title>Ruderclub Eichenau</title><p>Willkommen <a href=/a>a</a>"}
    routes["/a"] = page("Fragen an Tilda Probe: rc.eichenau@gmx.de oder <a href='https://wa.me/491713920012'>hier</a>")
    report = weeks.audit(serve(routes)).report
    assert [report.finding(value)["severity"] for value in ("rc.eichenau@gmx.de", "+491713920012")] == ["low", "high"]


def test_a_mobile_stays_urgent_when_only_its_link_is_left(serve, weeks):
    link = "<p><a href='https://wa.me/491713920012'>Nachricht per WhatsApp</a>"
    site = serve({"/": page(f"<h2>Hausmeister</h2><p>E-Mail: <img src=a.png>{link}")})
    assert weeks.audit(site).report.finding("+491713920012")["severity"] == "high"


def test_a_list_of_children_is_not_fixed_while_they_are_named(serve, weeks):
    site = serve({"/": page("Start", "/4a"), "/4a": page(items("Klasse 4a"))})
    weeks.audit(site)
    for html, people in (items("Wir"), 6), (items("Wir", NAMES[:4]), 4):
        site.routes["/4a"] = page(html)
        found = weeks.audit(site).report.finding("/4a")
        assert (found["severity"], found["confidence"], found["people"]) == ("high", "high", people)
    site.routes["/4a"] = page(items("Klasse 4a", [name.split()[0] for name in NAMES]))
    assert weeks.audit(site).report["counts"]["fixed"] == 1


def test_people_who_may_be_children_are_a_lesser_task(serve, weeks):
    names = [*KNOWN[:2], *AGELESS, "Uwe Sarnow", "Heike Wendrich"]
    routes = {"/": page("Start", "/a", "/b"), "/a": page(items("Unsere Talente", names))}
    routes["/b"] = page(items("Unsere Talente", names).replace("Probe", "Lohse") + "<footer>Privat: 0171 3920005")
    found = weeks.audit(serve(routes)).report.finding("/a")
    assert (found["severity"], found["severity_code"]) == ("medium", "perhaps_children")
    assert tasks_of(weeks) == ["1 mobile number", f"A list of {found['people']} people who may be children"]


def test_an_accepted_list_with_no_table_is_open_again_when_its_lines_gain_a_remark(serve, weeks, product):
    site = serve({"/": page(items("Klasse 4a"))})
    weeks.audit(site)
    assert product.cli("accept", "/", "--reason", "Einwilligung", "--out", weeks.out).status == 0
    for remarks, reopened in (1, None), (6, "grown"):
        site.routes["/"] = page(
            items("Klasse 4a", [name + " – Pflegekind" * (at < remarks) for at, name in enumerate(NAMES)])
        )
        assert weeks.audit(site).report.finding("/").get("reopened") == reopened


def test_each_list_of_the_same_people_says_what_it_holds(serve, weeks):
    routes = {"/a": page(table("Kollegium", {"Geburtsdatum": ADULT_BIRTHDAYS}, OLDER))}
    routes["/b"] = page(table("Kollegium", {"IBAN": IBANS}, OLDER))
    weeks.audit(serve({"/": page("Start", *routes), **routes}))
    assert sorted(tasks_of(weeks)) == [
        f"A list of 6 people, with {what}" for what in ("bank accounts", "dates of birth")
    ]


def test_teachers_beside_a_class_are_not_counted_as_children(serve, weeks):
    weeks.audit(serve({"/": page(items("Klasse 4a") + table("Kollegium", {"Geburtsdatum": ADULT_BIRTHDAYS}, OLDER))}))
    assert tasks_of(weeks) == ["A list of 12 people, with dates of birth"]


@pytest.mark.parametrize(
    ("edited", "severity"),
    [
        *((f"{label}0171 3920012", "high") for label in ("", "Tel. ", "Mobil: ", "Handy:<br>", "Fragen: ")),
        *((f"{label}0171 3920012", "low") for label in ("Schulhandy: ", "Schulhandy:<br>Tel. ", "Hort, mobil: ")),
    ],
)
def test_a_mobile_stays_urgent_when_it_is_left_bare_below_an_offices_number(serve, weeks, edited, severity):
    office = "<p>Sekretariat: 030 23125100<p>"
    site = serve({"/": page(f"{office}Tilda Probe, privat: 0171 3920012")})
    weeks.audit(site)
    for news in "Mai", "Juni":
        site.routes["/"] = page(f"<h1>{news}</h1>{office}{edited}")
        assert weeks.audit(site).report.finding("+491713920012")["severity"] == severity


def test_a_mobile_in_many_documents_is_not_put_into_the_footers_task(serve, weeks):
    mobile, footer = "Tilda Probe, privat 0171 3920005", "<footer>Webmaster: o.dorn-erfunden@gmx.de</footer>"
    routes = {f"/{name}": page(f"{name} {mobile * (name == 'a')}{footer}") for name in "abcde"}
    routes |= {f"/{name}.txt": Answer(f"{name} {mobile}", type="text/plain") for name in "vwxyz"}
    weeks.audit(serve({"/": page("Start", *routes), **routes}))
    assert sorted(tasks_of(weeks)) == ["1 mobile number on 6 pages", "1 private email address on 5 pages"]


def test_no_other_page_link_or_portrait_brings_a_listed_name_into_the_report(serve, weeks):
    names = {
        "Tilda Oltrop": "tilda-oltrop",
        "Anna-Lena Feldner": "anna-lena-feldner",
        "Mia Sarnöw": "Sarn%C3%B6w_Mia",
        "Finn von Kattner": "finn-von-kattner",
        "Lina Marie Vossberg": "LinaMarieVossberg",
    }
    portraits = "".join(
        f'<li><img src="/{file}.jpg"><a href="https://video.example.org/{file}">{name}</a>'
        for name, file in names.items()
    )
    lost = page("<p>Tilda Oltrop sucht ihre Jacke, bitte an Imke Dorn: 0171 3920012", "/anna-lena-feldner")
    lift = page("<p>Fahrdienst: Familie Oltrop (Tilda), 0171 3920013")
    site = serve(
        {
            "/": page("Start", "/3a", "/fund", "/bus"),
            "/bus": lift,
            "/3a": page(f"<h1>Klasse 3a</h1><ul>{portraits}</ul>"),
            "/fund": lost,
        }
    )
    report = weeks.audit(site).report
    assert report.finding("/3a")["people"] == len(names)
    context = report.finding("+491713920012")["occurrences"][0]["context"]
    assert context == "*** sucht ihre Jacke, bitte an Imke Dorn: 0171 3920012"
    for name in ("report.json", "report.html", "findings.csv", "summary.json"):
        assert not re.search("(?i)oltrop|feldner|sarn|kattner|vossberg", (weeks.folder / name).read_text())


def test_a_listed_childs_own_mailbox_and_page_stay_whole(serve, weeks):
    own = page("<p>Schreib mir: tilda.oltrop@gmx.de")
    roll = page(items("Klasse 3a", ["Tilda Oltrop", *KNOWN[1:]]), "/tilda-oltrop")
    found = weeks.audit(serve({"/": roll, "/tilda-oltrop": own})).report.finding("tilda.oltrop@gmx.de")
    place = found["occurrences"][0]
    assert (place["context"], place["url"].rpartition("/")[2]) == ("Schreib mir: tilda.oltrop@gmx.de", "tilda-oltrop")
