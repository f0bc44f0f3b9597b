"""The sentences that explain a reason. They are stored as a code with its fields, so any language can word them."""

from enum import Enum
from typing import Any, Self

from schulcrawler.model import Obstacle


class Cause(Enum):
    """What happened to a URL or a crawl, as an English sentence with slots. Its code is its name in lower case."""

    TEXT = "{text}"  # needs no translation, such as a URL pattern
    HTTP_STATUS = "HTTP {status}"
    # Connections
    NO_RESPONSE_IN_TIME = "No whole answer within {seconds} s"
    UNTRUSTED_CERTIFICATE = (
        "The certificate of {host} is not trusted: {why}. "
        "If your own certificate authority signed it, name that with the option ca_file"
    )
    INCOMPLETE_CHAIN = (
        "The certificate of {host} leads to no known authority. Most likely the server does not send its intermediate "
        "certificate, which browsers fetch for themselves: have the host install the full chain. "
        "Until then, or if your own certificate authority signed it, name the missing one with the option ca_file"
    )
    INVALID_CERTIFICATE = "The certificate of {host} is not valid: {why}. Have the host replace it"
    OLD_TLS = "The server offers only TLS 1.1 or older, which browsers refuse too; have the host switch on TLS 1.2"
    NO_SHARED_CIPHER = (
        "The server accepts none of the TLS versions and ciphers that browsers offer, or has no certificate for this "
        "name; have the host check its TLS settings"
    )
    NO_TLS = "No TLS connection came about; does the site speak https?"
    UNKNOWN_HOST = "The host name {host} was not found"
    CUT_OFF = "The answer was cut off or could not be unpacked"
    DISCONNECTED = "The server closed the connection without an answer"
    CONNECTION_REFUSED = "Connection refused"
    CONNECTION_RESET = "Connection reset by peer"
    NO_CONNECTION = "The server could not be reached: {why}"
    UNREACHABLE = "The server could not be reached"
    NOT_HTTP = "The answer is not valid HTTP"
    CONFLICTING_HEADER = "The answer gives different values for the header {header}, which browsers refuse too"
    HEADERS_TOO_LARGE = (
        "The answer has over {kilobytes} KB of headers, which browsers refuse too; the longest is {header}"
    )
    PROXY_UNREACHABLE = "The proxy could not be reached; check the option proxy"
    PROXY_LOGIN = (
        "The proxy asks for a login (HTTP 407); give it in the option proxy, as http://user:password@host:port"
    )
    PROXY_REFUSAL = "The proxy did not connect to the site (HTTP {status})"
    PROXY_UNUSED = "{cause} ({variable} is set but never used; if your network needs a proxy, give the option proxy)"
    # Responses
    TOO_MANY_REDIRECTS = "More than {count} redirects"
    REDIRECT_TO = "Redirects to {url}"
    REDIRECT_FROM = "Redirect from {url}"
    OVER_SIZE_LIMIT = "Over {megabytes} MB ({option})"
    OVER_SIZE_LIMIT_UNPACKED = "Unpacked, it is over max_document_mb"
    SITEMAP_CUT = "Only its first {count} entries were read"
    SITEMAP_LIMIT = "More than {count} sitemap files"
    FEED_LIMIT = "More feeds or pages of an API than a tenth of max_assets"
    GIVEN_BY_API = "Its content was read from the API"
    NO_API_ANSWER = "The answer is not this API's JSON"
    EMPTY_RESPONSE = "The answer is empty"
    CHALLENGE = (
        "A bot challenge stands in for the page {path}. "
        "Have the site's bot protection admit the user agent schulcrawler, or exclude this page"
    )
    ROBOTS_UNREACHABLE = "{cause} when asking for robots.txt"
    FILE_NOT_OPENED = "The file cannot be opened: {why}"
    OUT_OF_FOLDER = "It leads out of the folder"
    # Walls
    WALL_OF_ONE_TEXT = "{count} pages that differed before now show one text, such as a notice or a login"
    WALL_OF_NOTHING = "Most of the site is gone ({count} pages), and nothing has taken its place"
    WALL_OF_A_FAULT = "An error message or a notice of the server stands in for the page"
    WALL_IN_A_FILE = "A web page stands in for the file"
    BREAKS_OFF = "The page breaks off before its end"
    # Files inside a file
    IN_PART = "{part}: {cause}"
    MORE_PARTS = "{count} more parts were not read"
    BOTH = "{first}; {second}"
    # Rendering
    NEEDS_CLICK = "Only a click would decode a mail link, so its address was not read"
    TOO_MANY_REQUESTS = "The page makes more than {count} requests"
    PAGE_REQUEST_FAILED = "A request of the page failed: {cause}"
    SCRIPT_BARRED = "It needs a script or data that robots.txt, within or exclude bars"
    SCRIPT_ELSEWHERE = "It needs another host's scripts; see render_hosts"
    PAGE_LEFT = "A script left the page"
    BROWSER_TIMEOUT = "The browser did not finish within {seconds} s"
    BROWSER_CRASH = "The browser crashed on this page, or a script left it"
    RENDERED_TOO_LARGE = "Rendered, the page is over max_page_mb"
    # Scrapy components
    FAULT = "A fault in schulcrawler: {error}"
    FAULT_AT = "A fault in schulcrawler: {error} in {file}, line {line}"
    NOT_STORED = "The page did not reach the store; check ITEM_PIPELINES"
    DROPPED = "A middleware, callback or pipeline of your own dropped it"
    # The crawl as a whole
    LONG_RETRY_AFTER = "The server asks for a pause of {seconds} s, and we wait {most} s at most"
    LONG_CRAWL_DELAY = "robots.txt asks for a pause of {seconds} s, and we wait {most} s at most"
    FAILURES_IN_A_ROW = "{count} URLs in a row failed, the last with: {cause}"
    BANNED = "The server now refuses every URL, the start page too (HTTP {status})"
    NOTHING_TO_READ = "There is no page or document to read"
    START_FORBIDDEN = "robots.txt forbids the start page. To let the audit in, add the lines {lines}"
    START_STATUS = "The start page answers with HTTP {status}"
    START_NEEDS_LOGIN = "The start page answers with HTTP 401; give its user and password with the option login"
    START_REJECTS_LOGIN = "The start page answers with HTTP 401; it does not accept what the option login gives"
    START_LEAVES_SITE = "The start page leaves the site. {cause}"
    START_ONLY_FORWARDS = "The start page only leads to {url}, which was not read ({cause})"
    START_TOO_LATE = "The time was up before the first page was read"
    START_NOT_READ = "The start page was not read: {cause}"

    def __call__(self, **fields: object) -> "Detail":
        return Detail(self.name.lower(), fields)


class Detail(str):
    """An English sentence that knows its code and its fields. A field is a text or another Detail."""

    __slots__ = ("code", "fields")
    code: str
    fields: dict[str, str]

    def __new__(cls, code: str, fields: dict[str, object] | None = None) -> Self:
        texts = {name: value if isinstance(value, str) else str(value) for name, value in (fields or {}).items()}
        name = code.upper()
        detail = super().__new__(
            cls, (Cause[name] if name in Cause.__members__ else Obstacle[name]).value.format(**texts)
        )
        detail.code, detail.fields = code, texts
        return detail

    def __reduce__(self) -> tuple[Any, ...]:
        return Detail, (self.code, self.fields)

    @staticmethod
    def of(text: str) -> "Detail":
        """Takes a Detail, an Obstacle, or any other text."""
        if isinstance(text, Obstacle):
            return Detail(text.name.lower())
        return text if isinstance(text, Detail) else Cause.TEXT(text=text)

    @property
    def codes(self) -> set[str]:
        """Its own, and those of the details inside it."""
        return {self.code}.union(*(part.codes for part in self.fields.values() if isinstance(part, Detail)))

    def as_stored(self) -> dict[str, Any]:
        fields = {
            name: part.as_stored() if isinstance(part, Detail) else str(part) for name, part in self.fields.items()
        }
        return {"code": self.code, **fields}

    @staticmethod
    def from_stored(stored: dict[str, Any]) -> "Detail":
        fields = {name: Detail.from_stored(part) if isinstance(part, dict) else part for name, part in stored.items()}
        return Detail(fields.pop("code"), fields)
