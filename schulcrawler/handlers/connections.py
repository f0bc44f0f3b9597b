"""Connections to the site: which certificates and ciphers are accepted, and why a download failed.

The errors' own messages stay out, as they may hold a proxy's password.
"""

import errno
import os
import socket
import ssl
from functools import cache

import aiohttp

from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason, Skip
from schulcrawler.system.errors import UsageError, describe
from schulcrawler.system.paths import further_authorities, user_path

# Python's own list lacks ciphers that browsers still accept: those with SHA-1, or with RSA for the key exchange.
_CIPHERS = "@SECLEVEL=1:ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:DHE+AES:kRSA+AES:!aNULL:!aDSS:!PSK:!AESCCM"
_LEGACY_SERVER_CONNECT = 0x4  # has a name in `ssl` from Python 3.12 on


@cache
def trust(ca_file: str) -> ssl.SSLContext:
    """Return a TLS context that trusts the system's certificate authorities, and the user's own."""
    context = ssl.create_default_context()
    if authorities := further_authorities():
        context.load_verify_locations(authorities)
    context.set_ciphers(_CIPHERS)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    # Browsers also connect to servers that lack secure renegotiation.
    context.options |= _LEGACY_SERVER_CONNECT
    # From Python 3.13 on, this would refuse home-made authorities that every browser takes.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if ca_file:
        try:
            context.load_verify_locations(user_path(ca_file))
        except ssl.SSLError:
            raise UsageError(Message("ca_file_empty", path=ca_file)) from None
        except OSError as error:
            raise UsageError(Message("ca_file_unreadable", path=ca_file, why=error.strerror)) from None
    return context


_PROXY_VARIABLES = ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY")
# OpenSSL's X509_V_ERR_* codes
_ISSUER_UNKNOWN = (2, 20, 21)
_OUT_OF_DATE_OR_OTHER_HOST = (9, 10, 62, 64)


def timed_out(seconds: float, *, has_proxy: bool) -> Skip:
    """Return the outcome of a request that took too long."""
    return Skip(Reason.TIMEOUT, _with_proxy_hint(Message("no_response_in_time", seconds=f"{seconds:g}"), has_proxy))


def proxy_refusal(status: int) -> Skip:
    """Return the outcome of a request that the proxy refused."""
    return Skip(Reason.CONNECTION, Message("proxy_login") if status == 407 else Message("proxy_refusal", status=status))


def explained(error: BaseException, host: str, *, has_proxy: bool) -> Skip:
    """Return the outcome for an error of either client."""
    match error:
        case aiohttp.ClientConnectorCertificateError():
            return Skip(Reason.CERTIFICATE, _untrusted(error.certificate_error, error.host))
        case ssl.SSLCertVerificationError():
            return Skip(Reason.CERTIFICATE, _untrusted(error, host))
        case aiohttp.ClientSSLError():
            return Skip(Reason.CONNECTION, _no_tls(error.os_error))
        case ssl.SSLError():
            return Skip(Reason.CONNECTION, _no_tls(error))
        case aiohttp.ClientHttpProxyError():
            return proxy_refusal(error.status)
        case aiohttp.ClientConnectorError() | ConnectionRefusedError() | socket.gaierror() if has_proxy:
            return Skip(Reason.CONNECTION, Message("proxy_unreachable"))
        case aiohttp.ServerDisconnectedError() | OSError() | UnicodeError():
            return Skip(Reason.CONNECTION, _with_proxy_hint(_no_connection(error, host), has_proxy))
    return Skip(Reason.CONNECTION, Message("not_http"))


def _untrusted(error: Exception, host: str) -> Message:
    code, why = getattr(error, "verify_code", 0), getattr(error, "verify_message", "it cannot be verified").rstrip(".")
    if code in _ISSUER_UNKNOWN:
        return Message("incomplete_chain", host=host)
    if code in _OUT_OF_DATE_OR_OTHER_HOST:
        return Message("invalid_certificate", host=host, why=why)
    return Message("untrusted_certificate", host=host, why=why)


def _no_tls(error: Exception) -> Message:
    match getattr(error, "reason", None):
        case "UNSUPPORTED_PROTOCOL" | "TLSV1_ALERT_PROTOCOL_VERSION":
            return Message("old_tls")
        case "SSLV3_ALERT_HANDSHAKE_FAILURE" | "TLSV1_ALERT_INSUFFICIENT_SECURITY" | "DH_KEY_TOO_SMALL":
            return Message("no_shared_cipher")
    return Message("no_tls")


def _no_connection(error: Exception, host: str) -> Message:
    match error:
        case aiohttp.ClientConnectorDNSError() | socket.gaierror():
            return Message("unknown_host", host=host)
        case aiohttp.ServerDisconnectedError():
            return Message("disconnected")
        case ConnectionRefusedError() | OSError(errno=errno.ECONNREFUSED):
            return Message("connection_refused")
        case ConnectionResetError() | OSError(errno=errno.ECONNRESET):
            return Message("connection_reset")
        case OSError(errno=int(number)) if number > 0:
            return Message("no_connection", why=describe(number))
    return Message("unreachable")


def _with_proxy_hint(detail: Message, has_proxy: bool) -> Message:
    variable = None if has_proxy else next(filter(os.environ.get, _PROXY_VARIABLES), None)
    return Message("proxy_unused", cause=detail, variable=variable) if variable else detail
