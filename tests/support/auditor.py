"""A process that runs one audit for each line of its input, on the day that the line names. SIGUSR1 interrupts it."""

import asyncio
import json
import signal
import sys
from contextlib import ExitStack
from unittest.mock import patch

from schulcrawler.config.plans import plan_for
from schulcrawler.model import Reason, Skip
from schulcrawler.runner import notify
from schulcrawler.runner.check_again import plan_for_check
from schulcrawler.runner.process import Auditor, scrapy_process
from schulcrawler.system.errors import AuditError
from tests.support.clock import clock_ahead


async def audit(auditor, options, day, stubs, pages):
    plan, crawler = plan_for(options), auditor.crawler()
    try:
        plan = plan_for_check(plan.folder, pages) if pages else plan
    except AuditError as error:
        return error.status, str(error)
    asyncio.get_running_loop().add_signal_handler(
        signal.SIGUSR1, lambda: crawler.spider.audit.stop.trigger(Skip(Reason.INTERRUPTED))
    )
    with ExitStack() as patches:
        for change in (clock_ahead(day), *(patch(name, return_value=value) for name, value in stubs.items())):
            patches.enter_context(change)
        result = await auditor.audit(plan, crawler)
        notify.send([(plan, result)])
    return result.status, result.error or " ".join(result.unread.values())


async def serve(auditor):
    for line in sys.stdin:
        print(json.dumps(await audit(auditor, **json.loads(line))), flush=True)


if __name__ == "__main__":
    auditor = Auditor(scrapy_process())
    auditor.run(lambda: serve(auditor))
