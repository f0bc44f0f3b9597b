"""Recognises bot protection: a challenge, or a firewall that has begun to deny every request."""

from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.exceptions import DontCloseSpider, IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from schulcrawler.components import VISIT, AuditComponent, purpose_of, request_to, require_http
from schulcrawler.handlers.responses import header
from schulcrawler.languages.wording import Message
from schulcrawler.model import DENIALS, Reason, Skip
from schulcrawler.readers.formats import File, format_of
from schulcrawler.readers.read import read

_STATUSES = (401, 403, 405, 429, 503)


class ChallengeMiddleware(AuditComponent):
    """Turns a challenge into a `Skip`. It is never solved."""

    def process_response(self, request: Request, response: Response) -> Response:
        if _is_challenge(response):
            page_url = require_http(request.url)
            if self.audit.site.serves(page_url) and page_url.path != "/robots.txt":
                raise challenge(response)
        return response


def challenge(response: Response) -> Skip:
    """Return the outcome of a response that is a bot challenge."""
    return Skip(Reason.CHALLENGE, Message("challenge", path=urlsplit(response.url).path), response.status)


def _is_challenge(response: Response) -> bool:
    if header(response, "Cf-Mitigated") == "challenge" or header(response, "X-Amzn-Waf-Action"):
        return True
    if response.status not in _STATUSES:
        return False
    file = File(response.body, response.url, header(response, "Content-Type"))
    return format_of(file).is_web and read(file).is_challenge


_DENIALS_IN_A_ROW = 10
_DENIALS_AT_THE_END = 3


class BanMiddleware(AuditComponent):
    """Requests the start page again after many denials, and gives up if that is denied too."""

    def set_up(self) -> None:
        self._denials = 0
        self.crawler.signals.connect(self._check_at_the_end, signals.spider_idle)

    async def process_response(self, request: Request, response: Response) -> Response:
        visit = request.meta.get(VISIT)
        # Most folders and some collections are closed, and that says nothing of a firewall.
        if visit and not purpose_of(request) and visit.role != "probe" and visit.budget != "api":
            self._denials = self._denials + 1 if response.status in DENIALS else 0
            if self._denials == _DENIALS_IN_A_ROW and (ban := await self._ask_now()):
                raise ban
        return response

    async def _ask_now(self) -> Skip | None:
        try:
            return _ban_in(await self.crawler.engine.download_async(self._probe()))
        except IgnoreRequest:
            return None

    def _check_at_the_end(self) -> None:
        if self._denials >= _DENIALS_AT_THE_END and not self.audit.stop.cause:
            self.crawler.engine.crawl(self._probe().replace(callback=self._on_response, errback=self._on_failure))
            raise DontCloseSpider

    def _probe(self) -> Request:
        self._denials = 0
        meta = {"dont_retry": True, "dont_cache": True, "handle_httpstatus_all": True}
        return request_to(self.audit.site.home.url, meta, dont_filter=True)

    def _on_response(self, response: Response) -> None:
        if ban := _ban_in(response):
            self.audit.stop.trigger(ban)

    def _on_failure(self, failure: Failure) -> None:
        if isinstance(failure.value, Skip):
            self.audit.stop.trigger(failure.value)


def _ban_in(start_page: Response) -> Skip | None:
    status = start_page.status
    return Skip(Reason.GAVE_UP, Message("banned", status=status), status) if status in DENIALS else None
