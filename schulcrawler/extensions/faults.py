"""Gives an outcome to a page whose callback or item did not get through. Scrapy alone would log it and go on."""

from scrapy import signals
from scrapy.http import Response
from twisted.python.failure import Failure

from schulcrawler.components import VISIT, AuditComponent
from schulcrawler.items import is_unstored_page, page_of
from schulcrawler.languages.wording import Message
from schulcrawler.model.outcomes import Reason, Skip


class ComponentFaults(AuditComponent):
    """Listens for errors in callbacks and pipelines, and for pages that miss the store."""

    def set_up(self) -> None:
        self.crawler.signals.connect(self._on_error, signals.spider_error)
        self.crawler.signals.connect(self._on_error, signals.item_error)
        self.crawler.signals.connect(self._on_dropped, signals.item_dropped)
        pipelines = self.crawler.settings.get_component_priority_dict_with_base("ITEM_PIPELINES")
        if "schulcrawler.pipelines.StorePipeline" not in pipelines:
            self.crawler.signals.connect(self._on_scraped, signals.item_scraped)

    def _on_error(self, failure: Failure, response: Response | Failure | None) -> None:
        assert isinstance(failure.value, Exception)
        visit = response.meta.get(VISIT) if isinstance(response, Response) else None
        if visit:
            self.audit.visits.finish(visit, failure.value)
        else:
            self.audit.fail(failure.value)

    def _on_dropped(self, item: object) -> None:
        self._finish(item, Skip(Reason.EXCLUDED, Message("dropped")))

    def _on_scraped(self, item: object) -> None:
        self._finish(item, Skip(Reason.INTERNAL_ERROR, Message("not_stored")))

    def _finish(self, item: object, skip: Skip) -> None:
        if is_unstored_page(item) and (visit := self.audit.visits.under_way.get(item["page"].visit)):
            visit.page = page_of(item)
            self.audit.visits.finish(visit, skip)
