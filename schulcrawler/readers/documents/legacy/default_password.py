"""Office encrypts some files that only forbid changes, with a password that it then tries by itself."""

from io import BytesIO

from schulcrawler.model import Obstacle
from schulcrawler.readers.documents.builder import UnreadableError

EXCEL, POWERPOINT = "VelvetSweatshop", "/01Hannes Ruescher/01"


def decrypted(body: bytes, password: str) -> bytes:
    import msoffcrypto  # slow to import, and seldom needed

    try:
        file = msoffcrypto.OfficeFile(BytesIO(body))
        file.load_key(password=password, **({"verify_password": True} if file.format == "ooxml" else {}))
        file.decrypt(plain := BytesIO())
    except Exception as error:  # another password, or a cipher that the library does not know
        raise UnreadableError(Obstacle.ENCRYPTED) from error
    return plain.getvalue()
