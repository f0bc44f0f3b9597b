"""nginx on loopback, and a stopwatch for whole processes."""

import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

SCHULCRAWLER = str(Path(sys.executable).with_name("schulcrawler"))
MANUALS = {
    "PostgreSQL": Path("/usr/share/doc/postgresql-doc-15/html"),
    "Python": Path("/usr/share/doc/python3.11/html"),
}
NGINX = shutil.which("nginx") or "/usr/sbin/nginx"


class Cost(NamedTuple):
    seconds: float
    peak_mb: float  # of the process and all its children together


class Nginx(NamedTuple):
    urls: list[str]
    log: Path

    def body_bytes(self) -> int:
        """Sent since the last call."""
        total = sum(map(int, self.log.read_text().split()))
        self.log.write_text("")
        return total


@contextmanager
def nginx(roots: Sequence[Path]) -> Iterator[Nginx]:
    """Serves each folder on a port of its own."""
    with ExitStack() as probes:
        ports = [probes.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in roots]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        servers = (
            f"server {{ listen 127.0.0.1:{port}; root {root}; }}" for port, root in zip(ports, roots, strict=True)
        )
        temporary = (f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "conf").write_text(
            f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ include /etc/nginx/mime.types;"
            f"log_format size $body_bytes_sent; access_log {folder}/log size; {' '.join([*temporary, *servers])} }}"
        )
        with subprocess.Popen([NGINX, "-e", "/dev/null", "-c", folder / "conf"]) as server:
            try:
                while not (folder / "pid").exists() and server.poll() is None:
                    time.sleep(0.05)
                yield Nginx([f"http://127.0.0.1:{port}/" for port in ports], folder / "log")
            finally:
                server.terminate()


def measure(*command: object, stdin: str = "") -> Cost:
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        process.stdin.write(stdin.encode())
        process.stdin.close()
        ended = os.pidfd_open(process.pid)
        while not select.select([ended], [], [], 0.1)[0]:
            peak = max(peak, _peak_kb(process.pid))
        seconds = time.perf_counter() - began
        os.close(ended)
    if process.returncode:
        sys.exit(f"{command} ended with status {process.returncode}")
    return Cost(seconds, peak / 1000)


def _peak_kb(pid: int) -> int:
    try:
        status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
        children = [
            child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
        ]
    except OSError:
        return 0
    return int(status.get("VmHWM", "0 kB").split()[0]) + sum(_peak_kb(int(child)) for child in children)
