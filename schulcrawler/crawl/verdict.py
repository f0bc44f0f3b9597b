"""Whether a crawl was complete, partial or failed, and why."""

from collections import Counter

from schulcrawler.crawl.robots import Robots
from schulcrawler.model.outcomes import LEFT_OVER, Crawl, Reason, Skip
from schulcrawler.store.database import Store

CUT_SHORT = (Reason.INTERRUPTED, Reason.TIME_LIMIT)
# The first of these that applies names a partial crawl.
_WEIGHTIEST = (*CUT_SHORT, Reason.PAGE_LIMIT, Reason.DEPTH_LIMIT)


def judge(store: Store, stopped_by: Skip | None, region: str, robots: Robots) -> Crawl:
    crawl = Crawl(status="complete", region=region, refused_hosts=store.notes("refused host"))
    gaps: Counter[Reason] = Counter()
    rows = store.db.execute(
        "SELECT state, budget = 'page', reason, status, CASE WHEN reason IN ('trap', 'unreadable') THEN detail END,"
        " count(*) FROM visits WHERE state IN ('read', 'skipped') GROUP BY 1, 2, 3, 4, 5"
    )
    for state, is_page, reason, status, detail, count in rows:
        if state == "read":
            crawl.pages_read += count * is_page
            crawl.assets_read += count * (not is_page)
        else:
            crawl.pages_not_read += count * is_page
        if reason and Skip(Reason(reason), detail, status).leaves_gap:
            gaps[Reason(reason)] += count
        if reason == Reason.TRAP:
            crawl.traps = sorted({*crawl.traps, detail})
        if reason == Reason.ROBOTS:
            crawl.robots_lines = robots.invitation()
    crawl.urls_left = sum(gaps[reason] for reason in LEFT_OVER)
    crawl.needs_browser = [
        url for (url,) in store.db.execute("SELECT url FROM visits WHERE reason = 'needs_browser' ORDER BY url")
    ]
    if failure := _failure(store, stopped_by, crawl, gaps):
        crawl.status, crawl.reason, crawl.detail = "failed", failure.reason, _explanation(failure, robots)
    elif gaps:
        weightiest = [reason for reason in _WEIGHTIEST if reason in gaps]
        crawl.status, crawl.reason = "partial", (weightiest or [max(sorted(gaps), key=gaps.__getitem__)])[0]
    return crawl


def _failure(store: Store, stopped_by: Skip | None, crawl: Crawl, gaps: Counter[Reason]) -> Skip | None:
    if stopped_by and stopped_by.reason not in CUT_SHORT:
        return stopped_by
    if Reason.INTERNAL_ERROR in gaps:
        return _first_skip(store, "reason = 'internal_error'")
    if stopped_by and (crawl.pages_read or stopped_by.reason is Reason.INTERRUPTED):
        return None
    if crawl.pages_read:
        return _lost_forward(store) if crawl.pages_read == 1 else None
    return _first_skip(store, "budget = 'page'") or Skip(Reason.UNREADABLE, "There is no page or document to read")


def _lost_forward(store: Store) -> Skip | None:
    """The one page that was read only leads on, to one that was not."""
    targets, skip = store.notes("forward"), _first_skip(store, "budget = 'page'")
    if not (targets and skip) or skip.reason in LEFT_OVER:
        return None
    return Skip(Reason.UNREADABLE, f"The start page only leads to {targets[0]}, which was not read ({skip.cause})")


def _first_skip(store: Store, condition: str) -> Skip | None:
    statement = f"SELECT reason, detail, status FROM visits WHERE state = 'skipped' AND {condition} ORDER BY id"
    row = store.db.execute(statement).fetchone()
    return Skip(Reason(row[0]), row[1], row[2]) if row else None


def _explanation(failure: Skip, robots: Robots) -> str:
    match failure.reason:
        case Reason.ROBOTS:
            lines = " and ".join(f"'{line}'" for line in robots.invitation())
            return f"robots.txt forbids the start page. To let the audit in, add the lines {lines}"
        case Reason.HTTP_ERROR:
            return f"The start page answers with HTTP {failure.status}"
        case Reason.OFF_SITE if failure.detail:
            return f"The start page leaves the site. {failure.detail}"
        case Reason.TIME_LIMIT:
            return "The time was up before the first page was read"
    return failure.detail or f"The start page was not read: {failure.reason}"
