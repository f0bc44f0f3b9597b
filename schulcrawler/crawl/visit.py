"""One URL on its way from the frontier to the store."""

import logging
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from schulcrawler.config.scope import Address
from schulcrawler.crawl.sitemaps import Sitemap
from schulcrawler.model import Content, Hit
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.store.pages import Budget, Reading

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    id: int
    address: Address
    budget: Budget
    depth: int


class Hop(NamedTuple):
    source: Address
    is_permanent: bool


@dataclass(slots=True, repr=False, eq=False)
class Visit:
    job: Job
    address: Address  # after the redirects so far
    hops: list[Hop] = field(default_factory=list)
    status: int | None = None
    skip: Skip | None = None  # why it was not read
    gap: Skip | None = None  # why its source was read, but not its rendering
    is_duplicate: bool = False  # it redirects to a URL that has a visit of its own
    has_page: bool = False  # there is something for the pipelines
    is_unchanged: bool = False
    is_stored: bool = False
    reading: Reading = field(default_factory=Reading)
    contents: list[Content] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    forwards_to: str | None = None  # for a start page that only sends its visitors on
    sitemap: Sitemap | None = None

    @property
    def is_whole(self) -> bool:
        return not self.skip and not self.gap

    def blame(self, error: BaseException) -> None:
        self.skip = our_fault(error)
        # A result that we got wrong must not stand in for the page next time.
        self.reading.fingerprint = ""


def our_fault(error: BaseException) -> Skip:
    """Says where our code failed. The error's own message stays out, as it may quote the page."""
    frames = traceback.extract_tb(error.__traceback__)
    logger.debug("%s at\n%s", type(error).__name__, "".join(frames.format()))
    where = f" in {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
    return Skip(Reason.INTERNAL_ERROR, f"A fault in schulcrawler: {type(error).__name__}{where}")
