"""Which tasks a report shows, and in which words."""

import sqlite3
from contextlib import closing

from selectolax.lexbor import LexborHTMLParser

from schulcrawler.config.options import AcceptRule
from schulcrawler.finders.kinds import selectable_kinds
from schulcrawler.model import Crawl, Reason, Skip
from schulcrawler.report.tasks import MAX_TASKS
from schulcrawler.report.write import rewrite
from tests.report.audits import hit
from tests.support.in_process import invoke

INFO, OFFICE, TILDA = "info@example.org", "+493023125100", "t.probe@example.org"


def tasks_of(school):
    """Each task as (what, where, what to do)."""
    tasks = LexborHTMLParser(school.text("report.html")).css(".task")
    parts = ("h3", ".gist .where", ".todo")
    return [tuple(" ".join(task.css_first(part).text().split()) for part in parts) for task in tasks]


def mobile(number, **fields):
    return hit(f"+4917139200{number:02}", phone_type="mobile", **fields)


def test_a_class_list_is_one_task_and_comes_first(school):
    families = [hit(f"familie.probe{number}@gmx.de", source="document") for number in range(12)]
    mobiles = [mobile(number, source="document") for number in range(12)]
    school.audit({"/": [INFO], "/kollegium": [TILDA], "/x/liste.pdf": [*families, *mobiles], "/ag": [mobile(50)]})
    tasks = tasks_of(school)
    assert [where for _, where, _ in tasks] == ["/x/liste.pdf", "/ag", "/kollegium", "Home page"]
    assert tasks[0][0] == "12 private email addresses and 12 mobile numbers in a list"
    assert [todo.split()[0] for *_, todo in tasks] == ["Delete", "Edit", "Accept", "Accept"]


def test_a_footer_is_one_task_but_a_comment_on_one_of_its_pages_is_another(school):
    pages = {f"/{number:03}": [INFO, hit(INFO, place="link"), OFFICE] for number in range(600)}
    pages["/599"].append(hit(INFO, place="comment"))
    school.audit(pages | {"/ohne-vorlage": [OFFICE]})
    assert sorted(task[:2] for task in tasks_of(school)) == [
        ("1 office email address", "/599 Not visible, but readable"),
        ("1 office email address and 1 office number on 601 pages", "/000 and 600 more"),
    ]


def test_a_contact_on_a_few_pages_is_part_of_the_task_of_each(school):
    school.audit({"/a": [TILDA], "/b": [TILDA, mobile(1)], **{f"/leer/{number}": [] for number in range(9)}})
    assert [task[:2] for task in tasks_of(school)] == [
        ("1 mobile number", "/b + 1 lesser finding"),
        ("1 personal email address", "/a"),
    ]


def test_a_page_that_a_rule_covers_is_no_task_and_the_other_page_is_named(school):
    rule = AcceptRule(value=TILDA, reason="Einwilligung", pages=("/kollegium",))
    school.audit({"/kollegium": [TILDA], "/alt": [TILDA]}, rules=[rule])
    assert [where for _, where, _ in tasks_of(school)] == ["/alt"]
    assert LexborHTMLParser(school.text("report.html")).css_first(".entry .kept-open .page").text() == "/alt"


def test_a_password_leads_and_news_come_before_what_is_known(school):
    known = {"/alt": [mobile(number) for number in range(3)]}
    school.audit(known)
    secret = hit("ftp://web:***@example.net/", has_password=True)
    school.audit(known | {"/neu": [mobile(9), mobile(8)], "/zugang": [secret]}, language="de")
    assert tasks_of(school) == [
        ("1 URL mit Passwort Neu", "/zugang", "Passwort ändern, dann aus dem Link entfernen."),
        ("2 Mobilnummern Neu", "/neu", "Seite bearbeiten und diese Angaben löschen."),
        ("3 Mobilnummern", "/alt", "Seite bearbeiten und diese Angaben löschen."),
    ]


def test_a_list_on_a_page_is_to_be_taken_offline(school):
    school.audit({"/5a": [mobile(number) for number in range(8)]})
    assert tasks_of(school) == [
        ("8 mobile numbers in a list", "/5a", "Delete these people's data from the page, or take it offline.")
    ]


def test_the_verdict_says_where_the_news_are_and_known_tasks_never_crowd_them_out(school):
    def news():
        return " ".join(LexborHTMLParser(school.text("report.html")).css_first(".news").text().split())

    known = {f"/{number}": [f"tilda.probe{number}@example.org"] for number in range(MAX_TASKS + 5)}
    school.audit(known)
    school.audit(known | {"/neu": [INFO]})
    assert news().endswith(", 1 finding is new: /neu")
    assert [task[:2] for task in tasks_of(school)[MAX_TASKS:]] == [("1 office email address New", "/neu")]
    school.audit(known | {"/neu": [INFO]})
    assert news().startswith("No finding is new since ")


def test_a_complete_audit_names_the_file_that_it_could_not_read(school):
    school.audit({"/": [], "/klassenliste.pdf": Skip(Reason.UNREADABLE)})
    html = LexborHTMLParser(school.text("report.html"))
    assert "could not be checked" in html.css_first(".verdict:not(.good)").text()
    assert "/klassenliste.pdf" in html.css_first(".task .gist").text()
    assert "Audit complete except for 1 unread page" in " ".join(html.css_first(".tiles").text().split())


def test_copies_go_with_their_page_and_an_unlinked_file_is_said_to_be(school):
    as_json = hit(TILDA, place="script", source="asset")
    old = hit("a.alt@example.org")
    school.audit(
        {
            "/kollegium": [TILDA],
            "/api/7": [as_json],
            "/ag": [],
            "/ag?rev=1": [old],
            "/x.pdf": [mobile(1, source="document")],
        }
    )
    with closing(sqlite3.connect(school.folder / "store.sqlite")) as db, db:
        db.execute("UPDATE visits SET unlinked = 1 WHERE url LIKE '%.pdf'")
        for copy, page, only_in in (("/api/7", "/kollegium", None), ("/ag?rev=1", "/ag", "revision")):
            db.execute(
                "UPDATE hits SET copy_of = ?, only_in = ? WHERE page = (SELECT id FROM pages WHERE url = ?)",
                (school.origin + page, only_in, school.origin + copy),
            )
    rewrite(school.folder)
    assert [(where, todo.split(",")[0]) for _, where, todo in tasks_of(school)] == [
        ("/x.pdf Nothing links to it", "Delete the file itself from the server"),
        ("/ag Only in an old revision", "Delete the page's old revisions"),
        ("/kollegium", "Accept what these people have agreed to publish"),
    ]
    assert "/api/7" not in school.text("report.html")

    def accept(page):
        return invoke("accept", "--page", page, "--reason", "Agreed", "--out", school.folder.parent).exit_code

    assert [accept(page) for page in ("/kollegium", "/ag", "/api/7")] == [0, 0, 2]
    assert [where for _, where, _ in tasks_of(school)] == ["/x.pdf Nothing links to it"]


def test_kinds_that_were_not_looked_for_are_named(school):
    school.audit({"/": []}, crawl=Crawl(status="complete", pages_read=1, kinds=("email", "url", "domain")))
    assert "Not looked for: Phone numbers" in school.text("report.html")
    school.audit({"/": []}, crawl=Crawl(status="complete", pages_read=1, kinds=selectable_kinds()))
    assert (
        "Not looked for: text in pictures, faces in photos, passwords outside links and remarks on fewer than "
        "five people." in school.text("report.html")
    )


def test_an_accepted_contact_that_has_spread_leads_its_level(school):
    rules = [AcceptRule(value=TILDA, reason="Einwilligung", pages=("/kollegium",))]
    pages = {"/kollegium": [TILDA], "/a": ["a.probe@example.org", "b.probe@example.org"]}
    school.audit(pages, rules=rules)
    school.audit(pages | {"/neu": [TILDA]}, rules=rules)
    assert tasks_of(school)[0][:2] == ("1 personal email address Open again", "/neu")
    assert "1 accepted finding is open again." in school.text("report.html")


def test_one_document_in_five_formats_is_one_task(school):
    formats = {f"/liste.{suffix}": [mobile(1, source="document")] for suffix in ("doc", "docx", "odt", "pdf", "rtf")}
    formats["/liste.xlsx"] = [mobile(2, source="document")]
    school.audit({"/": [], **formats})
    assert [where for _, where, _ in tasks_of(school)] == ["/liste.doc and 5 more"]
