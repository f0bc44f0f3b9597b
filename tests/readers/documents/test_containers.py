import bz2
import gzip
import lzma
import tarfile
from io import BytesIO

import pytest

from schulcrawler.model import Obstacle, Reason, Skip, explain
from tests.readers.documents.files import DEMO, contacts, docx, paragraph, read, sample, zipped

PAGE = '<html><a href="mailto:&#115;eite@example.org">Mail</a>'
TABLE = "Name;Handy\nProbe;1713920001\n"


def tar(members: dict[str, bytes]) -> bytes:
    with tarfile.open(fileobj=(buffer := BytesIO()), mode="w") as archive:
        for name, body in members.items():
            (member := tarfile.TarInfo(name)).size = len(body)
            archive.addfile(member, BytesIO(body))
    return buffer.getvalue()


def with_flag(archive: bytes, name: str, offset: int, value: int) -> bytes:
    """Sets a byte in the directory's entry for a member."""
    entry = archive.rindex(b"PK\x01\x02", 0, archive.rindex(name.encode()))
    return archive[: entry + offset] + bytes([value]) + archive[entry + offset + 1 :]


def test_members_are_read_like_files_of_their_own():
    inner = zipped({"liste.csv.gz": gzip.compress(TABLE.encode())})
    members = {"5a/Brief für alle.pdf": sample("letter.pdf"), "seite.html": PAGE, "alt\\mehr.zip": inner}
    content = read(zipped({**members, "leer.txt": "", "5a/": "", "__MACOSX/._x": b"\0\5\26\7", "~$a.docx": b"\0" * 9}))
    found = contacts(content)
    assert content.obstacle is None
    assert found["+493023125100"] == ("text", "5a/Brief für alle.pdf, page 2")
    assert found["seite@example.org"] == ("link", "seite.html")
    assert found["+491713920001"] == ("text", "alt/mehr.zip, liste.csv.gz, liste.csv, B2")


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, bytes])
def test_tar_packed_or_not(pack):
    found = contacts(read(pack(tar({"./a/brief.pdf": sample("letter.pdf")})), "alles"))
    assert found["+493023125100"][1] == "a/brief.pdf, page 2"


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_a_name_that_does_not_state_its_encoding(encoding):
    name = "Übersicht.txt".encode(encoding)
    archive = zipped({"x" * len(name): "a@example.org"}).replace(b"x" * len(name), name)
    assert contacts(read(archive)) == {"a@example.org": ("text", "Übersicht.txt")}


def test_each_member_that_is_not_read_is_named_and_costs_only_itself():
    members = {
        "film.mp4": "x",
        "geheim.txt": "geheim@example.org",
        "selten.txt": "selten@example.org",
        "kaputt.docx": sample("letter.docx")[:900],
        "riesig.txt": "0" * 300_000,
        "gut.txt": "gut@example.org",
        "passwort.pdf": sample("encrypted.pdf"),
        "scan.pdf": (DEMO / "notfallkontakte-scan.pdf").read_bytes(),
    }
    archive = with_flag(with_flag(zipped(members), "geheim.txt", 8, 1), "selten.txt", 10, 9)
    content = read(archive, unpacked_bytes=290_000)
    assert contacts(content) == {"gut@example.org": ("text", "gut.txt")}
    assert content.obstacle is Obstacle.TOO_COSTLY
    assert content.unread_parts == {
        "film.mp4": Obstacle.UNSUPPORTED,
        "geheim.txt": Obstacle.ENCRYPTED,
        "selten.txt": Obstacle.UNSUPPORTED,
        "kaputt.docx": Obstacle.DAMAGED,
        "riesig.txt": Obstacle.TOO_COSTLY,
        "passwort.pdf": Obstacle.ENCRYPTED,
        "scan.pdf": Obstacle.NO_TEXT,
    }


def test_an_office_file_of_pictures_is_named_beside_one_with_text():
    archive = zipped({"a.docx": docx(paragraph("Text")), "b.docx": docx("", parts={"word/media/1.emf": "x"})})
    assert read(archive).unread_parts == {"b.docx": Obstacle.NO_TEXT}


def test_the_reason_names_the_first_parts():
    parts = {f"{number}.mp4": Obstacle.UNSUPPORTED for number in range(11)} | {"a.xls": Obstacle.ENCRYPTED}
    reason = explain(Obstacle.UNSUPPORTED, parts)
    assert reason.startswith("a.xls: The file is encrypted; 0.mp4: The format is unsupported; ")
    assert reason.endswith("8.mp4: The format is unsupported; 2 more parts were not read")
    assert explain(Obstacle.DAMAGED, {}) == "The file is damaged"


def test_a_member_over_the_allowance_makes_the_audit_partial():
    causes = (Obstacle.TOO_COSTLY, Obstacle.ENCRYPTED)
    skips = [Skip(Reason.UNREADABLE, explain(cause, {"a": Obstacle.DAMAGED, "b": cause})) for cause in causes]
    assert [skip.leaves_gap for skip in skips] == [True, False]


def test_a_cut_file_gives_what_came_before_the_cut():
    lines = "anfang@example.org\n" + "\n".join(map(str, range(20_000)))
    for cut in (gzip.compress(lines.encode())[:-2000], tar({"a": b"anfang@example.org", "b": lines.encode()})[:9000]):
        content = read(cut)
        assert (content.obstacle, "anfang@example.org" in contacts(content)) == (Obstacle.DAMAGED, True)


def test_bombs_and_endless_nesting_end_at_the_allowance():
    assert read(gzip.compress(b"0" * 2_000_000), unpacked_bytes=1_000_000).obstacle is Obstacle.TOO_COSTLY
    nested = b"tief@example.org"
    for _ in range(510):
        nested = gzip.compress(nested, 0)
    assert read(nested).obstacle is Obstacle.TOO_COSTLY


def test_an_album_does_not_crowd_out_the_list_beside_it():
    album = {f"{number}.gif": b"" for number in range(600)}
    assert "liste@example.org" in contacts(read(zipped({**album, "z.txt": "liste@example.org"})))
