"""Builds and serves the school's WordPress."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.cms import school
from benchmarks.cms.servers import WORDPRESS, Served, apache, free_port, mariadb, run, workspace

_HERE = Path(__file__).parent


class SetUp(NamedTuple):
    """A theme, a form of links, and the folder of the host in which WordPress lies."""

    theme: str
    permalinks: str
    prefix: str = ""


CLASSIC = SetUp("twentytwentyone", "/%year%/%monthnum%/%postname%/")
BLOCK = SetUp("twentytwentythree", "", "/schule")


@contextmanager
def wordpress(set_up: SetUp, *, posts: int = school.POSTS, letters: int = 48) -> Iterator[Served]:
    """By default with 164 posts and pages, and 51 uploads."""
    with workspace() as folder, mariadb(folder) as database:
        root, port = folder / f"www{set_up.prefix}", free_port()
        home = f"http://127.0.0.1:{port}{set_up.prefix}"
        _copy(root, set_up.theme)
        (root / "wp-config.php").write_text(_config(database, home))
        run("mariadb", "--no-defaults", f"--socket={database}", stdin="CREATE DATABASE wordpress")
        content = school.content(posts, letters)
        run("php", _HERE / "fill.php", root, stdin=json.dumps(content | set_up._asdict()))
        for path, body in content["files"].items():
            (root / path[1:]).parent.mkdir()
            (root / path[1:]).write_text(body)
        # Only the top folder and the one from FTP list their files, so the API is the one way to the others.
        rules = f'<DirectoryMatch "^{root}/wp-content/uploads(/alt)?/?$">\nOptions +Indexes\n</DirectoryMatch>\n'
        rules += f"FallbackResource {set_up.prefix}/index.php" if set_up.permalinks else ""
        with apache(folder, folder / "www", port, rules) as site:
            yield site._replace(url=f"{home}/", root=root)


def unpublish(site: Served, page: str) -> None:
    script = f"wp_update_post(['ID' => get_page_by_path('{page}')->ID, 'post_status' => 'draft']);"
    run("php", "-r", f"require '{site.root}/wp-load.php'; {script}")


def close_api(site: Served) -> None:
    """As security plug-ins do."""
    refusal = "new WP_Error('rest_login_required', 'Log in first', ['status' => 401])"
    script = f"<?php add_filter('rest_authentication_errors', fn () => {refusal});"
    (site.root / "wp-content/mu-plugins/closed.php").write_text(script)


def _copy(root: Path, theme: str) -> None:
    shutil.copytree(WORDPRESS, root, ignore=shutil.ignore_patterns("wp-includes", "wp-content", ".htaccess"))
    (root / "wp-includes").symlink_to(WORDPRESS / "wp-includes")
    shutil.copytree(WORDPRESS / "wp-content/themes" / theme, root / "wp-content/themes" / theme)
    (root / "wp-content/mu-plugins").mkdir()
    shutil.copy(_HERE / "plugin.php", root / "wp-content/mu-plugins")


def _config(database: Path, home: str) -> str:
    constants = {
        "DB_NAME": "wordpress",
        "DB_USER": "root",
        "DB_PASSWORD": "",
        "DB_HOST": f"localhost:{database}",
        "DB_CHARSET": "utf8mb4",
        "WP_HOME": home,
        "WP_SITEURL": home,
        "WP_CONTENT_URL": f"{home}/wp-content",
        **dict.fromkeys(("WP_HTTP_BLOCK_EXTERNAL", "DISABLE_WP_CRON", "AUTOMATIC_UPDATER_DISABLED"), True),
    }
    lines = [f"define('{name}', {json.dumps(value)});" for name, value in constants.items()]
    return "\n".join(["<?php", *lines, "$table_prefix = 'wp_';", "require_once ABSPATH . 'wp-settings.php';"])
