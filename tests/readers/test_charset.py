import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schulcrawler.readers.charset import declared_charset, decode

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


@pytest.mark.parametrize("label", [None, "utf-8", "iso-8859-1", "iso-8859-15"])
def test_one_stray_byte_leaves_the_other_umlauts_alone(label):
    assert decode("Jörg".encode() + b" M\xfcller", label) == "Jörg Müller"


def test_utf8_inside_a_windows_1252_template_is_read_too():
    assert decode("Grüße für Fuß“ ".encode("cp1252") + "jörg".encode()) == "Grüße für Fuß“ jörg"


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
