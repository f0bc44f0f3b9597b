"""The Extract screen gives lists that people can use."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from schulcrawler.config.watch_list.cells import sheets_of
from schulcrawler.readers.formats import File

EXPORT = """Name;Telefon;E-Mail
Zora Probe;030 23125100;zora@example.org
Zora Probe;+49 30 23125100;Zora@example.org
Anton Ärger;436643920145;ärger@example.org
Ben Muster;4,91714E+11;ben@example.org
"""


def clipboard(page):
    expect(page.locator("#toast")).to_contain_text("Kopiert")
    return page.evaluate("navigator.clipboard.readText()")


def test_an_export_is_saved_and_copied_as_it_is_shown(review, tab):
    page = tab(f"{review()}de/extract")
    page.uncheck("[value=domain]")
    page.check("[name=sort]")
    page.fill("textarea", EXPORT)
    addresses, numbers = (
        ["ärger@example.org", "ben@example.org", "zora@example.org"],
        ["+436643920145", "+493023125100"],
    )
    expect(page.locator("#extracted .value")).to_have_text([*addresses, *numbers])
    assert "gekürzt hat (insgesamt 1)" in page.inner_text("#extracted .notice")
    with page.expect_download() as download:
        page.get_by_role("button", name="Als XLSX speichern").click()
    saved = download.value.path().read_bytes()
    (sheet,) = sheets_of(File(saved, "treffer.xlsx"))
    assert [row["A"] for row in sheet.rows.values()] == ["Angabe", *addresses, *numbers]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(saved)).read("xl/worksheets/sheet1.xml")
    page.locator("#list-phone").get_by_role("button", name="Kopieren").click()
    assert clipboard(page).split() == numbers

    page.get_by_role("link", name="English").click()
    expect(page.locator("#extracted h2")).to_have_text("5 matches")
    assert (page.input_value("textarea"), page.inner_text("h1")[:7], page.url[-10:]) == (
        EXPORT,
        "Extract",
        "en/extract",
    )


@pytest.mark.system
def test_doubts_passwords_and_files_that_cannot_be_read(review, tab, tmp_path):
    page = tab(f"{review()}de/extract")
    page.fill("textarea", "admin@schule.local")
    expect(page.locator("#list-doubtful .value").first).to_have_text("admin@schule.local")
    assert page.locator("#extracted .toolbar button").count() == 0
    page.locator("#list-doubtful").get_by_role("button", name="Kopieren").click()
    assert "admin@schule.local" in clipboard(page)

    text = "ftp://gast:Sonnenblume77@example.org/ Das Passwort ist Sonnenblume77."
    page.fill("textarea", text)
    expect(page.locator(".marked")).to_contain_text("Das Passwort ist ***")
    drop = """(size) => {
        const [dataTransfer, file] = [new DataTransfer(), new File([new Uint8Array(size)], "Ordner")];
        dataTransfer.items.add(file);
        if (!size) File.prototype.arrayBuffer = () => Promise.reject(new DOMException());  // as for a folder
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, 26 * 2**20)
    expect(page.locator("#toast")).to_contain_text("größer als 25 MB")
    assert page.input_value("textarea") == text

    (file := tmp_path / "liste.txt").write_text("eltern@example.net")
    held = []
    page.route("**/extract?*", lambda route: held.append(route), times=1)
    page.set_input_files("[type=file]", file)
    expect(page.locator("#file-name")).to_have_text("liste.txt")
    assert page.locator("#extracted button").count() == 0
    file.write_text("Die Datei hat sich geändert.")
    page.uncheck("[value=domain]")
    expect(page.locator("#extracted .value")).to_have_text(["eltern@example.net"])
    page.evaluate(drop, 0)
    expect(page.locator("#toast")).to_contain_text("Ist es ein Ordner")
