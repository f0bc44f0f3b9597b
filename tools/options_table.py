"""Writes the manual's table of options from `Options`: python tools/options_table.py"""

import re
from pathlib import Path
from typing import Literal, get_args, get_origin

from msgspec import NODEFAULT

from schulcrawler.config.options import DEFAULTS, description, is_list, plain_type

PAGE = Path(__file__).resolve().parents[1] / "docs/reference/usage.md"
HEAD = "| Option | Default | Meaning |\n|---|---|---|\n"


def with_current_table(page: str) -> str:
    """The page with one row for each option under the table's head."""
    before, after = page.split(HEAD)
    return before + HEAD + "".join(map(_row, DEFAULTS)) + re.sub(r"\A(\|.*\n)*", "", after)


def _row(name: str) -> str:
    meaning, kind = description(name), plain_type(name)
    if get_origin(kind) is Literal:
        meaning += " Or " + ", ".join(f"`{choice}`" for choice in get_args(kind) if choice != DEFAULTS[name]) + "."
    cells = (f"`{name}`", _default(name), meaning.replace("|", r"\|"))
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells) + "\n"


def _default(name: str) -> str:
    default = ",".join(DEFAULTS[name]) if is_list(name) else DEFAULTS[name]
    if default in ("", NODEFAULT):
        return ""
    return f"`{str(default).lower() if isinstance(default, bool) else default}`"


if __name__ == "__main__":
    PAGE.write_text(with_current_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
