"""The arguments of `schulcrawler extract`."""

from typing import Annotated, Literal

import typer

from schulcrawler.model import Kind

_KINDS: dict[str, tuple[Kind, ...]] = {
    "emails": ("email",),
    "urls": ("url",),
    "domains": ("domain",),
    "phones": ("phone",),
    "all": ("email", "url", "domain", "phone"),
}
_DEFAULT_REGION = "DE"


def extract(
    what: Annotated[Literal["emails", "urls", "domains", "phones", "all"], typer.Argument(help="What to look for.")],
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="Text, CSV, web files, documents or images. - or none: standard input."),
    ] = None,
    output_format: Annotated[
        Literal["text", "json", "csv"],
        typer.Option(
            "--format", help="text: one distinct value a line. json, csv: every occurrence, with its position."
        ),
    ] = "text",
    region: Annotated[str, typer.Option(help="Region for national phone numbers, such as AT.")] = _DEFAULT_REGION,
    bare: Annotated[bool, typer.Option(help="Include domains that stand alone, outside URLs and addresses.")] = True,
    strip_www: Annotated[bool, typer.Option("--strip-www", help="Drop www. from domains.")] = False,
    uncertain: Annotated[bool, typer.Option("--uncertain", help="Include matches of low confidence.")] = False,
    sort: Annotated[bool, typer.Option("--sort", help="Sort by value, not by first appearance.")] = False,
    count: Annotated[bool, typer.Option("--count", help="Give each value once, with how often it occurs.")] = False,
) -> None:
    """Extract emails, URLs, domains or phone numbers from files or standard input, with no network."""
    # Imported late, so that the other commands and --help don't load the finders.
    from schulcrawler.offline.command import run
    from schulcrawler.offline.query import Query

    query = Query(_KINDS[what], _checked(region), bare=bare, strip_www=strip_www, uncertain=uncertain)
    raise typer.Exit(run(files or [], query, output_format, sort=sort, count=count))


def _checked(region: str) -> str:
    if region == _DEFAULT_REGION:
        return region
    from schulcrawler.extract.phones.plans import plan_for

    try:
        return plan_for(region).region
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--region") from None
