"""Reads one task's pages again, and tells the browser how far it is and whether the fix worked."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import msgspec
from aiohttp import web
from msgspec import Struct

from schulcrawler.cli.review.sites import surveying
from schulcrawler.cli.review.visit import Refusal, Visit
from schulcrawler.report.spots import linker
from schulcrawler.report.tasks import SAMPLED_PAGES
from schulcrawler.report.wording import Wording
from schulcrawler.runner.recheck import Recheck, check_again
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
    urls: list[str]
    page_count: int


async def check(request: web.Request) -> web.StreamResponse:
    visit = Visit(request)
    subject = await asyncio.to_thread(_subject, visit, (await visit.body(Order)).task)
    steps: asyncio.Queue[Step] = asyncio.Queue()

    def on_progress(done: int, total: int) -> None:
        steps.put_nowait(Step(visit.words("check.progress", total, done=done), "low", done / max(total, 1)))

    async def work() -> None:
        last = Step(visit.words("review.problem"), "failed")
        try:
            last = _outcome(subject, await check_again(visit.folder(), subject.urls, on_progress), visit.words)
        except AuditError as error:
            last = Step(visit.explain(error), "failed")
        finally:
            steps.put_nowait(last)

    response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
    await response.prepare(request)
    on_progress(0, len(subject.urls))
    working = asyncio.create_task(work())
    try:
        while not (working.done() and steps.empty()):
            line = msgspec.json.encode(await steps.get()) + b"\n"
            with suppress(ConnectionError):  # The tab was closed. The check ends as usual, and its result is kept.
                await response.write(line)
    finally:
        working.cancel()
    return response


def _subject(visit: Visit, task_id: str) -> Subject:
    ids, urls, page_count = set(), dict[str, None](), 0
    with surveying(visit.folder()) as (report, *_, tasks):
        for entry in tasks.entries(task_id):
            ids.add(entry.finding.id)
            # What was read in a copy can only be found gone there.
            urls |= dict.fromkeys([*entry.pages, *(occurrence.url for occurrence in entry.finding.occurrences)])
            page_count = max(page_count, entry.page_count)
    if not ids:
        raise Refusal(visit.words("review.outdated"), 409)
    return Subject(report.site, ids, list(urls), page_count)


def _outcome(subject: Subject, recheck: Recheck, words: Wording) -> Step:
    if recheck.unread:
        url, reason = next(iter(recheck.unread.items()))
        page = linker(subject.site, words)(url).striptags()
        return Step(words("check.unread", page=page, reason=words(f"reason.{reason}")), "failed")
    total, left = len(subject.ids), len(subject.ids - set(recheck.fixed))
    if left:
        message = words("check.unchanged" if left == total else "check.partly", total, left=words.number(left))
    elif subject.page_count > SAMPLED_PAGES:
        message = words("check.sample", subject.page_count, read=SAMPLED_PAGES)
    else:
        message = words("check.gone", total)
    if recheck.new:
        message += f" {words('check.new', len(recheck.new))}"
    return Step(message, "medium" if left or recheck.new else "good")
