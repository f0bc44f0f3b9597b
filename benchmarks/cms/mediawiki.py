"""Builds and serves a MediaWiki of 79 pages and 275 revisions, and holds the answer that an audit must give."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.cms.servers import MEDIAWIKI, Served, apache, free_port, run, workspace

REVISIONS = 275
_SUBJECTS = "Biologie Chemie Französisch Geschichte Kunst Musik Physik Sport".split()  # noqa: SIM905
_TITLES = [f"{subject} {grade}" for subject, grade in product(_SUBJECTS, range(5, 14))]
_DELETED, _QUOTED = "Fahrgemeinschaft", "Telefonkette"


class Leak(NamedTuple):
    """Where a contact stands that nobody meant to publish."""

    way: str
    page: str  # the title that its task names, or the end of a file's URL


def _private(name: str) -> str:
    return f"{name}@familie.example.net"


ON_PAGES = {f"{title.lower().replace(' ', '')}@schule.example.org": title for title in _TITLES[:8]}
UNINTENDED = {
    _private("tilda.probe"): Leak("old revision", _TITLES[20]),
    "+491713920021": Leak("old revision", _TITLES[41]),
    _private("emil.muster"): Leak("one of 60 revisions", "Vertretungsplan"),
    _private("ida.skizze"): Leak("summary", _TITLES[50]),
    "+491713920022": Leak("summary", _TITLES[62]),
    _private("jonas.entwurf"): Leak("comment in the source", _TITLES[55]),
    _private("greta.vorlage"): Leak("comment in the source", _TITLES[70]),
    _private("felix.modell"): Leak("replaced file", "Elternliste.csv"),
    _private("clara.exempel"): Leak("file that no page shows", "Notfall.csv"),
    _private("david.beispiel"): Leak("log of a deletion", _DELETED),
    _private("emma.schablone"): Leak("log of a creation", _QUOTED),
    _private("henrik.probe"): Leak("page that nothing links to", "Benutzer:Redaktion/Entwurf"),
    _private("anna.muster"): Leak("page that nothing links to", "Diskussion:Alte Fahrt"),
    _private("bernd.skizze"): Leak("page that nothing links to", "Vorlage:Alt"),
}
SECRET = {_private("nele.geheim"): "deleted page", _private("ole.geheim"): "hidden revision"}

_SETTINGS = """
$wgEnableEmail = $wgPingback = $wgUseInstantCommons = false;
$wgEnableUploads = true;
$wgFileExtensions[] = 'csv';
$wgJobRunRate = 0;
$wgCacheDirectory = "$IP/cache";
"""


def contacts_by(way: str) -> list[str]:
    return [value for value, leak in UNINTENDED.items() if leak.way == way]


def _written(value: str) -> str:
    return value if "@" in value else f"Handy 0{value[3:6]} {value[6:]}"


def _content() -> dict[str, object]:
    texts = {title: f"== Inhalte ==\nAlles über '''{title}'''.\n[[Kategorie:Fächer]]\n" for title in _TITLES}
    for value, title in ON_PAGES.items():
        texts[title] += f'{{| class="wikitable"\n|-\n! Raum !! E-Mail\n|-\n| 12 || [mailto:{value} {value}]\n|}}\n'
    menu = "".join(f"* [[{title}]]\n" for title in (*_TITLES, "Vertretungsplan"))
    last = [("Hauptseite", f"{menu}[[Medium:Elternliste.csv]]", "Menü"), ("Vertretungsplan", "Keine Ausfälle", "leer")]
    plans = [("Vertretungsplan", f"Heute entfällt die Stunde {number}.", "Plan") for number in range(59)]
    deleted, hidden = SECRET
    first = [(_DELETED, f"Mitfahren bei {deleted}", "neu"), (_TITLES[30], f"Kontakt: {hidden}", "neu")]
    deletions = []
    for value, (way, page) in UNINTENDED.items():
        line = f"Kontakt: {_written(value)}"
        match way:
            case "old revision":
                first.append((page, f"{texts[page]}{line}", "neu"))
            case "one of 60 revisions":
                plans[3] = (page, line, "Plan")
            case "summary":
                last.append((page, f"{texts[page]}\nNachtrag", line))
            case "comment in the source":
                texts[page] += f"<!-- {line} -->"
            case "log of a deletion":
                deletions.append((page, f"Inhalt war: „{line}“"))
            case "log of a creation":
                first.append((page, line, ""))  # The automatic summary quotes it.
                deletions.append((page, "veraltet"))
            case "page that nothing links to":
                last.append((page, line, "neu"))
    (replaced,), (unshown,) = contacts_by("replaced file"), contacts_by("file that no page shows")
    uploads = [("Elternliste.csv", replaced), ("Elternliste.csv", "entfernt"), ("Notfall.csv", unshown)]
    final = [(title, text, "fertig") for title, text in texts.items()]
    # The installer makes one revision and each upload another, and a deleted page has none.
    missing = REVISIONS - 1 - len(uploads) + len(deletions) - sum(map(len, (first, plans, final, last)))
    drafts = [(_TITLES[number % len(_TITLES)], f"Entwurf {number}", "Entwurf") for number in range(missing)]
    return {
        "uploads": [(name, f"Klasse;E-Mail\n5a;{cell}\n") for name, cell in uploads],
        "edits": [*first, *drafts, *plans, *final, *last],
        "deletions": deletions,
        "hidden": [_TITLES[30]],
    }


@contextmanager
def mediawiki() -> Iterator[Served]:
    with workspace() as folder:
        root, port = folder / "www", free_port()
        _link(root)
        php = ("env", f"MW_INSTALL_PATH={root}", "php", "-d", "sendmail_path=/bin/false")
        options = {
            "dbtype": "sqlite",
            "dbpath": root / "data",
            "confpath": root,
            "skins": "Vector",
            "lang": "de",
            "server": f"http://127.0.0.1:{port}",
            "scriptpath": "",
            "pass": secrets.token_hex(12),
        }
        flags = (word for name, value in options.items() for word in (f"--{name}", value))
        run(*php, root / "maintenance/install.php", *flags, "Schulwiki", "Redaktion")
        with (root / "LocalSettings.php").open("a") as file:
            file.write('\nrequire "$IP/school.php";\n')
        configure(root, "")
        run(*php, Path(__file__).with_name("fill_wiki.php"), stdin=json.dumps(_content()))
        rules = f"php_admin_value auto_prepend_file {root}/path.php\nphp_admin_value opcache.revalidate_freq 0"
        with apache(folder, root, port, rules) as site:
            yield site


def configure(root: Path, settings: str) -> None:
    """Replace the settings that come on top of the installer's."""
    (root / "school.php").write_text(f"<?php\n{_SETTINGS}\n{settings}\n")


def _link(root: Path) -> None:
    """Debian's code, with a configuration and uploads of its own."""
    for name in ("images", "cache", "data"):
        (root / name).mkdir(parents=True)
    for file in MEDIAWIKI.iterdir():
        if file.name != "LocalSettings.php" and not (root / file.name).exists():
            (root / file.name).symlink_to(file)
    (root / "path.php").write_text(f"<?php putenv('MW_INSTALL_PATH={root}');")
