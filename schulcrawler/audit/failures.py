"""When an audit gives up, and how it names an error."""

import logging
import sqlite3
import traceback
from pathlib import Path

from msgspec import DecodeError

from schulcrawler.audit.stop import Stop
from schulcrawler.config.scope import Site
from schulcrawler.languages.wording import Message
from schulcrawler.model import Reason, Skip
from schulcrawler.store.checks import damaged, is_damage
from schulcrawler.store.database import STORE_NAME
from schulcrawler.system.errors import AuditError

logger = logging.getLogger(__name__)

MAX_FAILURES = 10
MAX_CHALLENGES = 5
FATAL = (Reason.GAVE_UP, Reason.INTERRUPTED)


class FailureCounter:
    """Stops the crawl when the outcomes of its visits show that going on is of no use."""

    def __init__(self, site: Site, stop: Stop) -> None:
        self._site = site
        self._stop = stop
        self._challenges_in_a_row = 0
        self.outages_in_a_row = 0

    def count(self, skip: Skip | None, *, has_start_page: bool) -> None:
        """Count the outcome of one visit. None stands for a page that was read."""
        is_challenge = skip is not None and skip.reason is Reason.CHALLENGE
        self._challenges_in_a_row = self._challenges_in_a_row + 1 if is_challenge else 0
        if not skip:
            self.outages_in_a_row = 0
        elif self._is_fatal(skip, has_start_page):
            self._stop.trigger(skip)
        elif skip.is_outage and self._site.is_paced:
            self.outages_in_a_row += 1
            if self.outages_in_a_row >= MAX_FAILURES:
                self._stop.trigger(
                    Skip(Reason.GAVE_UP, Message("failures_in_a_row", count=MAX_FAILURES, cause=skip.cause))
                )
        elif skip.status:
            self.outages_in_a_row = 0

    def _is_fatal(self, skip: Skip, has_start_page: bool) -> bool:
        is_shut_out = self._site.can_have_walls and self._challenges_in_a_row >= MAX_CHALLENGES
        has_no_way_in = self._site.discovers_urls and not has_start_page
        return skip.reason in FATAL or is_shut_out or has_no_way_in


def skip_for(error: BaseException) -> Skip:
    """Return the outcome of a visit that this error ended.

    For an error in our code or a user's, it names the file and the line. The message stays out, as it may quote a page.
    """
    if isinstance(error, Skip):
        return error
    name, frames = type(error).__name__, traceback.extract_tb(error.__traceback__)
    logger.debug("%s at\n%s", name, "".join(frames.format()))
    if not frames:
        return Skip(Reason.INTERNAL_ERROR, Message("fault", error=name))
    last = frames[-1]
    return Skip(Reason.INTERNAL_ERROR, Message("fault_at", error=name, file=Path(last.filename).name, line=last.lineno))


def error_without_report(error: Exception, folder: Path, *, is_store_open: bool) -> AuditError | None:
    """Return the message for an error after which no report can be written, or None for any other."""
    if isinstance(error, AuditError):
        return error
    if is_damage(error):
        return damaged(folder / STORE_NAME)
    if isinstance(error, sqlite3.OperationalError) or (is_store_open and isinstance(error, OSError)):
        why = getattr(error, "strerror", None) or error
        return AuditError(Message("cannot_write_resumable", path=folder, why=why))
    return None


def error_of_report(error: Exception, folder: Path) -> AuditError:
    """Return the message for an error in the steps that follow the crawl."""
    if isinstance(error, DecodeError):  # Those steps decode only what was stored.
        return damaged(folder / STORE_NAME)
    return error_without_report(error, folder, is_store_open=True) or AuditError(skip_for(error).detail)
