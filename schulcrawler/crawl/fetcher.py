"""The only way to the network: scope, robots.txt, pace, retries and redirects hold for every request."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from schulcrawler.config.options import Options
from schulcrawler.config.scope import FOLDER_ORIGIN, Address, Site, address_of, resolve
from schulcrawler.crawl import robots
from schulcrawler.crawl.cookies import cookie_header, with_cookies_of
from schulcrawler.crawl.headers import header
from schulcrawler.crawl.robots import Robots
from schulcrawler.crawl.throttle import REFUSALS, Throttle
from schulcrawler.handlers.folder import Folder
from schulcrawler.handlers.limits import Intake
from schulcrawler.model.outcomes import MAX_WAIT, Reason, Skip
from schulcrawler.readers.web import read_web

MAX_REDIRECTS = 5
REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Errand:
    """How one URL is asked for."""

    headers: Callable[[Address], Mapping[str, str]] = lambda address: {}
    before_hop: Callable[[Address, int], None] = lambda target, status: None
    is_exempt: Callable[[Address], bool] = lambda address: False  # from scope and robots.txt
    may_leave_prefix: bool = False
    is_paced: bool = True  # A rendering holds one turn for all its requests.
    may_retry: bool = True
    keeps_cookies: bool = False  # for the rest of the audit, not only for this chain of redirects
    is_large: bool = False
    cut_at: int | None = None
    post: bytes | None = None


class Fetcher:
    def __init__(self, crawler: Crawler, site: Site, options: Options) -> None:
        self._crawler = crawler
        self._site = site
        self._options = options
        self.folder = site.folder and Folder(site.folder, Path(options.out).expanduser())
        self.throttle = Throttle(crawler.settings, 0 if site.folder else options.delay, options.concurrency)
        self._cookies: dict[str, str] = {}
        self._robots: dict[str, Robots] = {}
        self._robots_line = asyncio.Lock()

    @property
    def is_closing(self) -> bool:
        """Scrapy itself is ending the crawl, for a `CLOSESPIDER_*` setting or a signal."""
        return self._crawler.engine.needs_backout()

    async def get(self, address: Address, errand: Errand) -> Response:
        """The answer at the end of all redirects, whatever its status. Raises `Skip` if there is none."""
        url, cookies = address.url, self._cookies
        for _ in range(MAX_REDIRECTS + 1):
            await self._admit(address, url, errand)
            is_own = self._site.serves(address)
            headers = {**errand.headers(address), **cookie_header(cookies if is_own else {})}
            response = await self._ask(address, url, errand, headers)
            if is_own and b"Set-Cookie" in response.headers:
                cookies = with_cookies_of(response, cookies)
                self._cookies = cookies if errand.keeps_cookies else self._cookies
            location = header(response, "Location") if response.status in REDIRECTS else ""
            target_url = (location and resolve(location, url)) or ""
            if not (target := address_of(target_url)):
                return response
            # A session id in the target stays in this one request, or the site would redirect for ever.
            address, url = target, target.origin + "/" + target_url.partition("#")[0].split("/", 3)[3]
            errand.before_hop(address, response.status)
            if response.status not in (307, 308):
                errand = replace(errand, post=None)
        raise Skip(Reason.REDIRECT_LOOP, f"More than {MAX_REDIRECTS} redirects")

    def known_refusal(self, address: Address) -> Skip | None:
        """Why the address will not be asked for, as far as that is clear without a request."""
        if reason := self._site.refusal(address):
            return Skip(Reason(reason))
        return self.known_robots(address).refusal(address.url)

    def known_robots(self, address: Address) -> Robots:
        return self._robots.get(address.origin) or Robots()

    async def _admit(self, address: Address, url: str, errand: Errand) -> None:
        if errand.is_exempt(address):
            return
        reason = self._site.refusal(address)
        if reason and not (reason == "off_site" and errand.may_leave_prefix and self._site.serves(address)):
            raise Skip(Reason(reason))
        if refusal := (await self._robots_of(address, errand.is_paced)).refusal(url):
            raise refusal

    async def _robots_of(self, address: Address, is_paced: bool) -> Robots:
        if address.origin not in self._robots:
            # Within a turn we must not queue behind somebody who waits for the next one.
            async with self._robots_line if is_paced else nullcontext():
                if address.origin not in self._robots:
                    self._robots[address.origin] = await self._load_robots(address, is_paced)
        return self._robots[address.origin]

    async def _load_robots(self, address: Address, is_paced: bool) -> Robots:
        errand = Errand(is_exempt=lambda target: True, is_paced=is_paced, cut_at=robots.MAX_BYTES)
        try:
            response = await self.get(address._replace(path="/robots.txt", query=""), errand)
        except Skip as skip:
            return Robots() if skip.reason is Reason.OFF_SITE else Robots(failure=skip)
        if (failure := Skip(Reason.HTTP_ERROR, status=response.status)).is_outage:
            return Robots(failure=failure)
        if response.status >= 300:
            return Robots()
        rules = Robots.parse(response.body)
        if not self.folder:
            self.throttle.raise_floor(rules.crawl_delay)
            if rules.crawl_delay > max(MAX_WAIT, self._options.delay):
                detail = f"robots.txt asks for a pause of {rules.crawl_delay:g} s, and we wait {MAX_WAIT} s at most"
                return Robots(failure=Skip(Reason.GAVE_UP, detail))
        return rules

    async def _ask(self, address: Address, url: str, errand: Errand, headers: Mapping[str, str]) -> Response:
        """A refusal earns two more tries, another outage one."""
        tries_left = 2 if errand.may_retry and not self.folder else 0
        is_retry = False
        while True:
            intake = Intake(self._options, address.path, is_retry, errand.is_large, errand.cut_at)
            try:
                response = await self._download(address, url, errand, headers, intake)
            except Skip as skip:
                if not (skip.is_outage and tries_left == 2):
                    raise
            else:
                is_worth_retry = response.status in REFUSALS or (
                    response.status in (408, 500, 502, 504) and not is_retry
                )
                if not (tries_left and is_worth_retry):
                    return response
            tries_left -= 1
            is_retry = True

    async def _download(
        self, address: Address, url: str, errand: Errand, headers: Mapping[str, str], intake: Intake
    ) -> Response:
        request = Request(
            url,
            method="GET" if errand.post is None else "POST",
            headers=headers,
            body=errand.post,
            meta={"intake": intake, "verbatim_url": True, "folder": address.origin == FOLDER_ORIGIN and self.folder},
        )
        async with self.throttle.turn() if errand.is_paced else nullcontext():
            if self.is_closing:
                raise Skip(Reason.INTERRUPTED)
            try:
                response = await self._crawler.engine.download_async(request)
            except Skip as skip:
                if skip.reason is Reason.TIMEOUT:
                    self.throttle.back_off()
                raise
            if self._site.serves(address):
                if address.path != "/robots.txt":
                    _check_for_challenge(response)
                self.throttle.observe(response, request.meta.get("download_latency", 0))
        return response


def challenge(response: Response) -> Skip:
    advice = "Have the site's bot protection admit the user agent schulcrawler, or exclude this page"
    path = urlsplit(response.url).path
    return Skip(Reason.CHALLENGE, f"A bot challenge stands in for the page {path}. {advice}", response.status)


def _check_for_challenge(response: Response) -> None:
    if header(response, "Cf-Mitigated") == "challenge" or header(response, "X-Amzn-Waf-Action"):
        raise challenge(response)
    if response.status in (401, 403, 405, 429, 503):
        content = read_web(response.body, response.url, header(response, "Content-Type"))
        if content and content.is_challenge:
            raise challenge(response)
