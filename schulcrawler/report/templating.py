"""Fills the templates of pages that stand alone: they load nothing, and run only their own script."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pickle import UnpicklingError

import jinja2
from jinja2 import Environment, FileSystemBytecodeCache, FunctionLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from schulcrawler.languages.wording import wording
from schulcrawler.system.printable import printable
from schulcrawler.system.version import VERSION


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling takes longer than writing most reports. The cache holds no data, and a report never depends on it."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _cache() -> _CompiledTemplates | None:
    try:
        # Jinja makes a folder for this user alone in the temporary directory, and refuses one that is not.
        return _CompiledTemplates(pattern=f"schulcrawler-{VERSION}-jinja-{jinja2.__version__}-%s.cache")
    except (OSError, RuntimeError):
        return None


def _source(name: str) -> str:
    """Read a template of the report or, by a name such as "review/site.html", of another package."""
    package, _, file = name.rpartition("/")
    return files(f"schulcrawler.{package or 'report'}").joinpath("templates", file).read_text(encoding="utf-8")


def _allowed(code: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"


def _harmless(value: object) -> object:
    # Escaping stops markup, but not a bidi override that makes an address read as another.
    return printable(value) if type(value) is str else value


def assets(
    styles: Sequence[str] = (), scripts: Sequence[str] = (), *, talks_to_server: bool = False
) -> dict[str, Markup]:
    """Return the report's style and script with these added, and the policy that allows nothing else."""
    style = "".join(map(_source, ("page.css", "findings.css", "tasks.css", *styles)))
    script = "".join(map(_source, ("report.js", *scripts)))
    policy = f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; base-uri 'none'; "
    policy += "connect-src 'self'; form-action 'self'" if talks_to_server else "form-action 'none'"
    return {"style": Markup(style), "script": Markup(script), "policy": Markup(policy)}


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        finalize=_harmless,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # It costs more than it saves.
        auto_reload=False,
        bytecode_cache=_cache(),
    )
    environment.globals.update(assets(), frame="page.html", tasks_template="tasks.html", version=VERSION)
    return environment


def render(template: str, language: str, **values: object) -> bytes:
    """Fill a template in a language."""
    return _environment().get_template(template).render(t=wording(language), **values).encode()
