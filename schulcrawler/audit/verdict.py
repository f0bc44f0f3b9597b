"""Whether a crawl was complete, partial or failed, and why."""

from collections import Counter

from schulcrawler.cms import is_admin_file
from schulcrawler.crawl.robots import Robots
from schulcrawler.model.details import Cause, Detail
from schulcrawler.model.outcomes import CUT_SHORT, LEFT_OVER, Crawl, Reason, Skip
from schulcrawler.store.notes import Notes
from schulcrawler.store.queue import Queue

# The first of these that applies names a partial crawl.
_WEIGHTIEST = (*CUT_SHORT, Reason.SITE_REPLACED, Reason.PAGE_LIMIT, Reason.DEPTH_LIMIT)
_NO_PAGES = (Reason.REPEATS, Reason.ACTION)  # listed, but no content that was missed


def judge(queue: Queue, notes: Notes, stopped_by: Skip | None, robots: Robots, *, has_login: bool) -> Crawl:
    crawl = Crawl(status="complete", refused_hosts=notes.all("refused host"))
    gaps: Counter[Reason] = Counter()
    for is_read, is_page, skip, count in queue.tallies():
        if is_read:
            crawl.pages_read += count * is_page
            crawl.assets_read += count * (not is_page)
        elif not (skip and skip.reason in _NO_PAGES):
            crawl.pages_not_read += count * is_page
        if skip and skip.leaves_gap:
            gaps[skip.reason] += count
        if skip and skip.reason is Reason.TRAP:
            crawl.traps = sorted({*crawl.traps, str(skip.detail)})
    if not all(map(is_admin_file, queue.urls_with(Reason.ROBOTS))):
        crawl.robots_lines = robots.invitation()
    crawl.platform = next(iter(notes.all("first platform")), None)
    crawl.open_listings, crawl.unread_apis = notes.all("listing"), queue.unread_apis()
    crawl.urls_left = sum(gaps[reason] for reason in LEFT_OVER)
    crawl.needs_browser = queue.urls_with(Reason.NEEDS_BROWSER)
    if failure := _failure(queue, notes, stopped_by, crawl, gaps):
        crawl.status, crawl.reason, crawl.detail = "failed", failure.reason, _explanation(failure, robots, has_login)
    elif gaps:
        weightiest = [reason for reason in _WEIGHTIEST if reason in gaps]
        crawl.status, crawl.reason = "partial", (weightiest or [max(sorted(gaps), key=gaps.__getitem__)])[0]
        if crawl.reason is Reason.SITE_REPLACED and (wall := queue.first_skip(crawl.reason)):
            crawl.detail = wall.detail
    return crawl


def _failure(queue: Queue, notes: Notes, stopped_by: Skip | None, crawl: Crawl, gaps: Counter[Reason]) -> Skip | None:
    if stopped_by and stopped_by.reason not in CUT_SHORT:
        return stopped_by
    if Reason.INTERNAL_ERROR in gaps:
        return queue.first_skip(Reason.INTERNAL_ERROR)
    if stopped_by and (crawl.pages_read or stopped_by.reason is Reason.INTERRUPTED):
        return None
    if crawl.pages_read:
        return _lost_forward(queue, notes) if crawl.pages_read == 1 else None
    return queue.first_skip() or Skip(Reason.UNREADABLE, Cause.NOTHING_TO_READ())


def _lost_forward(queue: Queue, notes: Notes) -> Skip | None:
    """The one page that was read only leads on, to one that was not."""
    targets, skip = notes.all("forward"), queue.first_skip()
    if not (targets and skip) or skip.reason in LEFT_OVER:
        return None
    return Skip(Reason.UNREADABLE, Cause.START_ONLY_FORWARDS(url=targets[0], cause=skip.cause))


def _explanation(failure: Skip, robots: Robots, has_login: bool) -> Detail:
    match failure.reason:
        case Reason.ROBOTS:
            return Cause.START_FORBIDDEN(lines=", ".join(f"'{line}'" for line in robots.invitation()))
        case Reason.HTTP_ERROR if failure.status == 401:
            return Cause.START_REJECTS_LOGIN() if has_login else Cause.START_NEEDS_LOGIN()
        case Reason.HTTP_ERROR:
            return Cause.START_STATUS(status=failure.status)
        case Reason.OFF_SITE if failure.detail:
            return Cause.START_LEAVES_SITE(cause=failure.detail)
        case Reason.TIME_LIMIT:
            return Cause.START_TOO_LATE()
        case Reason.EXCLUDED:
            return Cause.START_NOT_READ(cause=failure.cause)
    return failure.detail or Cause.START_NOT_READ(cause=failure.cause)
