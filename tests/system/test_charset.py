import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schulcrawler import find_emails
from schulcrawler.system.charset import declared_charset, decode

GERMAN = "„Grüße“ an schülerrat@example.org – 5 €"


@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
    ],
)
def test_unicode_is_known_by_its_bytes_whatever_is_declared(mark, codec):
    assert decode(mark + GERMAN.encode(codec), "iso-8859-2") == GERMAN


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "label",
    [None, "", "utf-8", "ISO-8859-1", "us-ascii", "utf-16", "gbk", "base64", "x-user-defined", "nonsense", "\0"],
)
def test_a_wrong_or_missing_label_costs_nothing(codec, label):
    assert decode(GERMAN.encode(codec), label) == GERMAN


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("Szkoła w Łodzi", "iso8859-2", "latin2"),
        ("Школа номер пять", "cp1251", "windows-1251"),
        ("5 € für Œuvres", "iso8859-15", "ISO-8859-15"),
        ("学校の連絡先", "cp932", "Shift_JIS"),
        ("学校の連絡先", "iso2022_jp", "iso-2022-jp"),
        ("学校联系方式", "gbk", "gb2312"),
        ("Grüße", "cp850", "ibm850"),
    ],
)
def test_a_legacy_encoding_is_used_where_the_bytes_fit_it(text, codec, label):
    assert decode(text.encode(codec), label) == text


@pytest.mark.parametrize("label", [None, "utf-8", "iso-8859-1"])
def test_a_character_that_was_cut_in_two_leaves_the_others_alone(label):
    assert decode(f"{GERMAN * 2} Mü".encode()[:-1], label) == f"{GERMAN * 2} M\ufffd"


@pytest.mark.parametrize(
    ("content_type", "charset"),
    [
        ("text/html; charset=UTF-8", "utf-8"),
        ('text/html;Charset = "latin1"', "latin1"),
        ("text/html", None),
        ("", None),
    ],
)
def test_declared_charset(content_type, charset):
    assert declared_charset(content_type) == charset


@settings(derandomize=True, max_examples=300, database=None)
@given(st.binary(), st.sampled_from([None, "utf-8", "shift_jis", "iso-2022-jp", "replacement", "idna", "utf-7"]))
def test_any_bytes_give_text_that_can_be_stored(body, label):
    text = decode(body, label)
    assert text.encode().decode() == text


@pytest.mark.parametrize("codec", ["cp850", "mac_roman", "cp1252"])
def test_the_code_pages_in_which_excel_saves_csv(codec):
    text = "Köhler;schülerrat@example.org;Straße"
    assert decode(text.encode(codec)) == text


@pytest.mark.parametrize("codec", ["cp850", "mac_roman", "cp1252"])
def test_an_umlaut_that_comes_late(codec):
    text = "Meier;meier@example.org\n" * 20_000 + "Müller;müller@example.org"
    assert decode(text.encode(codec)) == text


@pytest.mark.parametrize(
    "text",
    [
        "Name;Mail\nO’Brien;o’brien@example.org\nMüller;mueller@example.org",
        "Don’t write to a@example.org, it’s closed",
        "„info@example.org“",
        "Tel. 030 – 23125 100",
        "Dušan Meier;dusan@example.org\nJürgen;jürgen@example.org",
        "Er sagte„ja“ zu Jürgen",
    ],
)
def test_windows_1252_is_not_taken_for_another_code_page(text):
    assert decode(text.encode("cp1252")) == text


ADDRESSES = [f"{name}@example.org" for name in ("müller", "jörg", "bär", "weiß", "özdemir", "josé", "info")]


@pytest.mark.parametrize("label", [None, "utf-8", "iso-8859-1", "iso-8859-15", "iso-8859-2"])
@pytest.mark.parametrize("frame", ["{}", "Mail:\xa0{}", "„{}“", "Gruß\xa0{}"])
def test_utf8_mixed_with_windows_1252_gives_no_certain_wrong_address(label, frame):
    for first in ADDRESSES:
        for second in ADDRESSES:
            body = f"Öffnung {frame.format(first)}\n".encode() + f"Büro {frame.format(second)}".encode("cp1252")
            found = find_emails(decode(body, label), uncertain=True)
            assert len(found) == 2
            assert {match.value for match in found if match.confidence == "high"} <= {first, second}


@pytest.mark.parametrize("codec", ["cp1252", "latin-1", "cp850", "mac_roman"])
@pytest.mark.parametrize("address", [*ADDRESSES[:-1], "łucja@example.org"])
def test_text_that_was_once_misread_and_saved_gives_a_doubtful_address(codec, address):
    assert [match.confidence for match in find_emails(address.encode().decode(codec), uncertain=True)] == ["low"]
