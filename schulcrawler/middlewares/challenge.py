"""Recognises a bot challenge that comes with an error status, before it is retried."""

from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response

from schulcrawler.components import AuditComponent, require_http
from schulcrawler.handlers.responses import header
from schulcrawler.languages.wording import Message
from schulcrawler.model.outcomes import Reason, Skip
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
    return Skip(Reason.CHALLENGE, Message("challenge", path=urlsplit(response.url).path), response.status)


def _is_challenge(response: Response) -> bool:
    if header(response, "Cf-Mitigated") == "challenge" or header(response, "X-Amzn-Waf-Action"):
        return True
    if response.status not in _STATUSES:
        return False
    file = File(response.body, response.url, header(response, "Content-Type"))
    return format_of(file).is_web and read(file).is_challenge
