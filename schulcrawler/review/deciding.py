"""Accepts findings, marks them as no contact, and takes that back."""

import asyncio
from contextlib import suppress
from datetime import date
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web
from msgspec import Struct

from schulcrawler.audit.decide import choose, decision_about, record, write_again
from schulcrawler.findings.decisions import Decision, load_decisions, remove_decision
from schulcrawler.review.context import Refusal, RequestContext
from schulcrawler.system import clock
from schulcrawler.system.errors import UsageError


class Pick(Struct):
    """Findings that were ticked in one task."""

    ids: list[str]
    page: str | None = None  # None is the whole site
    is_whole: bool = False  # nothing in the task was left out


class Choice(Struct):
    """What the dialog sends."""

    picks: list[Pick]
    reason: str
    until: date | None = None
    no_contact: bool = False


class Retraction(Struct):
    """Decisions to take back, or one value of them."""

    ids: list[str]
    value: str | None = None


async def decide(request: web.Request) -> web.Response:
    """Record the decisions for what was ticked."""
    context = RequestContext(request)
    choice = await context.body(Choice)
    if not choice.reason.strip():
        raise Refusal(context.words("decide.no_reason"))
    if choice.until and choice.until < clock.today():
        raise Refusal(context.words("decide.past"))
    decisions = await asyncio.to_thread(_decide, context, choice)
    count = len({value for decision in decisions for value in decision.values})
    message = context.words("decide.dismissed" if choice.no_contact else "decide.accepted", count)
    return web.json_response({"message": message, "undo": [decision.id for decision in decisions]})


def _decide(context: RequestContext, choice: Choice) -> list[Decision]:
    folder = context.folder()
    try:
        contacts = {one.id: one for one in choose(folder, [id_ for pick in choice.picks for id_ in pick.ids])}
        decisions = [
            decision_about(
                [contacts[id_] for pick in picks for id_ in pick.ids],
                choice.reason,
                until=choice.until,
                pages=[_path(pick.page) for pick in picks if pick.page],
                no_contact=choice.no_contact,
            )
            for picks in _by_decision(choice.picks)
        ]
    except (UsageError, KeyError):
        raise Refusal(context.words("review.outdated"), 409) from None
    record(folder, decisions)
    return decisions


def _by_decision(picks: list[Pick]) -> list[list[Pick]]:
    """A decision accepts all its values on all its pages, so a page where some were left out needs its own."""
    everywhere = [pick for pick in picks if not pick.page]
    whole = [pick for pick in picks if pick.page and pick.is_whole]
    partial = [[pick] for pick in picks if pick.page and not pick.is_whole]
    return list(filter(None, [everywhere, whole, *partial]))


def _path(url: str) -> str:
    """As people write it, unless a rule would then read it differently."""
    path = "/" + url.split("/", 3)[-1]
    return path if {"%", "*"} & set(unquote(path)) else unquote(path)


async def undo(request: web.Request) -> web.Response:
    """Take decisions back."""
    context = RequestContext(request)
    await asyncio.to_thread(_undo, context.folder(), await context.body(Retraction))
    return web.json_response({"message": context.words("decide.undone")})


def _undo(folder: Path, retraction: Retraction) -> None:
    load_decisions(folder)  # A file that is not valid must not pass for one that lacks the decision.
    for decision_id in retraction.ids:
        with suppress(UsageError):  # Another tab has taken it back already.
            remove_decision(folder, decision_id, [retraction.value] if retraction.value else [])
    write_again(folder)
