"""The options of an audit as flags. Their values stay text, to be checked in one place and with one wording."""

from argparse import SUPPRESS, BooleanOptionalAction, Namespace
from collections.abc import Collection
from typing import Any, Literal, get_args, get_origin

from msgspec import NODEFAULT

from schulcrawler.cli.parser import Parser
from schulcrawler.config.options import DEFAULTS, description, is_list, plain_type


def flag(name: str) -> str:
    """Return the flag for an option's name."""
    return "--" + name.replace("_", "-")


def read_flags(
    parser: Parser, arguments: list[str], *, without: Collection[str]
) -> tuple[Namespace, dict[str, object]]:
    """The command's own arguments, and the options that were typed."""
    parser.add_argument(
        "-L",
        "--log-level",
        type=str.upper,
        choices=("DEBUG", "INFO", "WARNING", "ERROR"),
        default="WARNING",
        metavar="LEVEL",
        help="INFO shows each URL as it is read or skipped.",
    )
    for name in DEFAULTS:
        if name not in without:
            parser.add_argument(flag(name), default=SUPPRESS, **_settings(name))
    parsed = parser.read(_with_plain_switches(arguments))
    typed = {name: value for name, value in vars(parsed).items() if name in DEFAULTS}
    return parsed, {name: ",".join(value) if is_list(name) else value for name, value in typed.items()}


def _settings(name: str) -> dict[str, Any]:
    kind, default, about = plain_type(name), DEFAULTS[name], description(name)
    if kind is bool:
        return {"action": BooleanOptionalAction, "help": about}
    metavar = "|".join(get_args(kind)) if get_origin(kind) is Literal else "N" if kind in (int, float) else "TEXT"
    default = ",".join(default) if is_list(name) else default
    about += f" Default: {default}." if default not in ("", NODEFAULT) else ""
    return {"action": "append" if is_list(name) else "store", "metavar": metavar, "help": about}


def _with_plain_switches(arguments: list[str]) -> list[str]:
    """Admits `--mask true` and `--mask=false`, as every other option is spelled."""
    switches = {flag(name) for name in DEFAULTS if plain_type(name) is bool}
    words: list[str] = []
    for argument in arguments:
        name, is_joined, value = argument.partition("=")
        for word in (name, value) if is_joined and name in switches else (argument,):
            if not (words and words[-1] in switches and word.lower() in ("true", "false")):
                words.append(word)
            elif word.lower() == "false":
                words[-1] = f"--no-{words[-1][2:]}"
    return words
