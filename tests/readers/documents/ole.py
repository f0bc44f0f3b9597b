"""Writes an OLE container, as [MS-CFB] describes it. No program that runs here saves MSG or packaged files."""

from io import BytesIO
from struct import pack

import olefile

SECTOR, MINI_SECTOR, MINI_CUTOFF = 512, 64, 4096
FREE, END, FAT = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD


def streams_of(body: bytes) -> dict[str, bytes]:
    with olefile.OleFileIO(BytesIO(body)) as container:
        return {path[0]: container.openstream(path).read() for path in container.listdir() if len(path) == 1}


def ole(tree: dict) -> bytes:
    """A value is a stream's bytes, or the dict of a storage."""
    sectors, mini = Sectors(SECTOR), Sectors(MINI_SECTOR)
    entries = [["Root Entry", 5, FREE, FREE, END, 0]]  # name, type, sibling, child, start, size

    def add(storage: dict) -> int:
        sibling = FREE
        for name, value in storage.items():
            if isinstance(value, dict):
                entry = [name, 1, sibling, add(value), 0, 0]
            else:
                entry = [name, 2, sibling, FREE, (mini if len(value) < MINI_CUTOFF else sectors).add(value), len(value)]
            entries.append(entry)
            sibling = len(entries) - 1
        return sibling

    entries[0][3] = add(tree)
    entries[0][4:] = sectors.add(bytes(mini.data)), len(mini.data)
    mini_table = sectors.add(pack(f"<{len(mini.table)}I", *mini.table))
    directory = sectors.add(b"".join(_entry(*entry) for entry in entries))
    first, count = len(sectors.table), len(sectors.table) // 127 + 1
    table = [*sectors.table, *[FAT] * count, *[FREE] * 128 * count][: 128 * count]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    header += pack("<8I", count, directory, 0, MINI_CUTOFF, mini_table, -(-len(mini.table) // 128), END, 0)
    header += pack("<109I", *range(first, first + count), *[FREE] * (109 - count))
    return header + sectors.data + pack(f"<{len(table)}I", *table)


class Sectors:
    def __init__(self, size: int) -> None:
        self.size, self.data, self.table = size, bytearray(), []

    def add(self, stream: bytes) -> int:
        if not stream:
            return END
        first, count = len(self.table), -(-len(stream) // self.size)
        self.data += stream.ljust(count * self.size, b"\0")
        self.table += [*range(first + 1, first + count), END]
        return first


def _entry(name: str, kind: int, sibling: int, child: int, start: int, size: int) -> bytes:
    written = name.encode("utf-16-le")
    return pack("<64sHBB3I36xIQ", written, len(written) + 2, kind, 1, FREE, sibling, child, start, size)
