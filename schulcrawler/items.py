"""The item that the spider yields for each page, document and asset that it read."""

from typing import Any, get_args

import msgspec
from scrapy import Field, Item

from schulcrawler.crawl.visit import Visit
from schulcrawler.findings.masking import mask_hit, mask_text
from schulcrawler.model import Hit, Kind

_KINDS: tuple[Kind, ...] = get_args(Kind)


def _exported(hits: list[Hit]) -> list[dict[str, Any]]:
    """In the words of the report's occurrences."""
    return [
        {
            "value": hit.value,
            "confidence": "low" if hit.doubt else "high",
            **{name: msgspec.to_builtins(getattr(hit, name)) for name in _EXPORTED if getattr(hit, name)},
        }
        for hit in hits
    ]


_EXPORTED = ("source", "place", "location", "disguise", "raw", "context")


class PageItem(Item):
    url = Field()
    status = Field()
    content_type = Field()
    emails = Field(serializer=_exported)
    phones = Field(serializer=_exported)
    urls = Field(serializer=_exported)
    domains = Field(serializer=_exported)

    def __init__(self, visit: Visit) -> None:
        super().__init__(url=visit.address.url, status=visit.status, content_type=visit.reading.content_type)
        self._visit = visit

    @property
    def visit(self) -> Visit:
        return self._visit

    def set_hits(self, kind: Kind, hits: list[Hit]) -> None:
        self[f"{kind}s"] = hits

    def hits(self) -> list[Hit]:
        return [hit for kind in _KINDS for hit in self[f"{kind}s"]]

    def prepare_export(self, *, mask: bool) -> None:
        """Show what the store holds, which for an unchanged page is its last reading."""
        for kind in _KINDS:
            self.set_hits(kind, [mask_hit(hit) if mask else hit for hit in self.visit.hits if hit.kind == kind])
        if mask:
            self["url"] = mask_text(self["url"])

    def __repr__(self) -> str:
        # Scrapy logs items, and no finding belongs in a log.
        return f"<PageItem {self.visit.job.id}>"
