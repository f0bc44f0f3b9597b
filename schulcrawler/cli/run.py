"""`schulcrawler run`"""

from pathlib import Path

from schulcrawler.cli.flags import read_flags
from schulcrawler.cli.parser import Parser
from schulcrawler.config.options import DEFAULTS
from schulcrawler.config.plans import plans_in
from schulcrawler.runner.batch import Backend, audit_all
from schulcrawler.runner.pool import Pool
from schulcrawler.system.errors import Exit


def main(parser: Parser, arguments: list[str]) -> Exit:
    """Audit every site in a file."""
    parser.add_argument("file", type=Path, metavar="FILE.toml", help="The sites. A flag wins over this file.")
    parser.add_argument("--scrapyd", nargs="+", action="extend", metavar="URL", help="Audit on these Scrapyd servers.")
    parsed, typed = read_flags(parser, arguments, without=("start", "config", "within"))
    shared, plans = plans_in(parsed.file, typed)
    backend: Backend = Pool(parsed.log_level)
    if parsed.scrapyd:
        from schulcrawler.runner.scrapyd import Scrapyd

        backend = Scrapyd(parsed.scrapyd)
    shared = DEFAULTS | shared
    return audit_all(plans, backend, Path(shared["out"]).expanduser(), shared["language"])
