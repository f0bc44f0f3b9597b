"""Loaded into every process that a test starts: gives loopback some names, and records any other use of a socket."""

import ipaddress
import os
import socket
import sys

_resolve = socket.getaddrinfo


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _record(line):
    with open(os.environ["GUARD_LOG"], "a") as log:  # noqa: PTH123
        print(line, file=log)


def _getaddrinfo(host, port, *args, **kwargs):
    name = host.decode() if isinstance(host, bytes) else host
    if name and name.endswith(".test"):
        host = "127.0.0.1"
        # Stored fixtures name their site with no port, and the test's server has a new one each time.
        port = int(os.environ.get("GUARD_HTTP_PORT", port)) if port == 80 else port
    elif name and not _is_loopback(name):
        if not name.endswith("unknown.invalid"):
            _record(f"lookup {name}")
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return _resolve(host, port, *args, **kwargs)


def _watch(event, args):
    if event == "socket.connect" and isinstance(args[1], tuple) and not _is_loopback(args[1][0]):
        _record(f"connect {args[1][0]}")
        raise OSError("only loopback may be reached")


def _listen(self, *args):
    if self.family != socket.AF_UNIX and "GUARD_MAY_LISTEN" not in os.environ:
        _record(f"listen {self.getsockname()}")
    return super(socket.socket, self).listen(*args)


socket.getaddrinfo = _getaddrinfo
socket.socket.listen = _listen
sys.addaudithook(_watch)

if days := os.environ.get("CLOCK_DAYS_AHEAD"):
    from tests.support.clock import clock_ahead

    clock_ahead(int(days)).start()
