"""Reads one task's pages again, and tells the browser how far it is and whether the fix worked."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec
from aiohttp import web
from msgspec import Struct

from schulcrawler.audit.progress import Progress
from schulcrawler.report.rows import linker
from schulcrawler.report.tasks import SAMPLED_PAGES
from schulcrawler.review.context import Refusal, RequestContext
from schulcrawler.review.sites import open_sections
from schulcrawler.runner.check_again import check_again
from schulcrawler.system.errors import AuditError


class Order(Struct):
    """The browser names a task, and never a URL."""

    task: str


class Step(Struct, omit_defaults=True):
    """One line of the answer. Only the last has no progress."""

    message: str
    tone: str
    progress: float | None = None


class Subject(NamedTuple):
    """A task as it was before the check."""

    site: str
    ids: set[str]
    pages: list[str]
    copies: list[str]  # What was read in a copy can only be found gone there.


async def check(request: web.Request) -> web.StreamResponse:
    """Check a task again, and stream one line of JSON for each step."""
    context = RequestContext(request)
    subject = await asyncio.to_thread(_subject, context, (await context.body(Order)).task)
    steps: asyncio.Queue[Step] = asyncio.Queue()

    async def work() -> None:
        last = Step(context.words("review.problem"), "failed")
        try:
            last = await _check(context, subject, steps.put_nowait)
        except AuditError as error:
            last = Step(context.words.sentence(error.message), "failed")
        finally:
            steps.put_nowait(last)

    response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
    await response.prepare(request)
    working = asyncio.create_task(work())
    try:
        while not (working.done() and steps.empty()):
            line = msgspec.json.encode(await steps.get()) + b"\n"
            with suppress(ConnectionError):  # The tab was closed. The check ends as usual, and its result is kept.
                await response.write(line)
    finally:
        working.cancel()
    return response


def _subject(context: RequestContext, task_id: str) -> Subject:
    ids, pages, copies = set(), dict[str, None](), dict[str, None]()
    with open_sections(context.folder(), sampled=math.inf) as (report, *_, tasks):
        for entry in tasks.entries(task_id):
            ids.add(entry.finding.id)
            pages |= dict.fromkeys(entry.pages)
            copies |= dict.fromkeys(one.url for one in entry.finding.occurrences if one.copy_of)
    if not ids:
        raise Refusal(context.words("review.outdated"), 409)
    return Subject(report.site, ids, list(pages), list(copies))


async def _check(context: RequestContext, subject: Subject, tell: Callable[[Step], None]) -> Step:
    """A few pages show that a footer is unchanged. Only if they show a fix is the host asked for all the others."""
    words, total = context.words, len(subject.pages)
    link = linker(subject.site, words)
    place = link(subject.pages[0]).striptags()
    place += f" {words('tasks.and_pages', total - 1)}" if total > 1 else ""

    def on_progress(before: int, size: int, progress: Progress) -> None:
        read = before + size * progress.done / max(progress.total, 1)
        tell(Step(words("check.progress", total, place=place, done=words.number(int(read))), "low", read / total))

    on_progress(0, 0, Progress(0, 0))
    left, new = set[str](), set[str]()
    for start, end in ((0, SAMPLED_PAGES), (SAMPLED_PAGES, total)):
        if left == subject.ids or not (pages := subject.pages[start:end]):
            break
        urls = pages if start else [*pages, *subject.copies]
        result = await check_again(context.pool, context.folder(), urls, partial(on_progress, start, len(pages)))
        if result.unread:
            url, reason = next(iter(result.unread.items()))
            return Step(words("check.unread", page=link(url).striptags(), reason=words(f"reason.{reason}")), "failed")
        left |= subject.ids & {*result.remaining, *result.new}
        new |= set(result.new) - subject.ids
    key = "gone" if not left else "unchanged" if left == subject.ids else "partly"
    message = f"{place}: {words(f'check.{key}', len(subject.ids), left=words.number(len(left)))}"
    if new:
        message += f" {words('check.new', len(new))}"
    return Step(message, "medium" if left or new else "good")
