"""The finder pipelines add a page's hits to its item, and the last pipeline stores it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from msgspec.structs import replace
from scrapy.exceptions import DropItem, NotConfigured

from schulcrawler.audit.failures import skip_for
from schulcrawler.components import AuditComponent
from schulcrawler.config.options import wanted_kinds
from schulcrawler.crawl.pages.excerpts import attribute_copies
from schulcrawler.crawl.pages.links import link_in_text
from schulcrawler.crawl.visit import Visit, VisitResult
from schulcrawler.finders.kinds import KINDS
from schulcrawler.finders.kinds.person_list import beside_lists, is_urgent
from schulcrawler.finders.kinds.phone import bare_mobiles
from schulcrawler.finders.kinds.url import with_avatar_folded
from schulcrawler.finders.passages import Passage, passages_of, searched_segments, with_urls
from schulcrawler.finders.passwords import Passwords, mask_passwords
from schulcrawler.finders.scan import ScanOptions, scan, scan_all
from schulcrawler.findings.findings import list_value
from schulcrawler.findings.masking import mask_hit, mask_text
from schulcrawler.items import WITHHELD_FIELDS, PageItem, is_unstored_page, page_of
from schulcrawler.model import Content, Hit, Kind, Skip
from schulcrawler.readers.workers.pool import on_another_core, on_any_core

_MANY_SEGMENTS = 10_000


class WorkersPipeline(AuditComponent):
    """Has a worker run the finders that are switched on, if one is free. Their pipelines then take its hits."""

    async def process_item(self, item: Any) -> Any:
        visits = self.audit.visits
        visit = is_unstored_page(item) and visits.under_way.get(item["page"].visit)
        if not visit or item["page"].found_ahead:  # The worker that read a page has searched it too.
            return item
        contents, kinds = list(item.get("contents", ())), self.audit.kinds_for_workers
        # A long file would hold up all downloads and Ctrl-C, and has work for every core.
        is_long = sum(len(content.segments) for content in contents) >= _MANY_SEGMENTS
        if not (is_long or (contents and visits.is_unpaced)):
            return item
        try:
            with visits.in_worker(visit):
                async with self.audit.stop.guard():
                    if is_long:
                        await asyncio.gather(*(self._search(on_another_core, item, [kind]) for kind in kinds))
                    else:  # This process rather reads pages, and so need not load the finders and fill their caches.
                        await self._search(partial(on_any_core, may_queue=True), item, kinds)
        except Skip as interruption:
            if is_long:
                visits.finish(visit, interruption)
                raise DropItem("interrupted") from None
        return item

    async def _search(self, call: Callable[..., Awaitable[Any]], item: PageItem, kinds: list[Kind]) -> None:
        page, contents = item["page"], list(item["contents"])
        options = (page.reading.region, self.audit.site.scope, list_value(item["url"]))
        for content, hits in zip(contents, await call(scan_all, contents, kinds, *options) or (), strict=False):
            page.note_hits(content, dict(zip(kinds, hits, strict=True)))


class FinderPipeline(AuditComponent):
    """Finds one kind."""

    kind: Kind

    def set_up(self) -> None:
        if self.kind not in wanted_kinds(self.audit.options):
            raise NotConfigured
        self.audit.scanned_kinds.add(self.kind)

    def contents(self, item: PageItem) -> list[Content]:
        return list(item["contents"])

    def scan(self, content: Content, item: PageItem) -> list[Hit]:
        page: VisitResult = item["page"]
        for searched, hits in page.found_ahead:
            if self.kind in hits and searched == content:
                return hits[self.kind]
        region, scope = page.reading.region, self.audit.site.scope
        return scan(content, self.kind, ScanOptions(region=region, scope=scope, path=list_value(item["url"])))

    def earlier(self, item: PageItem) -> list[Hit]:
        """Return the hits that the page had when it was last read."""
        visit = self.audit.visits.under_way.get(item["page"].visit)
        return self.audit.session.audit.pages.hits.on_page(visit.current.key, self.kind) if visit else []

    def process_item(self, item: Any) -> Any:
        if not is_unstored_page(item):
            return item
        found: list[Hit] = []
        try:
            for content in self.contents(item):
                hits = self.scan(content, item)
                if content.copy:
                    hits = [replace(hit, copy=content.copy) for hit in hits]
                found += _beyond(found, hits) if content.source == "rendered" else hits
        except Exception as error:
            # Raising would cost the page the other finders and the store.
            item["page"].mark_failed(skip_for(error))
        item[KINDS[self.kind].plural] = found
        return item


def _beyond(in_source: list[Hit], rendered: list[Hit]) -> list[Hit]:
    """The hits that only the browser saw, or saw more clearly."""
    known = {(hit.value, hit.doubt) for hit in in_source}
    return [hit for hit in rendered if known.isdisjoint(((hit.value, None), (hit.value, hit.doubt)))]


class EmailPipeline(FinderPipeline):
    kind = "email"


class UrlPipeline(FinderPipeline):
    """A URL of the site itself is a link to follow, and a finding only if it holds a password."""

    kind = "url"

    def set_up(self) -> None:
        # It takes part even if URLs are not wanted, or `kinds` would change which pages are read.
        with suppress(NotConfigured):
            super().set_up()

    def process_item(self, item: Any) -> Any:
        item = super().process_item(item)
        if is_unstored_page(item) and self.kind not in self.audit.scanned_kinds:
            del item[KINDS[self.kind].plural]
        return item

    def scan(self, content: Content, item: PageItem) -> list[Hit]:
        hits = []
        for hit in super().scan(content, item):
            if hit.has_password or not self.audit.site.is_own(hit.value):
                hits.append(with_avatar_folded(hit))
            if not hit.has_password and (link := link_in_text(hit, self.audit.site)):
                item.setdefault("site_links", []).append(link)
        return hits


class DomainPipeline(FinderPipeline):
    kind = "domain"


class PhonePipeline(FinderPipeline):
    """A person's mobile stays theirs when an edit has taken the name away, and has named no office."""

    kind = "phone"

    def process_item(self, item: Any) -> Any:
        item = super().process_item(item)
        if is_unstored_page(item) and (bare := bare_mobiles(item["phones"], item["contents"])):
            own = {hit.value for hit in self.earlier(item) if hit.holder in ("private", "person")} & bare
            item["phones"] = [replace(hit, holder="person") if hit.value in own else hit for hit in item["phones"]]
        return item


class _NameFinder(FinderPipeline):
    """A name may fill two cells of a sheet, or stand in a URL. So it is looked for in the text as that is stored."""

    def contents(self, item: PageItem) -> list[Content]:
        return _with_urls(item["contents"], item["url"], page_of(item))

    def scan(self, content: Content, item: PageItem) -> list[Hit]:
        text = replace(content, segments=list(searched_segments(content, mask_passwords)))
        return scan(text, self.kind, ScanOptions(watched=self.audit.session.watch_list.finder))


class _ListFinder(FinderPipeline):
    """A list that the page had stays while its people are named."""

    @cached_property
    def _had_lists(self) -> bool:
        return bool(self.audit.session.audit.pages.hits.values(self.kind))

    def process_item(self, item: Any) -> Any:
        item = super().process_item(item)
        may_have_lost = is_unstored_page(item) and self._had_lists and item["contents"]
        if may_have_lost and not any(map(is_urgent, item["person_lists"])) and (earlier := self.earlier(item)):
            from schulcrawler.finders.person_lists.remainder import remainders  # loads the name lists

            item["person_lists"] = remainders(earlier, item["contents"]) or item["person_lists"]
        return item


class FurtherKindsPipeline(AuditComponent):
    """Finds every kind that has no pipeline of its own."""

    def set_up(self) -> None:
        named = {finder.kind for finder in (EmailPipeline, UrlPipeline, DomainPipeline, PhonePipeline)}
        self._finders = [self._finder(kind) for kind in wanted_kinds(self.audit.options) if kind not in named]
        if not self._finders:
            raise NotConfigured

    def _finder(self, kind: Kind) -> FinderPipeline:
        finder = {"name": _NameFinder, "person_list": _ListFinder}.get(kind, FinderPipeline)(self.crawler, self.audit)
        finder.kind = kind
        finder.set_up()
        return finder

    def process_item(self, item: Any) -> Any:
        for finder in self._finders:
            finder.process_item(item)
        return item


class StorePipeline(AuditComponent):
    """Commits a page's hits, links and outcome at once, which is what makes resuming exact."""

    def set_up(self) -> None:
        self._masks_items = self.audit.options.mask and bool(self.crawler.settings["FEEDS"])

    def process_item(self, item: Any) -> Any:
        if not is_unstored_page(item):
            return item
        page, contents = page_of(item), item.get("contents", ())
        for field in WITHHELD_FIELDS:
            item.pop(field, None)
        passwords = Passwords(contents)
        item["content_type"] = passwords.mask(page.reading.content_type)
        page.reading = replace(page.reading, content_type=item["content_type"])
        _change_hits(item, passwords.mask_hits)
        if lists := [hit for hit in item.get("person_lists", ()) if not hit.doubt]:
            _change_hits(item, partial(beside_lists, lists))
        if visit := self.audit.visits.under_way.get(page.visit):
            visit.page = page
            self._store(item, visit, page, passages_of(_with_urls(contents, item["url"], page), passwords.mask))
            self.audit.visits.finish(visit)
        if self._masks_items:
            names = self.audit.session.watch_list.mask
            item["url"] = names.text(mask_text(item["url"]))
            _change_hits(item, lambda hits: [names.record(mask_hit(hit)) for hit in hits])
        return item

    def _store(self, item: PageItem, visit: Visit, page: VisitResult, passages: list[Passage]) -> None:
        session, url = self.audit.session, visit.current
        scanned = [kind for kind in KINDS.values() if kind.plural in item]
        if page.is_unchanged:
            page.hits = session.audit.pages.confirm(url.key, url.url)
            item.update({kind.plural: [hit for hit in page.hits if hit.kind == kind.name] for kind in scanned})
            return
        found = [hit for kind in scanned for hit in item[kind.plural]]
        copy = session.frontier.sampler.copy_by_url(visit)
        page.hits, passages = attribute_copies(visit, copy, found, passages, session.site)
        session.audit.pages.save(
            url.key,
            url.url,
            visit.budget,
            visit.depth,
            page.reading,
            page.hits,
            is_whole=not (page.skip or page.gap),
            # A finder that is switched off has not seen that its contacts are gone.
            unscanned=[name for name, kind in KINDS.items() if kind not in scanned],
            passages=passages,
        )


def _with_urls(contents: Sequence[Content], url: str, page: VisitResult) -> list[Content]:
    return with_urls(contents, url, (link.url for link in page.reading.links))


def _change_hits(item: PageItem, change: Callable[[list[Hit]], list[Hit]]) -> None:
    for field in item.keys() & {kind.plural for kind in KINDS.values()}:
        item[field] = change(item[field])
