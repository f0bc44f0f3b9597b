"""A real web server on loopback that notes what it is asked, and when."""

import hashlib
import mimetypes
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    seconds: float = 0


@dataclass
class Asked:
    path: str
    body: bytes
    headers: dict
    began: float
    answered: float = 0  # taken before the answer is sent, so a pause is never measured too short
    status: int = 0


def page(text="", *links):
    anchors = " ".join(f'<a href="{link}">weiter</a>' for link in links)
    return f'<!doctype html><html lang="de"><title>Schule</title><p>{text}</p><nav>{anchors}</nav></html>'


def prose(number):
    """A text that differs from that of any other number by more than digits."""
    return "Bericht " + "".join(chr(97 + byte % 26) for byte in hashlib.sha256(str(number).encode()).digest()[:12])


def plain(body):
    return Answer(body, type="text/plain")


def redirect(target, status=302, **headers):
    return Answer(status=status, headers={"Location": target, **headers})


def in_turn(*answers):
    """Each answer once, and the last one from then on."""
    rest = list(answers)
    return lambda request: rest.pop(0) if len(rest) > 1 else rest[0]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        asked = Asked(self.path, sent, dict(self.headers), time.monotonic())
        site.log.append(asked)
        answer = site.routes.get(self.path, site.routes.get("*", Answer("Nicht gefunden", 404)))
        answer = answer(self) if callable(answer) else answer
        if answer is None:  # The route has written to the socket itself.
            self.close_connection = True
            return
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        site.closing.wait(answer.seconds)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        headers = {"Content-Type": answer.type, **answer.headers}
        asked.status = answer.status
        if site.etags and answer.status == 200:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
            if self.headers.get("If-None-Match") == headers["ETag"]:
                asked.status, body = 304, b""
        asked.answered = time.monotonic()
        self.send_response(asked.status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def handle(self):
        with suppress(OSError):
            super().handle()

    def log_message(self, *args):
        pass


class Website:
    """`routes` maps a path, or "*", to markup, an `Answer`, or a function of the request that returns either."""

    def __init__(self, routes, *, host="127.0.0.1", tls=None, etags=False):
        self.routes, self.etags, self.log, self.closing = routes, etags, [], threading.Event()
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        attributes = {"address_family": family, "request_queue_size": 64, "block_on_close": False}
        self._server = type("Server", (ThreadingHTTPServer,), attributes)((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_address[1]
        self.origin = f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{self.port}"
        self.url = self.origin + "/"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        return [asked.path for asked in self.log]

    @property
    def page_paths(self):
        return [path for path in self.paths if path != "/robots.txt" and "sitemap" not in path]

    def pauses(self):
        return [later.began - earlier.answered for earlier, later in zip(self.log, self.log[1:], strict=False)]

    def most_at_once(self):
        return max(sum(other.began <= asked.began < other.answered for other in self.log) for asked in self.log)

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def demo_routes():
    """The demo school as a static server has it."""
    root = Path(__file__).parents[2] / "site"
    files = {f"/{quote(str(path.relative_to(root)))}": path for path in root.rglob("*") if path.is_file()}
    files |= {name.removesuffix("index.html"): path for name, path in files.items()}
    return {name: Answer(path.read_bytes(), type=mimetypes.guess_type(path)[0]) for name, path in files.items()}
