"""The queue of URLs, kept in the store: what comes next, within which limit, and what became of each."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from math import inf

from schulcrawler.config.options import Options
from schulcrawler.config.scope import Address, Site, address_of
from schulcrawler.crawl.leads import promises_contacts
from schulcrawler.crawl.traps import Traps, patterns_of
from schulcrawler.crawl.visit import Job
from schulcrawler.findings.masking import mask_text
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.store.database import Store
from schulcrawler.store.pages import Budget, Lead

logger = logging.getLogger("schulcrawler")

MAX_SITEMAPS = 200
FIRST = -(10**12)  # a turn ahead of all others
_DEPTH_STEP = 10**7
_REMEMBERED_LEADS = 20_000
# Another link to the same URL can overturn these.
_PROVISIONAL = (Reason.TRAP, Reason.DEPTH_LIMIT, Reason.IMAGE, Reason.MEDIA)


class Frontier:
    def __init__(self, store: Store, site: Site, options: Options) -> None:
        self._store = store
        self._db = store.db
        self._site = site
        self._options = options
        self.traps = Traps(store)
        assets = inf if site.folder else options.max_assets
        # In the order in which they are served.
        self._limits: dict[Budget, float] = {
            "sitemap": MAX_SITEMAPS,
            "page": options.max_pages or inf,
            "asset": assets,
            "data": assets / 10,
            "image": assets,
        }
        self._spent = Counter(dict(self._db.execute("SELECT budget, sum(charged) FROM visits GROUP BY budget")))
        self._recent: dict[Lead, tuple[int, bool]] = {}

    @property
    def pages_to_spend(self) -> float:
        return self._limits["page"] - self._spent["page"]

    def standing(self) -> tuple[int, int]:
        """The URLs asked for so far, and those that the queue holds and the limits allow."""
        rows = self._db.execute("SELECT budget, count(*) FROM visits WHERE state = 'queued' GROUP BY budget")
        waiting = sum(max(0, min(count, self._limits[budget] - self._spent[budget])) for budget, count in rows)
        return self._spent.total(), int(waiting)

    def add_all(self, leads: Iterable[Lead], depth: int, *, suspect: bool = False) -> None:
        recent = self._recent
        if len(recent) > _REMEMBERED_LEADS:
            recent.clear()
        for lead in leads:
            # Most links are the navigation over again, and can change nothing.
            known = recent.get(lead)
            if known is None or depth < known[0] or suspect < known[1]:
                recent[lead] = (depth, suspect)
                self.add(lead, depth, suspect=suspect)

    def add(self, lead: Lead, depth: int, *, suspect: bool = False, turn: int | None = None) -> None:
        if not (address := address_of(lead.url)):
            return
        address = self._site.preferred(address)
        key = f"sitemap {address.key}" if lead.budget == "sitemap" else address.key
        row = self._db.execute(
            "SELECT state, reason, status, budget, depth, suspect, turn FROM visits WHERE key = ?", (key,)
        ).fetchone()
        if row:
            state, reason, status, budget, known_depth, was_suspect, known_turn = row
            is_open = state == "queued" or (reason in _PROVISIONAL and status is None)
            if not is_open or (lead.budget != "page" and lead.budget != budget):
                return
            depth, suspect = min(depth, known_depth), suspect and bool(was_suspect)
            keeps_place = state == "queued" and (budget, was_suspect) == (lead.budget, suspect)
            if turn is None and keeps_place and (depth == known_depth or not self._options.max_depth):
                turn = known_turn
                if lead.is_promising and not suspect and 0 <= known_turn < _DEPTH_STEP:
                    turn = _promoted(known_turn)
        skip = self._refusal(address, lead, depth)
        if turn is None:
            turn = 0 if skip else self._turn(address, lead, depth, suspect)
        self._db.execute(
            "INSERT INTO visits (key, url, budget, depth, turn, suspect, state, reason)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (key) DO UPDATE"
            " SET budget = ?3, depth = ?4, turn = ?5, suspect = ?6, state = ?7, reason = ?8, detail = NULL",
            (
                key,
                address.url,
                lead.budget,
                depth,
                turn,
                suspect,
                "skipped" if skip else "queued",
                skip and skip.reason,
            ),
        )
        if skip and not row:
            log_skip(address.url, skip)

    def _refusal(self, address: Address, lead: Lead, depth: int) -> Skip | None:
        if lead.budget != "sitemap" and (reason := self._site.refusal(address)):
            return Skip(Reason(reason))
        if lead.budget == "media":
            return Skip(Reason.MEDIA)
        if lead.budget == "image" and not self._options.images:
            return Skip(Reason.IMAGE)
        if lead.budget == "page" and 0 < self._options.max_depth < depth:
            return Skip(Reason.DEPTH_LIMIT)
        return None

    def _turn(self, address: Address, lead: Lead, depth: int, suspect: bool) -> int:
        """URL patterns take turns, so that no calendar starves the rest, however deep that lies."""
        patterns = patterns_of(address)
        if "*" in patterns.narrow and (nth := self._store.note("urls of", patterns.narrow)):
            turn = nth + self._store.count("patterns of", patterns.wide)
        else:
            turn = self._store.note("patterns of", patterns.wide)
            if address.query:
                # The same parameter on many paths, such as ?print=1, mostly makes copies.
                turn += 8 * self._store.note("paths with", patterns.narrow.partition("?")[2])
        if suspect:
            turn = 3 * turn + 10
        elif lead.is_promising or promises_contacts(address.path + address.query):
            turn = _promoted(turn)
        # Under a depth limit, a page must be reached by its shortest way.
        return turn + (depth * _DEPTH_STEP if self._options.max_depth else 0)

    def next(self) -> Job | None:
        for budget, limit in self._limits.items():
            while self._spent[budget] < limit and (row := self._head(budget)):
                job = Job(row[0], stored_address(row[1]), budget, row[2])
                if row[3] and (pattern := self.traps.holding(job.address)):
                    self.skip(job.id, job.address.url, Skip(Reason.TRAP, pattern))
                    continue
                self._spent[budget] += 1
                self._db.execute("UPDATE visits SET state = 'active', charged = 1 WHERE id = ?", (job.id,))
                return job
        return None

    def _head(self, budget: Budget) -> tuple[int, str, int, int] | None:
        row: tuple[int, str, int, int] | None = self._db.execute(
            "SELECT id, url, depth, suspect FROM visits WHERE state = 'queued' AND budget = ?"
            " ORDER BY turn, depth, id LIMIT 1",
            (budget,),
        ).fetchone()
        return row

    def refund(self, job: Job) -> None:
        """No page was requested after all."""
        self._spent[job.budget] -= 1
        self._db.execute("UPDATE visits SET charged = 0 WHERE id = ?", (job.id,))

    def is_answered(self, key: str) -> bool:
        statement = "SELECT 1 FROM visits WHERE key = ? AND (state = 'read' OR (state = 'skipped' AND status))"
        return self._db.execute(statement, (key,)).fetchone() is not None

    def row_of(self, address: Address, job: Job) -> int:
        """The entry for a URL that a job was redirected to."""
        if address.key == job.address.key:
            return job.id
        row = self._db.execute(
            "INSERT INTO visits (key, url, budget, depth, turn, suspect, state) VALUES (?1, ?2, ?3, ?4, 0, 0, 'active')"
            " ON CONFLICT (key) DO UPDATE SET key = key RETURNING id",
            (address.key, address.url, job.budget, job.depth),
        ).fetchone()
        return int(row[0])

    def close(
        self,
        row: int,
        url: str,
        state: str,
        *,
        why: Skip | None = None,
        status: int | None = None,
        content_type: str | None = None,
        moved_to: str | None = None,
    ) -> None:
        self._db.execute(
            "UPDATE visits SET url = ?, state = ?, reason = ?, detail = ?, status = ?, content_type = ?, moved_to = ?"
            " WHERE id = ?",
            (url, state, why and why.reason, why and why.detail, status, content_type, moved_to, row),
        )

    def skip(self, row: int, url: str, skip: Skip) -> None:
        self.close(row, url, "skipped", why=skip, status=skip.status)
        log_skip(url, skip)

    def abandon(self, cut: Reason | None, refusal: Callable[[Address], Skip | None]) -> None:
        """List what is still queued: as left over, unless it would not have been read anyway."""
        last = 0
        statement = (
            "SELECT id, url, budget, suspect FROM visits WHERE id > ? AND state IN ('queued', 'active') LIMIT 1000"
        )
        while rows := self._db.execute(statement, (last,)).fetchall():
            for row, url, budget, suspect in rows:
                address = stored_address(url)
                pattern = suspect and self.traps.holding(address)
                left_over = cut or (Reason.PAGE_LIMIT if budget == "page" else Reason.ASSET_LIMIT)
                refused = refusal(address) if budget != "sitemap" else None
                self.skip(row, url, refused or (Skip(Reason.TRAP, pattern) if pattern else Skip(left_over)))
            last = rows[-1][0]


def _promoted(turn: int) -> int:
    """Some eighty likely contact pages of one pattern go ahead of everything else."""
    return turn // 4 - 20


def stored_address(url: str) -> Address:
    address = address_of(url)
    assert address, "only http and https URLs are stored"
    return address


def log_skip(url: str, skip: Skip) -> None:
    if logger.isEnabledFor(logging.INFO):
        logger.info("Skipped %s: %s%s", mask_text(url), skip.reason, f" {skip.status}" if skip.status else "")
