import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.readers.documents.files import DEMO, SAMPLES
from tests.support.in_process import invoke

TEXT = "Post an zoe@example.org oder jörg@www.example.net,\nTel. 030 23125100, example.com und ZOE@example.org.\n"
COMMAND = [sys.executable, "-m", "schulcrawler", "extract"]


def extract(*arguments: str | Path, given: str | bytes = TEXT):
    return invoke("extract", *arguments, given=given)


def lines(*arguments: str | Path, given: str | bytes = TEXT) -> list[str]:
    result = extract(*arguments, given=given)
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout.splitlines()


def records(*arguments: str | Path, given: str | bytes = TEXT) -> list[dict]:
    return json.loads("\n".join(lines(*arguments, "--format", "json", given=given)))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("emails", ["zoe@example.org", "jörg@www.example.net"]),
        ("emails -", ["zoe@example.org", "jörg@www.example.net"]),
        ("emails --sort", ["jörg@www.example.net", "zoe@example.org"]),
        ("emails --count", ["2\tzoe@example.org", "1\tjörg@www.example.net"]),
        ("phones", ["+493023125100"]),
        ("urls", ["http://example.com/"]),
        ("domains", ["example.org", "www.example.net", "example.com"]),
        ("domains --no-bare --strip-www", ["example.org", "example.net"]),
    ],
)
def test_options(arguments, expected):
    assert lines(*arguments.split()) == expected


def test_all_keeps_the_order_of_the_text():
    assert lines("all", given="030 23125100, a@example.org") == ["+493023125100", "a@example.org", "example.org"]


def test_region():
    assert lines("phones", "--region", "us", given="Call (202) 555-0143") == ["+12025550143"]


def test_uncertain():
    assert lines("emails", given="a@schule.local") == []
    assert lines("emails", "--uncertain", given="a@schule.local") == ["a@schule.local"]


@pytest.mark.parametrize("arguments", ["mails", "emails --format xml", "emails --region XX"])
def test_usage_errors_name_the_value(arguments):
    result = extract(*arguments.split())
    assert result.exit_code == 2
    assert arguments.split()[-1] in result.stderr


def test_json_and_csv_have_every_occurrence_with_its_position():
    expected = [("zoe@example.org", 1, 9), ("jörg@www.example.net", 1, 30), ("ZOE@example.org", 2, 36)]
    assert [(one["raw"], one["line"], one["column"]) for one in records("emails")] == expected
    rows = csv.DictReader(lines("emails", "--format", "csv"))
    assert [(row["raw"], int(row["line"]), int(row["column"])) for row in rows] == expected
    assert [one["count"] for one in records("emails", "--count")] == [2, 1]


def test_empty_input():
    assert records("all", given="") == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_files_as_people_save_them(encoding):
    assert records("all", given=TEXT.replace("\n", "\r\n").encode(encoding)) == records("all")


def test_a_page_gives_what_it_disguises_and_no_relative_links():
    page = '<html><a href="/intern">a@example.org</a>\n<!-- a@example.org -->\n'
    page += 'b&#64;example.org <a href="//example.net/x.">'
    assert [(one["value"], one["place"], one["line"]) for one in records("emails", given=page)] == [
        ("a@example.org", "text", 1),
        ("a@example.org", "comment", 2),
        ("b@example.org", "text", 3),
    ]
    assert lines("urls", given=page) == ["https://example.net/x."]


def test_a_list_of_recipients_is_no_page():
    assert lines("emails", given="<a@example.org>, <b@example.org>") == ["a@example.org", "b@example.org"]


def test_colour_codes_are_no_part_of_a_contact():
    assert lines("emails", given="an \x1b[01;31m\x1b[Kt.\x1b[mprobe@example.org\x1b[0m") == ["t.probe@example.org"]


def test_a_table_with_no_name_and_no_headings():
    table = "https://example.org/a;030 23125100\nhttps://example.org/b;030 23125101\n"
    assert lines("urls", given=table) == ["https://example.org/a", "https://example.org/b"]


def test_json_lines():
    log = '{"text": "nichts"}\n' * 1500 + '{"text": "Hallo\\na@example.org", "an": "b@example.org"}\n'
    assert {one["value"]: one["line"] for one in records("emails", given=log)} == {
        "a@example.org": None,
        "b@example.org": 1501,
    }


def test_documents_by_name_and_on_standard_input():
    by_name = records("emails", SAMPLES / "sheet.xlsx")
    assert ("blatt@example.org", "Intern!A1", None) in [(one["value"], one["location"], one["line"]) for one in by_name]
    assert records("emails", given=(SAMPLES / "sheet.xlsx").read_bytes()) == [one | {"file": "-"} for one in by_name]


def test_unreadable_files_are_named_and_the_others_are_read(tmp_path):
    (tmp_path / "noise.bin").write_bytes(bytes(range(256)))
    causes = {
        tmp_path / "missing.txt": "No such file",
        tmp_path: "folder",
        tmp_path / "noise.bin": "unsupported",
        SAMPLES / "encrypted.pdf": "encrypted",
        DEMO / "notfallkontakte-scan.pdf": "scan",
        "https://example.org/": "opens no connection",
    }
    result = extract("phones", "--ocr", "never", *causes, "-")
    assert (result.exit_code, result.stdout) == (3, "+493023125100\n")
    for line, (name, cause) in zip(result.stderr.splitlines(), causes.items(), strict=True):
        assert line.startswith(f"schulcrawler: {name}: not read")
        assert cause in line


@pytest.mark.parametrize("output_format", ["text", "json", "csv"])
@pytest.mark.parametrize("template", ["{}", '<html><a href="{}">Plan</a>', "Name;Seite\nPlan;{}\n"])
def test_passwords_are_masked(output_format, template):
    given = template.format("https://plan:geheim@example.org/heute")
    output = "\n".join(lines("all", "--uncertain", "--format", output_format, given=given))
    assert "https://plan:***@example.org/heute" in output
    assert "geheim" not in output


def test_names_carry_no_escape_codes_and_no_formulas(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("=1+1\x1b[31m.txt").write_text("+49 30 23125100")
    result = extract("phones", "--format", "csv", "=1+1\x1b[31m.txt", "missing\x1b[2J")
    (row,) = csv.DictReader(result.stdout.splitlines())
    assert (row["value"], row["raw"], row["file"]) == ("+493023125100", "'+49 30 23125100", "'=1+1.txt")
    assert "\x1b" not in result.stdout + result.stderr


def test_a_closed_pipe_is_quiet(tmp_path):
    many = tmp_path / "many.txt"
    many.write_text("".join(f"person{number}@example.org\n" for number in range(20_000)))
    with subprocess.Popen([*COMMAND, "emails", many], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"person0@example.org\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_plain_text_needs_no_scrapy_no_worker_and_no_connection():
    script = """
import atexit, sys
from schulcrawler.cli.main import main
watched = ("socket.connect", "socket.getaddrinfo", "subprocess.Popen")
sys.addaudithook(lambda event, _: event in watched and print(event))
atexit.register(lambda: print(*sys.modules))
main()
"""
    command = [sys.executable, "-c", script, "extract", "all"]
    words = set(subprocess.run(command, input=TEXT.encode(), capture_output=True, check=True).stdout.decode().split())
    assert "zoe@example.org" in words
    assert not words & {"scrapy", "selectolax", "lxml", "socket.connect", "socket.getaddrinfo", "subprocess.Popen"}


def test_documents_that_are_read_ahead_give_what_each_gives_alone_and_in_order(tmp_path):
    (tmp_path / "notiz.txt").write_text(TEXT)
    names = ("letter.pdf", "sheet.xlsx", "letter.odt", "sheet.xlsx", "letter.docx", "slides.pptx", "form.pdf")
    files = [SAMPLES / name for name in names]
    files[2:2] = [tmp_path / "notiz.txt", tmp_path / "fehlt.pdf", SAMPLES / "encrypted.pdf", DEMO / "index.html"]
    together = extract("emails", *files, "--format", "json")
    alone = [extract("emails", file, "--format", "json") for file in files]
    assert json.loads(together.stdout) == [record for one in alone for record in json.loads(one.stdout)]
    assert together.stderr == "".join(one.stderr for one in alone) != ""
