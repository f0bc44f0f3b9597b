"""`extract` on pasted text or a dropped file. Both stay in memory, and are forgotten with the answer."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import get_args

from aiohttp import web
from phonenumbers import SUPPORTED_REGIONS

from schulcrawler.check.output import Worded, worded
from schulcrawler.check.verdict import CheckOptions, verdict_on
from schulcrawler.extract.inputs import STANDARD_INPUT, Inputs, file_named
from schulcrawler.extract.options import ExtractOptions, Result
from schulcrawler.extract.output import OutputFormat, render
from schulcrawler.finders.kinds import EXTRACTED_BY_DEFAULT, extractable_kinds
from schulcrawler.finders.passwords import mask_passwords
from schulcrawler.finders.scan import ScanOptions
from schulcrawler.model import Content
from schulcrawler.readers.read import read
from schulcrawler.review.context import Refusal, RequestContext, page
from schulcrawler.system.charset import decode

MAX_MEGABYTES = 25
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
_SHOWN_CHARACTERS = 100_000
_SHOWN_VALUES = 1000  # of each list; what is copied or saved is whole


async def form(request: web.Request) -> web.Response:
    """Show the empty screen."""
    kinds = {kind: kind in EXTRACTED_BY_DEFAULT for kind in extractable_kinds()}
    limit = {"max_megabytes": MAX_MEGABYTES, "max_bytes": MAX_BYTES}
    return page(RequestContext(request).render("extract.html", kinds=kinds, regions=sorted(SUPPORTED_REGIONS), **limit))


async def results(request: web.Request) -> web.Response:
    """Search the request's body, which is the text or the file itself. An upload would leave a temporary file."""
    context, given = RequestContext(request), request.query
    try:
        body = await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise Refusal(context.words("extract.too_large", MAX_MEGABYTES), 413) from None
    kinds = tuple(kind for kind in extractable_kinds() if kind in given.getall("kind", []))
    if not kinds or given.get("region") not in SUPPORTED_REGIONS:
        raise Refusal(context.words("review.not_understood" if kinds else "extract.no_kind"))
    options = ScanOptions(region=given["region"], bare="bare" in given, strip_www="strip_www" in given)
    query, name = ExtractOptions(kinds, options, uncertain=True), given.get("file", STANDARD_INPUT)
    return web.json_response(await asyncio.to_thread(_answer, context, name, body, query, set(given)))


def _answer(
    context: RequestContext, name: str, body: bytes, query: ExtractOptions, switches: set[str]
) -> dict[str, object]:
    warnings: list[str] = []
    contents: list[Content] = []
    inputs = Inputs(query, lambda _, message: warnings.append(message), on_read=contents.append)
    found = list(inputs.search_file(name, BytesIO(body)))
    for result in found:
        result.file = name
    sort, count = "sort" in switches, "count" in switches
    certain = {result.value for result in found if result.confidence == "high"}
    groups: dict[str, dict[str, Result]] = {kind: {} for kind in (*query.kinds, "doubtful")}
    for result in sorted(found, key=lambda result: result.value) if sort else found:
        groups[result.kind if result.value in certain else "doubtful"].setdefault(result.value, result)
    if contents:
        text = "\n".join(segment.text for content in contents for segment in content.segments)
    else:
        text = "" if inputs.has_gaps else decode(body)
    html = context.render(
        "extracted.html",
        verdict=_verdict(context, name, body, contents, query) if "file" in switches else None,
        groups={group: list(results.values()) for group, results in groups.items() if results},
        counts=Counter(result.value for result in found) if count else None,
        warnings=[context.words.sentence(warning) for warning in warnings],
        has_gaps=inputs.has_gaps,
        lines=list(_marked(mask_passwords(text[:_SHOWN_CHARACTERS]), found, certain)),
        is_cut=len(text) > _SHOWN_CHARACTERS,
        max_listed=_SHOWN_VALUES,
    )
    kept = [result for result in found if "uncertain" in switches or result.confidence == "high"]
    files = {form: "".join(render(kept, form, sort=sort, count=count)) for form in get_args(OutputFormat)}
    return {"html": html.decode(), "files": files}


def _verdict(context: RequestContext, name: str, body: bytes, contents: list[Content], query: ExtractOptions) -> Worded:
    """Plain text was searched as it streamed by, and has yet to be read whole."""
    file = file_named(Path(name), body)
    content = contents[0] if contents else read(file)
    return worded(verdict_on(name, file, content, CheckOptions(query.options.region)), context.words)


def _marked(text: str, found: list[Result], certain: set[str]) -> Iterator[list[tuple[str, str]]]:
    """Each line as pieces, with "certain" or "doubtful" for a match. It goes by spelling, which every format has."""
    flat = " ".join(text.split())
    spellings = {
        " ".join(spelling.split()): result.value for result in found for spelling in (result.value, result.raw)
    }
    # In a large file, most spellings stand in the part that is not shown.
    shown = [spelling for spelling in list(spellings)[:20_000] if spelling and spelling in flat]
    choices = (r"\s+".join(map(re.escape, spelling.split())) for spelling in sorted(shown, key=len, reverse=True))
    line: list[tuple[str, str]] = []
    for index, piece in enumerate(re.split(rf"(?<!\w)({'|'.join(choices)})(?!\w)", text) if shown else [text]):
        mark = "" if index % 2 == 0 else "certain" if spellings[" ".join(piece.split())] in certain else "doubtful"
        first, *others = re.split(r"\r\n?|\n", piece)
        line.append((first, mark))
        for other in others:
            yield line
            line = [(other, mark)]
    yield line
