"""`schulcrawler crawl` and `schulcrawler run`, whose flags are made from the options."""

import shlex
from collections.abc import Callable, Mapping
from enum import StrEnum
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from msgspec.structs import fields

from schulcrawler.options import Options, description, plain_type

_DEFAULTS = {field.name: field.default for field in fields(Options)}


class LogLevel(StrEnum):
    DEBUG = "DEBUG"
    INFO = "INFO"
    WARNING = "WARNING"
    ERROR = "ERROR"


LogOption = Annotated[
    LogLevel, typer.Option("--log-level", "-L", case_sensitive=False, help="INFO shows each URL, read or skipped.")
]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _parameter(name: str) -> Parameter:
    """Values stay text, so that they are checked in one place and with one wording."""
    kind, default = plain_type(name), _DEFAULTS[name]
    shown = default not in ("", (), False) or kind in (int, float)
    metavar = "|".join(get_args(kind)) if get_origin(kind) is Literal else "N" if kind in (int, float) else "TEXT"
    option = typer.Option(help=description(name) + (f"  [default: {default}]" if shown else ""), metavar=metavar)
    if kind is bool:
        annotation: Any = Annotated[bool | None, typer.Option(help=description(name), show_default=False)]
    else:
        annotation = Annotated[list[str] | None, option] if get_origin(kind) is tuple else Annotated[str | None, option]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _with_options(*left_out: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = [part for part in signature(command).parameters.values() if part.kind is not Parameter.VAR_KEYWORD]
        parameters = [*own, *(_parameter(name) for name in _DEFAULTS if name not in left_out)]
        command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {part.name: part.annotation for part in parameters}
        return command

    return decorate


def _typed(flags: Mapping[str, object]) -> dict[str, object]:
    given = {name: value for name, value in flags.items() if value is not None}
    return {name: ",".join(value) if isinstance(value, list) else value for name, value in given.items()}


def _spell(options: Mapping[str, object]) -> str:
    words = ["schulcrawler", "crawl"]
    for name, value in options.items():
        if isinstance(value, bool):
            words.append(_flag(name if value else f"no_{name}"))
        elif name != "notify":  # Its URLs hold tokens.
            words += [str(value)] if name == "start" else [_flag(name), str(value)]
    return shlex.join(words)


@_with_options("start")
def crawl(
    start: Annotated[str | None, typer.Argument(metavar="START", help=description("start"))] = None,
    log_level: LogOption = LogLevel.WARNING,
    **flags: object,
) -> None:
    """Audit one site, and write its reports."""
    from schulcrawler.config import plan_for

    typed = _typed({"start": start, **flags})
    plan = plan_for(typed)

    from schulcrawler.running.process import scrapy_process
    from schulcrawler.running.single import audit_one

    raise typer.Exit(audit_one(scrapy_process(log_level.value), plan, lambda changes: _spell({**typed, **changes})))


@_with_options("start", "config", "within")
def run(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The config file that lists the sites.")],
    scrapyd: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Audit on these Scrapyd servers, not on this machine.")
    ] = None,
    log_level: LogOption = LogLevel.WARNING,
    **flags: object,
) -> None:
    """Audit every site in a file, and write an overview. A flag wins over the file."""
    from schulcrawler.config import plans_in
    from schulcrawler.running.fleet import Machines, audit_all
    from schulcrawler.running.pool import Pool

    shared, plans = plans_in(file, _typed(flags))
    machines: Machines = Pool(log_level.value)
    if scrapyd:
        from schulcrawler.running.scrapyd import Scrapyd

        machines = Scrapyd(scrapyd)
    shared = _DEFAULTS | shared
    raise typer.Exit(audit_all(plans, machines, Path(shared["out"]).expanduser(), shared["language"]))
