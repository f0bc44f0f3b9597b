"""Whom we trust, and which ciphers we speak."""

import ssl
from functools import cache
from pathlib import Path

from schulcrawler.languages.wording import Message
from schulcrawler.system.errors import UsageError

# Python's own list lacks ciphers that browsers still speak: those with SHA-1, or with RSA for the key exchange.
_CIPHERS = "@SECLEVEL=1:ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:DHE+AES:kRSA+AES:!aNULL:!aDSS:!PSK:!AESCCM"
_LEGACY_SERVER_CONNECT = 0x4  # has a name in `ssl` from Python 3.12 on


@cache
def trust(ca_file: str) -> ssl.SSLContext:
    """The system's certificate authorities, and the user's own."""
    context = ssl.create_default_context()
    context.set_ciphers(_CIPHERS)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    # Browsers also talk to servers that lack secure renegotiation.
    context.options |= _LEGACY_SERVER_CONNECT
    # From Python 3.13 on, this would refuse home-made authorities that every browser takes.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if ca_file:
        try:
            context.load_verify_locations(Path(ca_file).expanduser())
        except ssl.SSLError:
            raise UsageError(Message("ca_file_empty", path=ca_file)) from None
        except OSError as error:
            raise UsageError(Message("ca_file_unreadable", path=ca_file, why=error.strerror)) from None
    return context
