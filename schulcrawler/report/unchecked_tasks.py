"""Groups the URLs that were not read into tasks, one for each thing to do."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from schulcrawler.crawl.pages.foreign_files import suggests_list
from schulcrawler.findings.records import Unchecked
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason


class UncheckedTask(NamedTuple):
    """The open unchecked URLs with one cause and one host."""

    id: str
    cause: str  # the key of its sentences
    host: str
    urls: list[Unchecked]  # those named like a list of people first


def unchecked_tasks(unchecked: Iterable[Unchecked], site: str) -> list[UncheckedTask]:
    """Return the tasks, first those with a URL that is named like a list of people."""
    groups: dict[tuple[str, str], list[Unchecked]] = {}
    for one in sorted(unchecked, key=lambda one: not suggests_list(one.url)):
        if not one.accepted:
            groups.setdefault(_cause_and_host(one, site), []).append(one)
    return [
        UncheckedTask(hashlib.sha256(f"{cause} {host}".encode()).hexdigest()[:16], cause, host, urls)
        for (cause, host), urls in groups.items()
    ]


def _cause_and_host(one: Unchecked, site: str) -> tuple[str, str]:
    detail = Message.of(one.detail or "")
    host = urlsplit(detail.fields.get("url", one.url)).netloc
    if detail.code in ("cloud_share", "foreign_page"):
        return "share", host
    if one.reason is Reason.OFF_SITE:
        return "redirect" if detail.code == "redirect_to" else "foreign", host
    if one.reason is Reason.ROBOTS:
        is_own = "://" not in site or host.removeprefix("www.").endswith(urlsplit(site).netloc.removeprefix("www."))
        return ("robots", "") if is_own else ("foreign_robots", host)
    return "too_large" if one.reason is Reason.TOO_LARGE else "unreadable", ""
