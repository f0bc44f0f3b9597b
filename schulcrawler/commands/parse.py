"""`scrapy parse`, which shows what the `site` spider makes of one URL and leaves the site's audits as they are."""

import argparse
import tempfile
import warnings

from scrapy.commands import parse
from scrapy.settings.default_settings import SCHEDULER

from schulcrawler.config.plans import plan_for
from schulcrawler.spider import SiteSpider
from schulcrawler.system.errors import AuditError
from schulcrawler.system.printable import complain


class Command(parse.Command):
    """Needs neither `--spider` nor `-a start`."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process
        loader, opts.spider = self.crawler_process.spider_loader, opts.spider or SiteSpider.name
        if not (args and opts.spider in loader.list() and issubclass(loader.load(opts.spider), SiteSpider)):
            super().run(args, opts)
            return
        # Our scheduler would go on to crawl the whole site.
        self.crawler_process.settings.set("SCHEDULER", SCHEDULER, priority="cmdline")
        warnings.filterwarnings("ignore", ".*returned a Deferred")  # Scrapy warns of its own wrapper.
        with tempfile.TemporaryDirectory() as out:
            try:
                opts.spargs = {"plan": plan_for({"start": args[0], **opts.spargs, "out": out})}
            except AuditError as error:
                complain(error)
                self.exitcode = error.status
                return
            super().run(args, opts)
        spider = self.pcrawler.spider if opts.depth > 0 else None
        if isinstance(spider, SiteSpider) and spider.audit.error:
            complain(spider.audit.error)
            self.exitcode = spider.audit.error.status
