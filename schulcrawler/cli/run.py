"""`schulcrawler run`"""

from pathlib import Path

from schulcrawler.cli.flags import read_flags
from schulcrawler.cli.parser import Parser
from schulcrawler.config.options import DEFAULTS
from schulcrawler.config.plans import SITES_NAME, plans_in, usual_list
from schulcrawler.runner.batch import audit_all
from schulcrawler.runner.pool import Pool
from schulcrawler.runner.server_queues import Backend
from schulcrawler.system.errors import Exit
from schulcrawler.system.paths import user_path
from schulcrawler.system.printable import complain


def main(parser: Parser, arguments: list[str]) -> Exit:
    """Audit every site in a file."""
    about = "The sites: a sheet, a CSV or a TOML file. A flag wins over it. Default: sites.toml in --out."
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=about)
    parser.add_argument("--scrapyd", nargs="+", action="extend", metavar="URL", help="Audit on these Scrapyd servers.")
    parsed, typed = read_flags(parser, arguments, without=("start", "within"))
    file = parsed.file or usual_list(typed)
    run = plans_in(file, typed, fallback_out=None if parsed.file or file.name != SITES_NAME else file.parent)
    for problem in run.problems:
        complain(f"{file}: {problem}")
    backend: Backend = Pool(parsed.log_level)
    if parsed.scrapyd:
        from schulcrawler.runner.scrapyd import Scrapyd

        backend = Scrapyd(parsed.scrapyd)
    shared = DEFAULTS | run.shared
    return audit_all(run.plans, backend, user_path(shared["out"]), shared["language"], left_out=run.left_out)
