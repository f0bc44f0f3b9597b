"""The contacts that an audit could not recheck, and when it stops waiting for their pages."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from schulcrawler.finders.kinds import personal_kinds
from schulcrawler.findings.acceptance import Acceptance, covering
from schulcrawler.languages.wording import Message
from schulcrawler.model import LEFT_OVER, Kind, Reason
from schulcrawler.store.pages import Pages
from schulcrawler.store.unread_pages import UnreadCause, UnreadPage, UnreadPages

_BY_OPTIONS = (LEFT_OVER - {Reason.GAVE_UP}) | {Reason.EXCLUDED, Reason.IMAGE, Reason.ASSET_LIMIT, Reason.ACTION}
_CLOSED = (Reason.SITE_REPLACED, Reason.HTTP_ERROR, Reason.REDIRECT_LOOP, Reason.OFF_SITE)


def unread_cause_of(page: UnreadPage) -> UnreadCause | None:
    """Return why a page was not read, or None if the user's own options left it out."""
    skip = page.skip
    if skip is None:
        return "closed" if page.is_redirected else "outage"
    if skip.reason is Reason.SITE_REPLACED:
        return "closed"
    if page.is_redirected and not page.is_for_good and not skip.leaves_gap:
        return "closed"  # to a login, whether or not we may read that
    # Without a detail, no redirect led off the site: `within` or `subdomains` has narrowed it.
    if skip.reason in _BY_OPTIONS or (skip.reason is Reason.OFF_SITE and not skip.detail):
        return None
    if skip.leaves_gap:
        return "outage"
    return "closed" if skip.reason in _CLOSED or skip.detail == Message("empty_response") else "withheld"


def count_walls_only(unread: UnreadPages) -> None:
    """Record only the pages behind a wall. A failed audit says nothing about any other page."""
    walled = (page for page in unread.unread_pages() if page.skip and page.skip.reason is Reason.SITE_REPLACED)
    unread.record(dict.fromkeys((page.key for page in walled), "closed"), is_complete_list=False)


def has_missed_contacts(unread: UnreadPages, pages: Pages, acceptance: Acceptance, kinds: Collection[Kind]) -> bool:
    """Whether an open contact is still to be rechecked. A page that has been closed for long enough is given up."""
    causes: dict[str, UnreadCause] = {}
    awaited: list[UnreadPage] = []
    for page in unread.unread_pages():
        if not (cause := unread_cause_of(page)):
            continue
        is_walled = page.skip is not None and page.skip.reason is Reason.SITE_REPLACED
        if is_walled or not unread.has_lasted(page.key, cause):
            awaited.append(page)
        elif cause == "closed":
            pages.delete_earlier(page.id or 0)
            continue
        causes[page.key] = cause
    unread.record(causes, is_complete_list=True)
    return _holds_open_contact(awaited, unread, acceptance, kinds)


def _holds_open_contact(
    pages: Iterable[UnreadPage], unread: UnreadPages, acceptance: Acceptance, kinds: Collection[Kind]
) -> bool:
    was_seen = lru_cache(maxsize=1024)(unread.was_seen)  # A footer's contacts come up on every page.
    return any(
        kind in kinds and not covering(acceptance.rules_for(value), url) and not was_seen(kind, value)
        for page in pages
        for kind, value, url in unread.contacts_on(page, personal_kinds())
    )
