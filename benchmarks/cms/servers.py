"""Apache with PHP on 127.0.0.1, and MariaDB on a socket."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

WORDPRESS = Path("/usr/share/wordpress")
DOKUWIKI = Path("/usr/share/dokuwiki")
MEDIAWIKI = Path("/usr/share/mediawiki")
_MODULES = Path("/usr/lib/apache2/modules")
_PACKAGES = Path(__file__).with_name("packages.txt").read_text().split()
_WEB_USER = "www-data"  # Apache does not serve as root.
_SMALL_DATABASE = ("--no-defaults", "--innodb-log-file-size=4M", "--innodb-flush-log-at-trx-commit=0")


class Served(NamedTuple):
    """A site that is being served."""

    url: str
    root: Path
    log: Path

    def requests(self) -> list[str]:
        """The paths that were asked for since the last call."""
        paths = [line.split()[1] for line in self.log.read_text().splitlines()]
        self.log.write_text("")
        return paths


def missing_packages() -> list[str]:
    if not shutil.which("dpkg-query"):
        return list(_PACKAGES)
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n", *_PACKAGES]
    states = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    return [package for package in _PACKAGES if f"installed {package}" not in states]


@contextmanager
def workspace() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="cms-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def run(*command: object, stdin: str = "") -> None:
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stdout}{done.stderr}")


@contextmanager
def mariadb(folder: Path) -> Iterator[Path]:
    """Yields the socket of an empty server that admits anybody."""
    data, address = folder / "database", folder / "mariadb.sock"
    data.mkdir()
    options = (f"--datadir={data}", f"--socket={address}", f"--user={getpass.getuser()}")
    command = ("/usr/sbin/mariadbd", *_SMALL_DATABASE, *options, "--skip-networking", "--skip-grant-tables")
    with _running(command, folder / "mariadb.log", address.exists):
        yield address


@contextmanager
def apache(folder: Path, root: Path, port: int, rules: str = "") -> Iterator[Served]:
    """`rules` are directives for the document root. Folders list their files only where those allow it."""
    modules = {name: f"mod_{name}.so" for name in ("mpm_prefork", "authz_core", "dir", "mime", "autoindex")}
    modules["php"] = max(_MODULES.glob("libphp*.so")).name
    log, sessions = folder / "access.log", folder / "sessions"
    sessions.mkdir()
    (folder / "apache.conf").write_text(
        "".join(f"LoadModule {name}_module {_MODULES / file}\n" for name, file in modules.items())
        + f"""
        ServerName 127.0.0.1
        Listen 127.0.0.1:{port}
        User {_WEB_USER}
        Group {_WEB_USER}
        StartServers 1
        MinSpareServers 1
        PidFile {folder}/apache.pid
        ErrorLog {folder}/apache.log
        CustomLog {log} "%r" "expr=%{{REQUEST_METHOD}} != 'OPTIONS'"
        TypesConfig /etc/mime.types
        AddHandler application/x-httpd-php .php
        DirectoryIndex index.php
        IndexOptions FancyIndexing HTMLTable
        php_admin_value session.save_path {sessions}
        php_admin_value sendmail_path /bin/false
        <Directory />
            AllowOverride None
        </Directory>
        DocumentRoot {root}
        <Directory {root}>
            Options FollowSymLinks
        </Directory>
        {rules}
        """
    )
    if os.geteuid() == 0:
        run("chown", "-R", "--no-dereference", _WEB_USER, root, sessions)
    command = ("/usr/sbin/apache2", "-d", folder, "-f", folder / "apache.conf", "-DFOREGROUND")
    with _running(command, folder / "apache.log", (folder / "apache.pid").exists):
        yield Served(f"http://127.0.0.1:{port}/", root, log)


@contextmanager
def _running(command: Sequence[object], log: Path, is_ready: Callable[[], bool]) -> Iterator[None]:
    # A session of its own, because Apache signals its whole process group when it ends.
    with (
        log.open("a") as output,
        subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, start_new_session=True) as server,
    ):
        try:
            while not is_ready():
                if server.poll() is not None:
                    raise RuntimeError(f"{command[0]} did not start: {log.read_text()}")
                time.sleep(0.05)
            yield
        finally:
            server.terminate()
