from random import Random

import pytest
from msgspec import msgpack

from schulcrawler.model import Content, Obstacle
from tests.readers.documents.files import SAMPLES, contacts, docx, paragraph, read, sample, zipped

NAMES = sorted(path.name for path in SAMPLES.glob("*.*") if path.name != "encrypted.pdf")


def renamed_stream(body: bytes, old: str, new: str) -> bytes:
    def entry(name: str) -> bytes:
        return name.encode("utf-16-le").ljust(64, b"\x00") + (2 * len(name) + 2).to_bytes(2, "little")

    assert entry(old) in body
    return body.replace(entry(old), entry(new))


def encrypted_doc() -> bytes:
    body = bytearray(sample("letter.doc"))
    body[body.index(b"\xec\xa5") + 0x0B] |= 1
    return bytes(body)


@pytest.mark.parametrize(
    "build",
    [
        lambda: sample("encrypted.pdf"),
        lambda: renamed_stream(sample("letter.doc"), "WordDocument", "EncryptedPackage"),
        lambda: zipped({"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}, sample("letter.odt")),
        encrypted_doc,
    ],
    ids=["pdf", "docx", "odt", "doc"],
)
def test_encrypted(build):
    assert read(build()).obstacle is Obstacle.ENCRYPTED


@pytest.mark.parametrize(
    "build",
    [
        lambda: b"7z\xbc\xaf\x27\x1c" + bytes(26),
        lambda: Random(1).randbytes(2000),
        lambda: renamed_stream(sample("letter.doc"), "WordDocument", "VisioDocument"),
        lambda: zipped({"[Content_Types].xml": "<Types/>", "xl/workbook.bin": b"\x00"}),
    ],
    ids=["7z", "noise", "visio", "xlsb"],
)
def test_unsupported(build):
    assert read(build()).obstacle is Obstacle.UNSUPPORTED


@pytest.mark.parametrize("name", NAMES)
def test_a_file_cut_in_half_is_damaged(name):
    body = sample(name)
    assert read(body[: len(body) // 2]).obstacle is Obstacle.DAMAGED


@pytest.mark.parametrize("body", [b"", b"Not found", bytes(500)])
def test_a_pdf_by_name_alone_is_damaged(body):
    assert read(body, "liste.pdf").obstacle is Obstacle.DAMAGED


def test_a_damaged_part_spares_the_others():
    content = read(zipped({"word/comments.xml": "<kaputt"}, sample("letter.docx")))
    assert content.obstacle is Obstacle.DAMAGED
    assert "fussnote@example.org" in contacts(content)


def test_a_zip_bomb_is_not_unpacked_and_what_came_before_is_kept():
    bomb = docx(paragraph("a@example.org"), parts={"word/footer1.xml": b" " * 5_000_000})
    content = read(bomb, unpacked_bytes=1_000_000)
    assert content.obstacle is Obstacle.TOO_COSTLY
    assert "a@example.org" in contacts(content)


def test_time_that_has_run_out():
    assert read(sample("letter.pdf"), seconds=-1).obstacle is Obstacle.TOO_COSTLY


def test_an_external_entity_is_not_loaded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("geheim@example.org")
    content = read(docx(paragraph("&x;"), f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'))
    assert (content.obstacle, content.segments) == (Obstacle.DAMAGED, [])


def test_nested_entities_are_not_expanded():
    entities = "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 10))
    assert read(docx(paragraph("&e9;"), f'<!DOCTYPE d [<!ENTITY e0 "x">{entities}]>')).obstacle is Obstacle.DAMAGED


@pytest.mark.parametrize("name", NAMES)
def test_changed_bytes_always_give_an_answer_that_can_be_sent(name):
    random = Random(name)
    for _ in range(10):
        body = bytearray(sample(name))
        for _ in range(20):
            body[random.randrange(8, len(body))] = random.randrange(256)
        content = read(bytes(body), seconds=5)
        assert msgpack.decode(msgpack.encode(content), type=Content) == content
