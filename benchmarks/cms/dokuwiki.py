"""Builds and serves the school's wiki of 34 pages, and holds the answer that an audit must give."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.cms.servers import DOKUWIKI, Served, apache, free_port, run, workspace

_NAMES = [f"{space}:thema-{letter}" for space in ("faecher", "projekte", "gremien") for letter in "abcdefghijk"]
_FOLDERS = "pages attic media media_attic media_meta meta cache index locks log tmp".split()  # noqa: SIM905

ON_PAGES = {f"kurs-{name[-1]}@schule.example.org": name for name in _NAMES[:6]}
ON_ORPHAN = {"ida.skizze@familie.example.net": _NAMES[-1]}  # only the wiki's index leads to it
IN_OLD_REVISIONS = {"tilda.probe@familie.example.net": _NAMES[17], "+491713920021": _NAMES[29]}
IN_UNLINKED_UPLOADS = {"emil.muster@familie.example.net": "gremien:wahl:elternliste.csv"}

_FILL = """
    $wiki = json_decode(stream_get_contents(STDIN), true);
    $_SERVER += ['REMOTE_ADDR' => '127.0.0.1', 'HTTP_HOST' => '127.0.0.1'];
    define('DOKU_INC', "$wiki[root]/");
    define('NOSESSION', true);
    require DOKU_INC . 'inc/init.php';
    // A revision is named after its second, so each round of edits gets a new one.
    foreach ($wiki['rounds'] as $round) {
        foreach ($round as $id => $text) saveWikiText($id, $text, '');
        sleep(1);
    }
"""


@contextmanager
def dokuwiki() -> Iterator[Served]:
    with workspace() as folder:
        root = folder / "www"
        _copy(root)
        for value, file in IN_UNLINKED_UPLOADS.items():
            _upload(root, file, f"E-Mail\n{value}\n")
        for name in _NAMES[:4]:
            _upload(root, f"{name}.csv", "Termin;Ort\n")
        run("php", "-r", _FILL, stdin=json.dumps({"root": str(root), "rounds": _rounds()}))
        with apache(folder, root, free_port()) as site:
            yield site


def _rounds() -> list[dict[str, str]]:
    texts = {name: f"====== {name} ======\nAlles über {name}.\n" for name in _NAMES}
    texts["start"] = "".join(f"  * [[{name}]]\n" for name in _NAMES[:-1])
    for name in _NAMES[:4]:
        texts[name] += f"{{{{:{name}.csv}}}}\n"
    for value, name in (ON_PAGES | ON_ORPHAN).items():
        texts[name] += f"Kontakt: {value}\n"
    first = {name: f"{texts[name]}Kontakt: {value}\n" for value, name in IN_OLD_REVISIONS.items()}
    return [{name: f"{texts[name]}Entwurf\n" for name in _NAMES[:5]} | first, texts]


def _upload(root: Path, file: str, body: str) -> None:
    path = root / "data/media" / file.replace(":", "/")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(body)


def _copy(root: Path) -> None:
    """Without Debian's preload.php, the copy keeps to its own configuration and data."""
    shutil.copytree(
        DOKUWIKI, root, ignore=shutil.ignore_patterns("preload.php", ".htaccess"), ignore_dangling_symlinks=True
    )
    (root / "conf").mkdir()
    for pattern in ("dokuwiki.php", "license.php", "mediameta.php", "manifest.json", "plugins.required.php", "*.conf"):
        for file in Path("/etc/dokuwiki").glob(pattern):
            shutil.copy(file, root / "conf")
    settings = {"title": "Schulwiki", "savedir": str(root / "data"), "useacl": 1, "updatecheck": 0, "dnslookups": 0}
    lines = [f"$conf['{name}'] = {json.dumps(value)};" for name, value in settings.items()]
    (root / "conf/local.php").write_text("\n".join(["<?php", *lines]))
    (root / "conf/acl.auth.php").write_text("*\t@ALL\t1\n")
    (root / "conf/users.auth.php").write_text("")
    (root / "conf/mime.local.conf").write_text("csv text/csv\n")
    for name in _FOLDERS:
        (root / "data" / name).mkdir(parents=True)
