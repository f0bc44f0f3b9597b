"""`schulcrawler extract`"""

from argparse import BooleanOptionalAction

from schulcrawler.cli.parser import Parser
from schulcrawler.extract.command import run
from schulcrawler.extract.options import ExtractOptions
from schulcrawler.finders.kinds import KINDS, default_kinds, selectable_kinds, selected_kinds
from schulcrawler.finders.phones.plans import numbering_plan
from schulcrawler.finders.scan import ScanOptions
from schulcrawler.system.errors import Exit, UsageError

_CHOICES = {KINDS[name].plural: (name,) for name in selectable_kinds()} | {"all": default_kinds()}


def main(parser: Parser, arguments: list[str]) -> Exit:
    add = parser.add_argument
    add("what", choices=_CHOICES, help="What to look for.")
    add("files", nargs="*", default=[], metavar="FILE", help="Text, web files, documents or images. Default: stdin.")
    add(
        "--format",
        choices=("text", "json", "csv"),
        default="text",
        help="text: one distinct value a line. json, csv: every occurrence, with its position.",
    )
    add(
        "--kinds", action="append", help=f"What `all` stands for: a list, or all. Default: {','.join(default_kinds())}."
    )
    add("--region", help="Region for national phone numbers, such as AT. Default: DE.")
    add("--bare", action=BooleanOptionalAction, default=True, help="Include domains outside URLs and addresses.")
    add("--strip-www", action="store_true", help="Drop www. from domains.")
    add("--ocr", choices=("auto", "never"), default="auto", help="auto: read text in pictures, given the extra ocr.")
    add("--uncertain", action="store_true", help="Include matches of low confidence.")
    add("--sort", action="store_true", help="Sort by value, not by first appearance.")
    add("--count", action="store_true", help="Give each value once, with how often it occurs.")
    given = parser.read(arguments)
    region = "DE" if given.region is None else _checked(given.region)
    options = ScanOptions(region=region, bare=given.bare, strip_www=given.strip_www)
    if given.kinds and given.what != "all":
        raise UsageError(f"--kinds goes with `extract all`, not with `extract {given.what}`")
    kinds = selected_kinds(given.kinds) if given.kinds else _CHOICES[given.what]
    query = ExtractOptions(kinds, options, given.uncertain, given.ocr)
    return run(given.files, query, given.format, sort=given.sort, count=given.count)


def _checked(region: str) -> str:
    try:
        return numbering_plan(region).region
    except ValueError as error:
        raise UsageError(f"--region: {error}") from None
