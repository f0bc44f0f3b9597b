"""`extract` on pasted text or a dropped file. Both stay in memory, and are forgotten with the answer."""

import asyncio
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import xlsxwriter
from aiohttp import web
from phonenumbers import SUPPORTED_REGIONS

from schulcrawler.check.output import Worded, worded
from schulcrawler.check.verdict import CheckOptions, verdict_on
from schulcrawler.config.listed_sites import listed_plans
from schulcrawler.config.watch_list import read_watch_list
from schulcrawler.extract.inputs import STANDARD_INPUT, Inputs, file_named
from schulcrawler.extract.options import ExtractOptions, Result
from schulcrawler.extract.output import in_alphabet, render
from schulcrawler.finders.full_names.finder import NameFinder, finder_for
from schulcrawler.finders.kinds import EXTRACTED_BY_DEFAULT, extractable_kinds
from schulcrawler.finders.passwords import Passwords
from schulcrawler.finders.scan import ScanOptions
from schulcrawler.languages.wording import Message, Wording
from schulcrawler.model import Content, Segment
from schulcrawler.readers.read import read
from schulcrawler.review.context import Refusal, RequestContext, page
from schulcrawler.system.charset import decode
from schulcrawler.system.printable import printable

_SHORTENED = re.compile(r"(?<![\w,.])[1-9][,.]\d{1,9}E\+1[0-3]\b")  # a phone number, as Excel saves it
_SHOWN_CHARACTERS = 100_000
_SHOWN_VALUES = 1000  # of each list; what is copied or saved is whole


async def form(request: web.Request) -> web.Response:
    """Show the empty screen."""
    kinds = {kind: kind in EXTRACTED_BY_DEFAULT for kind in extractable_kinds()}
    return page(RequestContext(request).render("extract.html", kinds=kinds, regions=sorted(SUPPORTED_REGIONS)))


async def results(request: web.Request) -> web.Response:
    """Search the request's body, which is a text or a file."""
    context, given = RequestContext(request), request.query
    body = await context.upload()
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
    for result in sorted(found, key=lambda result: in_alphabet(result.value)) if sort else found:
        groups[result.kind if result.value in certain else "doubtful"].setdefault(result.value, result)
    if contents:
        text = "\n".join(segment.text for content in contents for segment in content.segments)
    else:
        text = "" if inputs.has_gaps else decode(body)
    if shortened := len(_SHORTENED.findall(text)):
        warnings.append(Message("shortened_numbers", count=shortened))
    lists = {group: list(results.values()) for group, results in groups.items() if results}
    kept = {group: results for group, results in lists.items() if group != "doubtful" or "uncertain" in switches}
    counts = Counter(result.value for result in found) if count else None
    shown = Passwords([Content("asset", [Segment(text)]), *contents]).mask(text[:_SHOWN_CHARACTERS])
    html = context.render(
        "extracted.html",
        verdict=_verdict(context, name, body, contents, query) if "file" in switches else None,
        groups=lists,
        has_kept=bool(kept),
        counts=counts,
        warnings=[context.words.sentence(warning) for warning in warnings],
        has_gaps=inputs.has_gaps,
        lines=list(_marked(shown, found, certain)),
        is_cut=len(text) > _SHOWN_CHARACTERS,
        max_listed=_SHOWN_VALUES,
    )
    texts = {group: "".join(_line(result, counts) for result in results) for group, results in lists.items()}
    exact = [result for result in found if "uncertain" in switches or result.confidence == "high"]
    files = {
        "lists": texts,
        "text": "\n".join(texts[group] for group in kept),
        "json": "".join(render(exact, "json", sort=sort, count=count)),
        "xlsx": b64encode(_sheet(kept, counts, context.words)).decode(),
    }
    return {"html": html.decode(), "files": files}


def _line(result: Result, counts: Counter[str] | None) -> str:
    return (f"{counts[result.value]}\t" if counts else "") + f"{printable(result.value)}\n"


def _sheet(lists: dict[str, list[Result]], counts: Counter[str] | None, words: Wording) -> bytes:
    """Each value once, in a cell of the type text. No CSV keeps a plus in Excel, or opens alike in all countries."""
    rows = [
        (result.value, words(f"kind.{result.kind}"), words(f"doubt.{result.doubt}") if group == "doubtful" else "")
        for group, results in lists.items()
        for result in results
    ]
    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as book:
        sheet, as_text = book.add_worksheet(words("extract.sheet")), book.add_format({"num_format": "@"})
        sheet.set_column(0, 2, 40, as_text)
        sheet.write_row(0, 0, words.tables["extract"]["columns"][: 4 if counts else 3], book.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                sheet.write_string(number, column, printable(cell))
            if counts:
                sheet.write_number(number, len(row), counts[row[0]])
        sheet.freeze_panes(1, 0)
    return file.getvalue()


def _verdict(context: RequestContext, name: str, body: bytes, contents: list[Content], query: ExtractOptions) -> Worded:
    """Plain text was searched as it streamed by, and has yet to be read whole."""
    file = file_named(Path(name), body)
    content = contents[0] if contents else read(file)
    options = CheckOptions(query.options.region, _watched(context.out))
    return worded(verdict_on(name, file, content, options), context.words)


def _watched(out: Path) -> NameFinder | None:
    """The file may be meant for any of the listed sites, so all their watch lists count."""
    files = {plan.options.watch for plan in listed_plans(out) if plan.options.watch}
    names = {name for file in files for name in read_watch_list(file).names}
    return finder_for(names) if names else None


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
