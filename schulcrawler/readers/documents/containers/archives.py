"""ZIP and tar, and single files packed with gzip, bzip2 or xz. A member is unpacked only when its turn comes."""

import bz2
import gzip
import lzma
import re
import tarfile
from collections.abc import Callable
from functools import partial
from io import BufferedIOBase, BytesIO
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile, ZipInfo

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import ContentBuilder, UnreadableError
from schulcrawler.readers.formats import LITTER, File, category_by_name, format_of
from schulcrawler.system.charset import decode

_ENCRYPTED_FLAG, _UTF8_FLAG = 1, 1 << 11
_OPENERS: dict[bytes, Callable[[BytesIO], BufferedIOBase]] = {b"\x1f": gzip.open, b"B": bz2.open, b"\xfd": lzma.open}
_PACKED_SUFFIX = re.compile(r"\.(?:gz|bz2|xz)$", re.IGNORECASE)
_AROUND_ADDRESS = re.compile(r"/|\.(?=(?:txt|eml|msg|vcf|pdf|docx?|odt|xlsx?|pptx?|jpe?g|png|zip)$)", re.IGNORECASE)
_PIECE_BYTES = 1 << 16

Member = tuple[str, Callable[[], bytes]]  # its name, and how to unpack it


def read_zip(archive: ZipFile, builder: ContentBuilder) -> None:
    for comment in (archive.comment, *(member.comment for member in archive.infolist())):
        builder.add_text(decode(comment, "cp850"), "metadata", "archive comment")
    members = (member for member in archive.infolist() if not member.is_dir())
    _attach([(_name_of(member), partial(unzip, archive, member, builder)) for member in members], builder)


def _name_of(member: ZipInfo) -> str:
    """Without the flag, Windows means a DOS code page, and macOS and Linux mean UTF-8 all the same."""
    return member.filename if member.flag_bits & _UTF8_FLAG else decode(member.orig_filename.encode("cp437"), "cp850")


def unzip(archive: ZipFile, member: ZipInfo, builder: ContentBuilder) -> bytes:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableError(Obstacle.ENCRYPTED)
    builder.reserve(member.file_size)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size)  # A size that lies then fails the checksum.
    except NotImplementedError as error:  # a rare method, such as Deflate64
        raise UnreadableError(Obstacle.UNSUPPORTED) from error


def read_tar(file: File, builder: ContentBuilder) -> None:
    archive = tarfile.TarFile(fileobj=BytesIO(file.body), ignore_zeros=True)

    def unpack(member: tarfile.TarInfo) -> bytes:
        builder.reserve(member.size)
        stream = archive.extractfile(member)
        return stream.read() if stream else b""

    members: list[Member] = []
    with builder.part():  # The members before a cut are whole.
        end, skipped = 0, []
        for member in archive:
            builder.spend(0)
            skipped.append((end, member.offset))
            end = member.offset_data + (member.size if member.isfile() else 0)
            if member.isfile():
                members.append((member.name.removeprefix("./"), partial(unpack, member)))
        # tarfile passes over a damaged header in silence. Between and after sound members there are only zeros.
        if any(file.body[start:stop].strip(b"\0") for start, stop in (*skipped, (end, None))):
            raise UnreadableError(Obstacle.DAMAGED)
    _attach(members, builder)


def read_packed_file(file: File, builder: ContentBuilder) -> None:
    unpacked = BytesIO()
    with builder.part(), _OPENERS[file.body[:1]](BytesIO(file.body)) as stream:
        while piece := stream.read1(_PIECE_BYTES):
            builder.spend(unpacked.write(piece))
    body = unpacked.getvalue()
    if format_of(File(body)).name == "tar":
        read_tar(File(body), builder)  # Its members have names, and it needs none.
        return
    path = unquote(urlsplit(file.url).path) if "://" in file.url else file.url
    name = _PACKED_SUFFIX.sub("", path.rpartition("/")[2])
    builder.attach_packed(name or "unpacked file", lambda: body)


def _attach(members: list[Member], builder: ContentBuilder) -> None:
    """Pictures come last, so that an album does not use up the allowance before the list beside it is read."""
    for written_name, unpack in sorted(members, key=lambda member: category_by_name(member[0]) == "image"):
        name = written_name.replace("\\", "/")
        builder.add_text(_AROUND_ADDRESS.sub("\t", name) if "@" in name else name, "metadata", "file name")
        if category_by_name(name) == "media":
            builder.report(Obstacle.UNSUPPORTED, name)
        elif not LITTER.search(name):
            builder.attach_packed(name, unpack)
