"""An officer's quarter with three schools: from the sheet to the record, with every message on the way."""

import json
import re
from datetime import date, timedelta

import pytest
import xlsxwriter

from schulcrawler.languages.wording import wording
from tests.support.product import SCHULCRAWLER
from tests.support.server import Answer, page, prose

CHILDREN = ("Mia Sommer", "Ole Dorn", "Lena Falk", "Ben Kranz", "Ida Roth", "Paul Wendt", "Emma Lenz", "Finn Haas")
CHILDREN += ("Lea Brandt", "Tom Seidel", "Nele Voigt", "Jan Krause")
CLASS_LIST = "Klassenliste 5a\nName;Geburtsdatum\n" + "".join(
    f"{name};{n}.3.2016\n" for n, name in enumerate(CHILDREN, 1)
)
OFFICER, SEE, TEICH, BERG = (f"{name}@example.org" for name in ("dsb", "web.see", "web.teich", "web.berg"))
MOBILE, TEACHER = "0171 3920001", "t.probe@example.org"
SECRETS = (*(name.split()[1] for name in CHILDREN), "3920001", "probe", "Probe", "2016")


def day(days, language="de"):
    return wording(language).date(date.today() + timedelta(days=days))


def site(**pages):
    paths = [f"/{name}" for name in (*pages, "a", "b", "c")]
    texts = {path: f"{prose(path)} {pages.get(path[1:], '')}" for path in ("/", *paths)}
    return {path: page(text, *paths) for path, text in texts.items()}


def with_list(path):
    headers = {"Last-Modified": "Mon, 02 Sep 2024 10:00:00 GMT"}
    return site() | {"/a": page(prose("/a"), path), path: Answer(CLASS_LIST, type="text/csv", headers=headers)}


@pytest.mark.system
def test_three_schools_from_the_sheet_to_the_record(product, serve, smtp):
    see = serve(with_list("/5a.csv"))
    teich = serve(site(chor=f"Frau Tilda Probe: {TEACHER}"))
    berg = serve(site())
    with xlsxwriter.Workbook(product.folder / "schulen.xlsx") as book:
        sheet = book.add_worksheet("Schulen")
        sheet.write_row(0, 0, ["Schulen im Kreis"])
        sheet.write_row(2, 0, ["Webmaster", "Schule", "Homepage"])
        sheet.write_row(3, 0, [SEE, "Gymnasium am See", see.url])
        sheet.write_row(4, 0, [TEICH, "Grundschule am Teich", teich.url])
        sheet.write_row(5, 0, [BERG, "Hill School", berg.url])
        sheet.write_row(6, 0, ["", "Neue Schule", "im Aufbau"])
    (product.folder / "audit.toml").write_text(
        f'[defaults]\nout = "out"\ndelay = 0\nocr = "never"\nlanguage = "de"\nmail = "{smtp.url}"\n'
        f'notify = ["{smtp.url}&to={OFFICER}"]\n[[site]]\nstart = "{berg.url}"\nlanguage = "en"\n'
    )

    def cli(week, *arguments):
        product.env["CLOCK_DAYS_AHEAD"] = str(7 * week)
        return product.finish(product.start(*SCHULCRAWLER, *arguments, cwd=product.folder))

    def run(week, *flags):
        done = cli(week, "run", "schulen.xlsx", "--config", "audit.toml", *flags)
        assert "row 7 (Neue Schule) is not audited" in done.stderr
        mails = smtp.take()
        for mail in mails.values():
            print(f"--- week {week}, to {mail.to}: {mail.subject}\n{mail.body}")
            assert not [secret for secret in SECRETS if secret in mail.subject + mail.body]
            assert mail.to == OFFICER or str(product.folder) not in mail.body
        return mails

    mails = run(0)
    assert mails.keys() == {OFFICER, SEE, TEICH}
    assert mails[SEE].subject.startswith("Dringend:")
    for expected in ("Eine Liste von 12 Kindern, mit Geburtsdaten", f"{see.origin}/5a.csv\n", "Wo: in der Datei (A3"):
        assert expected in mails[SEE].body
    assert "Was tun: Datei vom Server löschen, nicht nur den Link.\n   Sichern Sie vorher" in mails[SEE].body
    assert f"Bis wann: möglichst heute, spätestens am {day(14)}" in mails[SEE].body
    assert f"1 persönliche E-Mail-Adresse\n   {teich.origin}/chor\n" in mails[TEICH].body
    assert mails[OFFICER].subject.endswith("Handlungsbedarf bei 2 Websites")
    assert "1 Zeile der Schulliste" in mails[OFFICER].body

    until = date.today() + timedelta(days=65)
    accept = ("accept", "--page", "/chor", "--site", "Grundschule am Teich", "--out", "out", "--by", "D. Schutz")
    assert cli(0, *accept, "--reason", "Einwilligung von Tilda Probe", "--until", until).status == 0
    assert run(1) == {}

    mails = run(2)
    assert mails.keys() == {OFFICER, SEE}
    assert "1 dringende Aufgabe ist überfällig" in mails[OFFICER].body
    assert f"Fällig war es am {day(14)} (offen seit 2 Wochen)" in mails[SEE].body
    assert run(2) == {}
    # Uploading the list again under another name fixes nothing, and makes it no younger.
    see.routes = with_list("/5a-1.csv")
    mails = run(3)
    assert (mails.keys(), mails[SEE].subject.rpartition(": ")[2]) == ({OFFICER, SEE}, "1 überfällige Aufgabe")
    assert f"{see.origin}/5a-1.csv" in mails[SEE].body
    opening = re.sub("<[^>]*>", "", (product.out / "overview.html").read_text().partition("<h2>")[2])
    assert opening.startswith("Gymnasium am See: eine Liste von 12 Kindern, offen seit 3 Wochen")

    see.routes = site()
    mails = run(4)
    assert (mails.keys(), mails[SEE].subject.rpartition(": ")[2]) == ({SEE}, "1 Aufgabe erledigt")

    berg.routes = site(trip=f"Mutter von Mia, privat: {MOBILE}")
    smtp.refused = {BERG}
    mails = run(5)
    assert mails.keys() == {OFFICER}
    assert "Die E-Mail an den Webmaster ließ sich nicht senden" in mails[OFFICER].body
    assert f"1 Freigabe endet am {day(65)}" in mails[OFFICER].body
    smtp.refused = set()
    mails = run(6)
    assert mails.keys() == {BERG}
    assert f"Urgent: 1 mobile number\n   {berg.origin}/trip\n" in mails[BERG].body
    assert f"By when: {day(49, 'en')}" in mails[BERG].body

    # An outage is no fix, and does not stop the reminders.
    berg.routes = {"*": Answer(status=500)}
    for week in (7, 8, 9):
        mails = run(week)
        assert (mails.keys(), mails[BERG].subject.rpartition(": ")[2]) == ({OFFICER, BERG}, "1 overdue task")
        assert "Die Prüfung ist fehlgeschlagen" in mails[OFFICER].body
        assert (f"Seit dem {day(49)} konnten 3 Prüfungen in Folge" in mails[OFFICER].body) == (week == 9)

    berg.routes = site(trip="")
    mails = run(10)
    assert mails.keys() == {OFFICER, TEICH, BERG}
    assert "Wieder offen" in mails[OFFICER].body
    assert "Die Freigabe ist abgelaufen" in mails[TEICH].body
    assert mails[BERG].subject.endswith("1 task done")
    assert run(11) == {}
    mails = run(12, "--digest", "--keep-days", "7")
    assert (mails.keys(), mails[OFFICER].subject) == ({OFFICER}, "schulcrawler: nichts Neues")
    assert "Geprüfte Websites: 3 (3 vollständig, 0 teilweise, 0 fehlgeschlagen)" in mails[OFFICER].body

    printed = cli(12, "record", "--out", "out", "--format", "json").stdout
    record = json.loads(printed)
    totals = {"tasks": 3, "urgent": 2, "open": 1, "overdue": 0, "accepted": 0, "removed": 2, "lapsed": 0}
    assert record["totals"] == totals | {"median_days_to_remove": 28}
    (listed,), (choir,) = (
        next(one["tasks"] for one in record["sites"] if one["site"] == school.url) for school in (see, teich)
    )
    assert (listed["people"], listed["holds"], listed["online_since"]) == (12, ["birth_date"], "2024-09-02T10:00:00Z")
    assert [(one["by"], one["on"], one["reason"]) for one in choir["accepted"]] == [
        ("D. Schutz", str(date.today()), "Einwilligung von *** ***")
    ]
    html = cli(12, "record", "--out", "out", "--site", "Gymnasium am See", "--page", "/5a.csv").stdout
    for expected in ("12 Kinder", "2. September 2024", day(0), f"Entfernung bestätigt am {day(28)}", "Art. 33"):
        assert expected in html
    assert not [secret for secret in SECRETS[:-1] if secret in printed + html.partition("</style>")[2]]
