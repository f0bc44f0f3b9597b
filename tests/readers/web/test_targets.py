"""A link's target gives the same contacts in a page and in a document."""

from html import escape

import pytest

from tests.readers.documents import files
from tests.readers.web import audit

MOBILE = "+491713920012"
CALENDAR = "https://calendar.google.com/calendar"


def in_page(target):
    return audit.read(f'<!doctype html><a href="{escape(target)}">hier</a>')


def in_pdf(target):
    link = f"/Annots [<</Subtype /Link /Rect [0 0 9 9] /A <</S /URI /URI <{target.encode().hex()}>>> >>]"
    return files.read(files.pdf(files.shown("hier"), page_entries=link))


def in_docx(target):
    return files.read(files.docx(f"<w:p><w:fldSimple w:instr='HYPERLINK \"{escape(target)}\"'/></w:p>"))


@pytest.mark.parametrize("read", [in_page, in_pdf, in_docx])
@pytest.mark.parametrize(
    ("target", "values"),
    [
        ("https://wa.me/491713920012", {MOBILE}),
        ("https://WA.ME/491713920012/", {MOBILE}),
        ("wa.me/491713920012", {MOBILE}),
        ("https://wa.me/+491713920012?text=Hallo", {MOBILE}),
        ("https://api.whatsapp.com/send?phone=491713920012", {MOBILE}),
        ("whatsapp://send?text=Hallo&phone=491713920012", {MOBILE}),
        ("whatsapp:+491713920012", {MOBILE}),
        ("smsto:01713920012", {MOBILE}),
        ("SMSTO:+491713920012:5 Karten bitte", {MOBILE}),
        ("sms:+491713920012?body=Hallo", {MOBILE}),
        ("tel:030%2023125100;ext=1", {"+493023125100"}),
        ("mailto:a@example.org?cc=b@example.org&body=Tel.%2001713920012", {"a@example.org", "b@example.org", MOBILE}),
        ("mailto:j%F6rg@example.org", {"jörg@example.org"}),
        ("a@example.org", {"a@example.org"}),
        ("https://example.org/form?mail=a%40example.org", {"a@example.org"}),
        (f"{CALENDAR}/embed?src=k3v9%40group.calendar.google.com&src=a%40example.org", {"a@example.org"}),
        (f"{CALENDAR}/embed?src=YUBleGFtcGxlLm9yZw&src=azNAZ3JvdXAuY2FsZW5kYXIuZ29vZ2xlLmNvbQ", {"a@example.org"}),
        (f"{CALENDAR}/ical/a%40example.org/public/basic.ics", {"a@example.org"}),
        (f"{CALENDAR}/ical/de.german%23holiday%40group.v.calendar.google.com/public/basic.ics", set()),
        ("https://wa.me/message/ABC491713920012", set()),
        ("https://example.org/491713920012", set()),
    ],
)
def test_contacts(read, target, values):
    assert {value: place for value, (place, _) in files.contacts(read(target)).items()} == dict.fromkeys(values, "link")


@pytest.mark.parametrize("read", [in_page, in_pdf, in_docx])
def test_a_messenger_link_is_a_link_too(read):
    assert [link.url for link in read("https://wa.me/491713920012").links] == ["https://wa.me/491713920012"]


@pytest.mark.parametrize("read", [in_page, in_pdf, in_docx])
def test_an_address_that_word_made_a_path_of(read):
    assert [hit.value for hit in audit.hits(read("file:///C:/Briefe/a@example.org"))] == ["a@example.org"]
