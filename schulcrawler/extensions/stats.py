"""Puts the result of an audit into Scrapy's stats, under `audit/`. They hold counts, and no finding."""

from msgspec import to_builtins
from scrapy import signals

from schulcrawler.components import AuditComponent
from schulcrawler.report.json_report import published


class AuditStats(AuditComponent):
    """Copies the summary's figures once the report is written."""

    def set_up(self) -> None:
        self.crawler.signals.connect(self._on_closed, signals.spider_closed)

    def _on_closed(self) -> None:
        figures: dict[str, object] = {"status": "failed"}
        if summary := self.audit.summary:
            crawl = to_builtins(summary.crawl)
            names = ("status", "reason", "pages_read", "assets_read", "pages_not_read", "urls_left")
            figures = {name: crawl[name] for name in names}
            figures |= {f"skipped/{reason}": count for reason, count in summary.skipped.items()}
            figures |= {f"findings/{name}": count for name, count in to_builtins(published(summary.counts)).items()}
        for name, value in figures.items():
            if isinstance(value, int | str):
                self.crawler.stats.set_value(f"audit/{name}", value)
