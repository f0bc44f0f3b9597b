"""Says why a download failed. The errors' own messages stay out, as they may hold a proxy's password."""

import errno
import os
import socket
import ssl

import aiohttp

from schulcrawler.model.details import Cause, Detail
from schulcrawler.model.outcomes import Reason, Skip

_PROXY_VARIABLES = ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY")
# OpenSSL's X509_V_ERR_* codes
_ISSUER_UNKNOWN = (2, 20, 21)
_OUT_OF_DATE_OR_OTHER_HOST = (9, 10, 62, 64)


def timed_out(seconds: float, *, has_proxy: bool) -> Skip:
    return Skip(Reason.TIMEOUT, _with_proxy_hint(Cause.NO_RESPONSE_IN_TIME(seconds=f"{seconds:g}"), has_proxy))


def proxy_refusal(status: int) -> Skip:
    return Skip(Reason.CONNECTION, Cause.PROXY_LOGIN() if status == 407 else Cause.PROXY_REFUSAL(status=status))


def explained(error: BaseException, host: str, *, has_proxy: bool) -> Skip:
    """Takes the errors of either client."""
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
            return Skip(Reason.CONNECTION, Cause.PROXY_UNREACHABLE())
        case aiohttp.ServerDisconnectedError() | OSError() | UnicodeError():
            return Skip(Reason.CONNECTION, _with_proxy_hint(_no_connection(error, host), has_proxy))
    return Skip(Reason.CONNECTION, Cause.NOT_HTTP())


def _untrusted(error: Exception, host: str) -> Detail:
    code, why = getattr(error, "verify_code", 0), getattr(error, "verify_message", "it cannot be verified").rstrip(".")
    if code in _ISSUER_UNKNOWN:
        return Cause.INCOMPLETE_CHAIN(host=host)
    if code in _OUT_OF_DATE_OR_OTHER_HOST:
        return Cause.INVALID_CERTIFICATE(host=host, why=why)
    return Cause.UNTRUSTED_CERTIFICATE(host=host, why=why)


def _no_tls(error: Exception) -> Detail:
    match getattr(error, "reason", None):
        case "UNSUPPORTED_PROTOCOL" | "TLSV1_ALERT_PROTOCOL_VERSION":
            return Cause.OLD_TLS()
        case "SSLV3_ALERT_HANDSHAKE_FAILURE" | "TLSV1_ALERT_INSUFFICIENT_SECURITY" | "DH_KEY_TOO_SMALL":
            return Cause.NO_SHARED_CIPHER()
    return Cause.NO_TLS()


def _no_connection(error: Exception, host: str) -> Detail:
    match error:
        case aiohttp.ClientConnectorDNSError() | socket.gaierror():
            return Cause.UNKNOWN_HOST(host=host)
        case aiohttp.ServerDisconnectedError():
            return Cause.DISCONNECTED()
        case OSError(errno=errno.ECONNREFUSED):
            return Cause.CONNECTION_REFUSED()
        case OSError(errno=errno.ECONNRESET):
            return Cause.CONNECTION_RESET()
        case OSError(errno=int(number)) if number > 0:
            return Cause.NO_CONNECTION(why=os.strerror(number))
    return Cause.UNREACHABLE()


def _with_proxy_hint(detail: Detail, has_proxy: bool) -> Detail:
    variable = None if has_proxy else next(filter(os.environ.get, _PROXY_VARIABLES), None)
    return Cause.PROXY_UNUSED(cause=detail, variable=variable) if variable else detail
