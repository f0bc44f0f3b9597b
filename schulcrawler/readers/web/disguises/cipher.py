"""Ciphers whose key is in the link: CryptX's AES, WebsiteBaker's shift, and ROT47."""

import base64
import hashlib
import re
from string import ascii_lowercase

from schulcrawler.readers.web.disguises.decoder import ClickDecoder

DISGUISE = "cipher"
_SEALED = (
    "e9XUfkRvzsKj2BFzYRDleBvMzqaWdi5hFsbpyS2ZvzW7ntTIABkTudt9hZmAJRa/"
    "cBZ4f3vu+zJ2N8POXJ7vRPR0MkFYPwWyHxYjjZh9x+q+DYH9vurg2bE="
)
_PASSWORD = "f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e"
_PROBE = "tilda.probe@gym-muster.example.org"
EXAMPLES = {
    f'<a href="#" data-cx="{_SEALED}" data-cxm="secure" data-cxk="{_PASSWORD}">Mail</a>': _PROBE,
    f"""<a href="javascript:secureDecryptAndNavigate('{_SEALED}', '{_PASSWORD}')">Mail</a>""": _PROBE,
    """<a href="javascript:mdcr('nyvZlswthelZylazbtKtfnFlivywZhkspah','')">Mail</a>""": _PROBE,
    r"""<a href="javascript:kQ3x_a('>2:=E@iE:=52]AC@36o8J>\>FDE6C]6I2>A=6]@C8');">Mail</a>""": _PROBE,
    r"""<a href="javascript:kQ3x_a('>2:=E@iE:=52]AC@36o8J>\\>FDE6C]6I2>A=6]@C8');">Mail</a>""": _PROBE,
}

# Deriving a key is slow by design. These rounds take about a second, and open 300 links as CryptX writes them today.
_ROUNDS_A_FILE = 3_000_000
_USUAL_ROUNDS = (10_000, 100_000)
_STATED_ROUNDS = re.compile(r"""cryptxConfig\s*=\s*\{[^}]{0,300}?iterations["']?\s*:\s*["']?([1-9]\d{0,8})""")
_SEALED_CALL = re.compile(r"""secureDecryptAndNavigate\(\s*["']([^"']+)["']\s*,\s*["']([^"']*)["']""")
_SALT_BYTES = _IV_BYTES = 16
_ROT47 = {code: 33 + (code + 14) % 94 for code in range(33, 127)}
_WEBSITE_BAKER_SIGNS = str.maketrans("FZXK", "@._-")


class Keyring:
    """Decrypts the CryptX links of one file, up to a limit on the work."""

    def __init__(self) -> None:
        self._rounds_left = _ROUNDS_A_FILE
        self._likely_rounds = list(_USUAL_ROUNDS)

    def note_settings(self, markup: str) -> None:
        if "cryptxConfig" in markup and (stated := _STATED_ROUNDS.search(markup)):
            self._prefer(int(stated[1]))

    def open_link(self, code: str, attributes: dict[str, str | None]) -> str | None:
        call = _SEALED_CALL.search(code)
        sealed, password = call.groups() if call else (attributes.get("data-cx"), attributes.get("data-cxk"))
        if not sealed or not password:
            return None
        for rounds in self._likely_rounds:
            if rounds <= self._rounds_left:
                self._rounds_left -= rounds
                if plain := _decrypt(sealed, password, rounds):
                    self._prefer(rounds)
                    return plain
        return None

    def _prefer(self, rounds: int) -> None:
        self._likely_rounds = list(dict.fromkeys((rounds, *_USUAL_ROUNDS)))


def _decrypt(sealed: str, password: str, rounds: int) -> str | None:
    # Slow to import, and few sites need it.
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    try:
        data = base64.b64decode(sealed)
        salt, iv, text = data[:_SALT_BYTES], data[_SALT_BYTES:][:_IV_BYTES], data[_SALT_BYTES + _IV_BYTES :]
        return AESGCM(hashlib.pbkdf2_hmac("sha256", password.encode(), salt, rounds)).decrypt(iv, text, None).decode()
    except (ValueError, InvalidTag):
        return None


def _decode_website_baker(call: re.Match[str]) -> str:
    """The address is written backwards, and a last letter gives its shift."""
    shift = ascii_lowercase.index(call["shift"])
    unshifted = str.maketrans(ascii_lowercase[shift:] + ascii_lowercase[:shift], ascii_lowercase)
    return call["text"][::-1].translate(unshifted).translate(_WEBSITE_BAKER_SIGNS) + (call["query"] or "")


def _decode_rot47(call: re.Match[str]) -> str:
    # A hyphen becomes a backslash, which is not always escaped.
    return re.sub(r"\\([\\'\"])", r"\1", call[2]).translate(_ROT47)


WEBSITE_BAKER = ClickDecoder(
    "cipher",
    "mdcr(",
    re.compile(r"""mdcr\(["'](?P<text>[^"']+)(?P<shift>[a-z])["'](?:,\s*["'](?P<query>[^"']*))?"""),
    _decode_website_baker,
)
ROT47 = ClickDecoder("cipher", "2:=E@i", re.compile(r"""\((["'])(>2:=E@i.*?)\1\)"""), _decode_rot47)  # "mailto:"
