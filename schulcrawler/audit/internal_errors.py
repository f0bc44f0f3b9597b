"""Errors in our own code, or in a user's Scrapy components."""

import logging
import traceback
from pathlib import Path

from schulcrawler.model.details import Cause
from schulcrawler.model.outcomes import Reason, Skip

logger = logging.getLogger(__name__)


def fault_of(error: BaseException) -> Skip:
    """Says where the code failed. The error's own message stays out, as it may quote the page."""
    name, frames = type(error).__name__, traceback.extract_tb(error.__traceback__)
    logger.debug("%s at\n%s", name, "".join(frames.format()))
    if not frames:
        return Skip(Reason.INTERNAL_ERROR, Cause.FAULT(error=name))
    last = frames[-1]
    return Skip(Reason.INTERNAL_ERROR, Cause.FAULT_AT(error=name, file=Path(last.filename).name, line=last.lineno))
