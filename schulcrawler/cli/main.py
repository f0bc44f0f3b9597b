"""The entry point: one line and an exit status for every way in which a command can go wrong."""

import sys
from typing import Annotated

import typer

from schulcrawler.cli.audits import crawl, run
from schulcrawler.cli.extract import extract
from schulcrawler.cli.search import search
from schulcrawler.errors import AuditError, Exit
from schulcrawler.version import VERSION

app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})
for command in (crawl, run, extract, search):
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"schulcrawler {VERSION}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find the contact data that your own website exposes."""


def _normalised(arguments: list[str]) -> list[str]:
    """Admits `--mask true` beside `--mask`, and several URLs after one `--scrapyd`."""
    from schulcrawler.options import OPTION_TYPES, plain_type

    switches = {f"--{name}" for name in OPTION_TYPES if plain_type(name) is bool}
    words: list[str] = []
    for argument in arguments:
        name, is_joined, value = argument.partition("=")
        for word in (name, value) if is_joined and name in switches else (argument,):
            if words and words[-1] in switches and word.lower() in ("true", "false"):
                words[-1] = words[-1] if word.lower() == "true" else f"--no-{words[-1][2:]}"
            elif words[-2:-1] == ["--scrapyd"] and word.startswith(("http://", "https://")):
                words += ["--scrapyd", word]
            else:
                words.append(word)
    return words


def _fail(message: str, status: int) -> int:
    from schulcrawler.running.progress import complain

    complain(message)
    return status


def _status(arguments: list[str]) -> int:
    try:
        return int(app(_normalised(arguments), prog_name="schulcrawler", standalone_mode=False) or 0)
    except AuditError as error:
        return _fail(str(error), error.status)
    except typer.TyperException as error:
        return _fail(f"{' '.join(error.format_message().split())} See schulcrawler --help", Exit.USAGE)
    except (KeyboardInterrupt, typer.Abort):
        return Exit.SIGINT


def main() -> None:
    sys.exit(_status(sys.argv[1:] or ["--help"]))
