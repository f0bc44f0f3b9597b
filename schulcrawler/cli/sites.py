"""Which of the sites in `out` a user means."""

from contextlib import suppress
from pathlib import Path

from schulcrawler.config.options import Options
from schulcrawler.config.scope import Site
from schulcrawler.report.summary import read_summary
from schulcrawler.search.lookup import site_folders
from schulcrawler.system.errors import UsageError


def site_folder(out: Path, typed: str | None) -> Path:
    """Takes the name of the site's folder, its start in any spelling, or what its reports call it."""
    folders = site_folders(out)
    names = ", ".join(folder.name for folder in folders)
    if typed is None:
        if len(folders) > 1:
            raise UsageError(f"{out} holds several sites; name one with --site: {names}")
        return folders[0]
    wanted = _folder_names(typed.strip())
    matches = [folder for name in wanted for folder in folders if folder.name == name][:1]
    matches = matches or [folder for folder in folders if typed.strip().casefold() in _labels(folder)]
    if len(matches) != 1:
        raise UsageError(f"--site '{typed}' names {'several' if matches else 'none'} of the sites in {out}: {names}")
    return matches[0]


def _folder_names(typed: str) -> list[str]:
    """The narrowest first: a URL with a path may stand for a site with `within`."""
    names = [Path(typed).name] if "://" not in typed else []
    with suppress(UsageError):
        site = Site(Options(start=typed))
        if not site.folder and site.start.path != "/":
            names.append(Site(Options(start=typed, within=site.start.path)).name)
        names.append(site.name)
    return names


def _labels(folder: Path) -> set[str]:
    summary = read_summary(folder)
    return {summary.site.casefold(), summary.name.casefold()} - {""} if summary else set()
