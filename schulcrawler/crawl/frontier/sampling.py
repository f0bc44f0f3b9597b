"""Machinery is requested family by family, for as long as it brings a new contact or a new content URL."""

from collections.abc import Sequence

from schulcrawler.cms import PLATFORMS, is_admin_file
from schulcrawler.cms.definition import Platform
from schulcrawler.cms.generated_urls import (
    API_ITEMS,
    ARCHIVES,
    ONCE,
    SIGNATURE,
    GeneratedUrl,
    copy_of,
    general_machinery,
    parameters_of,
)
from schulcrawler.cms.library_files import is_library_file
from schulcrawler.config.scope import parse_canonical
from schulcrawler.crawl.visit import Visit
from schulcrawler.languages.wording import Message
from schulcrawler.model.copies import Copy
from schulcrawler.model.outcomes import Reason, Skip
from schulcrawler.model.readings import INDIRECT, Role, SiteLink
from schulcrawler.model.urls import PageUrl
from schulcrawler.store.notes import Notes
from schulcrawler.store.queue import Queue, QueueEntry

_TERM = GeneratedUrl("archive of a term", ARCHIVES, is_archive=True)  # an API said so, whatever its URL
_CMS_ASSETS = GeneratedUrl("icons, and the files of forms", ARCHIVES)


class Sampler:
    """Knows the site's platforms, tells content from machinery, and says when a family has shown enough."""

    def __init__(self, queue: Queue, notes: Notes) -> None:
        self._queue = queue
        self._notes = notes
        self.platforms: list[Platform] = [PLATFORMS[name] for name in notes.all("platform")]
        self._under_way: set[str] = set()  # families; a resumed audit asks for them again

    def recognise(self, name: str) -> None:
        if name and PLATFORMS[name] not in self.platforms:
            if not self.platforms:
                self._notes.add("first platform", name)
            self._notes.add("platform", name)
            self.platforms.append(PLATFORMS[name])

    def by_url(self, address: PageUrl) -> GeneratedUrl | None:
        parameters = parameters_of(address)
        for platform in self.platforms:
            if machinery := platform.machinery(address, parameters):
                return machinery
        machinery = general_machinery(address, parameters)
        if machinery and machinery.copy and SIGNATURE in parameters and (page := parse_canonical(machinery.copy.of)):
            signed = self._notes.all(f"signed {page.key}")
            return machinery._replace(copy=Copy(signed[0], machinery.copy.kind)) if signed else machinery
        return machinery

    def machinery_of(self, address: PageUrl, role: Role) -> GeneratedUrl | None:
        if role != "machinery":
            return None
        return self.by_url(address) or (_CMS_ASSETS if _came_with_cms(address) else _TERM)

    def copy_by_url(self, visit: Visit) -> Copy | None:
        """Return the page that a print view, an export or a revision repeats."""
        generated = self.machinery_of(visit.address, visit.role)
        return generated.copy if generated else None

    def role_of(self, address: PageUrl, link: SiteLink, known: QueueEntry | None) -> Role:
        if link.via == "probe":
            return "probe"
        if SIGNATURE in address.query:
            unsigned = parse_canonical(copy_of(address, parameters_of(address).keys() - {SIGNATURE}).of) or address
            self._notes.add(f"signed {unsigned.key}", address.url)
        if link.budget == "asset" and link.via == INDIRECT and _came_with_cms(address):
            return known.role if known else "machinery"
        if link.via in ("index", "post") or link.budget not in ("page", "data"):
            return "content"
        if link.via == "term":
            return "machinery"
        role = known.role if known and known.role != "probe" else None
        if role == "content" or not (machinery := self.by_url(address)):
            return role or "content"
        is_vouched_for = machinery.is_archive and (link.is_promising or link.via == "sitemap")
        return "content" if is_vouched_for and machinery.is_doubtful else "machinery"

    def reason_to_skip(self, entry: QueueEntry, address: PageUrl, *, is_at_limit: bool = False) -> Skip | None:
        """Why this URL need not be requested. At a limit, one sample without news has to do."""
        if not (machinery := self.machinery_of(address, entry.role)):
            return None
        if machinery.given_by and self._notes.count("given", machinery.given_by):
            return Skip(Reason.REPEATS, Message("given_by_api"))
        if machinery.sample_size == ONCE:
            is_spent = self._is_read(machinery) or (is_at_limit and machinery.family.startswith("login"))
        else:
            is_spent = self._notes.count("barren", machinery.family) >= (1 if is_at_limit else machinery.sample_size)
        if is_spent and self._has_original(machinery) and not self._queue.holds_unseen_contact(address.key):
            return Skip(Reason.REPEATS)
        return None

    def take(self, address: PageUrl, role: Role) -> None:
        if (machinery := self.machinery_of(address, role)) and machinery.sample_size == ONCE:
            self._under_way.add(machinery.family)

    def is_read_once(self, target: PageUrl, requested: PageUrl) -> bool:
        """A redirect has led to a login page, or the like, that was read under another query."""
        machinery, own = self.by_url(target), self.by_url(requested)
        if not machinery or machinery.sample_size != ONCE or (own and own.family == machinery.family):
            return False
        return self._is_read(machinery)

    def is_api_copy(self, visit: Visit) -> bool:
        machinery = self.machinery_of(visit.address, visit.role)
        return machinery is not None and machinery.family == API_ITEMS

    def observe(self, visit: Visit, *, has_news: bool, excerpts: Sequence[int] = ()) -> None:
        """Take note of what a visit brought. `excerpts` stand for the pages that it quotes."""
        if visit.hops and (target := self.by_url(visit.address)):
            if target.sample_size == ONCE:
                self._notes.add("barren", target.family)
        elif visit.hops and visit.page:
            has_news = True  # It has led to content that was not read before.
        if not (machinery := self.machinery_of(visit.requested, visit.role)):
            return
        # The same excerpts on each page are a sidebar.
        is_unproven = machinery.is_doubtful and machinery.is_archive
        if is_unproven and excerpts:
            is_unproven = bool(self._notes.add("excerpts", f"{machinery.family} {hash(tuple(excerpts))}"))
        # The first pages of a list show what the start page and the feed have shown too. That is not yet its end.
        if machinery.is_paged:
            has_news |= 0 in [self._notes.add("paged through", excerpt) for excerpt in excerpts]
        if machinery.sample_size != ONCE and (has_news or is_unproven):
            self._notes.remove("barren", machinery.family)
        else:
            self._notes.add("barren", machinery.family)

    def _is_read(self, machinery: GeneratedUrl) -> bool:
        return machinery.family in self._under_way or bool(self._notes.count("barren", machinery.family))

    def _has_original(self, machinery: GeneratedUrl) -> bool:
        """`?format=pdf` is a document of its own, unless the site has the same URL without it."""
        original = machinery.is_doubtful and machinery.copy and parse_canonical(machinery.copy.of)
        return not original or self._queue.entry(original.key) is not None


def _came_with_cms(address: PageUrl) -> bool:
    return is_library_file(address.url) or is_admin_file(address.url)
