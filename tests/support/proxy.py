"""A forward proxy on loopback, as an authority's network has one. It reaches nothing but 127.0.0.1."""

import select
import socket
import threading
from base64 import b64encode
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class _Handler(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        proxy = self.server.proxy
        method, target, version = self.rfile.readline().decode().split()
        lines = list(iter(self.rfile.readline, b"\r\n"))
        proxy.log.append(f"{method} {target}")
        if proxy.login and b"Proxy-Authorization: Basic %s\r\n" % b64encode(proxy.login.encode()) not in lines:
            self.wfile.write(_closing(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n"))
            return
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        with socket.create_connection(("127.0.0.1", url.port)) as origin, suppress(OSError):
            if method == "CONNECT":
                self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                path = url.path + (f"?{url.query}" if url.query else "")
                passed = b"".join(line for line in lines if not line.lower().startswith((b"proxy-", b"connection")))
                origin.sendall(f"{method} {path} {version}\r\n".encode() + passed + b"Connection: close\r\n\r\n")
            _pipe(self.connection, origin)


def _pipe(one, other):
    while ready := select.select([one, other], [], [], 60)[0]:
        if not (data := ready[0].recv(65536)):
            return
        (other if ready[0] is one else one).sendall(_closing(data))


def _closing(data):
    """Each plain request gets a connection of its own."""
    return data.replace(b"\r\n", b"\r\nConnection: close\r\n", 1) if data.startswith(b"HTTP/1.1 ") else data


class Proxy:
    def __init__(self, login=None):
        self.login, self.log = login, []
        attributes = {"daemon_threads": True, "block_on_close": False}
        self._server = type("Server", (ThreadingTCPServer,), attributes)(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        self.address = f"127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
