"""Says why a download failed. The errors' own messages stay out, as they may hold a proxy's password."""

import errno
import os

import aiohttp

from schulcrawler.model.details import Cause, Detail
from schulcrawler.model.outcomes import Reason, Skip

_PROXY_VARIABLES = ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY")


def timed_out(seconds: float, *, has_proxy: bool) -> Skip:
    return Skip(Reason.TIMEOUT, _with_proxy_hint(Cause.NO_RESPONSE_IN_TIME(seconds=f"{seconds:g}"), has_proxy))


def proxy_refusal(status: int) -> Skip:
    return Skip(Reason.CONNECTION, Cause.PROXY_LOGIN() if status == 407 else Cause.PROXY_REFUSAL(status=status))


def explained(error: Exception, *, has_proxy: bool) -> Skip:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            why = getattr(error.certificate_error, "verify_message", "it cannot be verified").rstrip(".")
            return Skip(Reason.CERTIFICATE, Cause.UNTRUSTED_CERTIFICATE(host=error.host, why=why))
        case aiohttp.ClientSSLError():
            return Skip(Reason.CONNECTION, Cause.NO_TLS())
        case aiohttp.ClientHttpProxyError():
            return proxy_refusal(error.status)
        case aiohttp.ClientConnectorError() if has_proxy:
            return Skip(Reason.CONNECTION, Cause.PROXY_UNREACHABLE())
        case aiohttp.ClientPayloadError():
            return Skip(Reason.CONNECTION, Cause.CUT_OFF())
        case aiohttp.ServerDisconnectedError() | OSError() | UnicodeError():
            return Skip(Reason.CONNECTION, _with_proxy_hint(_no_connection(error), has_proxy))
    return Skip(Reason.CONNECTION, Cause.NOT_HTTP())


def _no_connection(error: Exception) -> Detail:
    match error:
        case aiohttp.ClientConnectorDNSError():
            return Cause.UNKNOWN_HOST(host=error.host)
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
