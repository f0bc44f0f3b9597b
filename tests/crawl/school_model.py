"""A school's site that knows what it exposes, and the troubles that a server can have."""

import itertools
import secrets
from functools import cached_property

from tests.support.server import Answer, page, plain, prose, redirect

HOST_ADDRESS = "support@hosting.example.net"
NOT_FOUND = Answer("Nicht gefunden", 404)
SOFT_404 = page("Diese Seite wurde leider nicht gefunden.", "/")
NOTICE = f"<html lang='en-US'><title>Back soon</title><p>We will be right back. Questions? {HOST_ADDRESS}</html>"
LOGIN = f"<html><title>Anmeldung</title><form>Benutzer <input> Kennwort <input></form><p>{HOST_ADDRESS}</html>"
ANUBIS = (
    "<html><title>Oh noes!</title><img src='/.within.website/x/cmd/anubis/static/img/reject.webp'>"
    "<p>Access Denied: error code 9e4edb5b6b850c41.<footer>Protected by Anubis</footer></html>"
)
F5 = (
    "<html><head><title>Request Rejected</title></head><body>The requested URL was rejected. Please consult with your "
    "administrator.<br><br>Your support ID is: 4045204596866416688"
    "<br><br><a href='javascript:history.back();'>[Go Back]</a>"
)


def php_error(path):
    return f"<br><b>Fatal error</b>: Uncaught Error: Class 'Db' not found in <b>/www{path}.php</b> on line <b>7</b>"


def consent(path):
    links = "".join(f"<a href='{path.partition('?')[0]}?wahl={choice}'>{choice}</a> " for choice in ("ja", "nein"))
    return f"<html><title>Hinweis</title><p>Bevor Sie {path} sehen, stimmen Sie bitte zu. {links}</html>"


def blocked(path):
    return f"<title>Sperre</title><p>Ihre Anfrage wurde abgewiesen. Vorgang f{secrets.token_hex(8)}0. {HOST_ADDRESS}"


def to_login(status):
    return lambda path: LOGIN if path.startswith("/zugang") else redirect("/zugang", status)


# Each gives the answer for a path.
WALLS = {
    "notice": lambda path: NOTICE,
    "consent": consent,
    "php error": php_error,
    "text with an id": blocked,
    "parked": lambda path: f"<p>Diese Adresse gehört unserem Kunden. {HOST_ADDRESS}" if path == "/" else NOT_FOUND,
    "notice, and 403 below it": lambda path: NOTICE if path == "/" else Answer(status=403),
    "plain text": lambda path: Answer("Bitte später wiederkommen", type="text/plain"),
    "301 to a login": to_login(301),
    "302 to a login": to_login(302),
    "301 to a login that names the page": lambda path: (
        LOGIN if "zugang" in path else redirect(f"/zugang?z={path}", 301)
    ),
    "301 to a notice at the start": lambda path: NOTICE if path == "/" else redirect("/", 301),
}


class School:
    """Pages with contacts, of which the start page links to all but the `unlinked`, and the files that pages link to.

    A file lies at a path of the site or at a URL of a second host. While `is_shut`, robots.txt forbids /intern/.
    """

    def __init__(self, serve, pages=5):
        self._numbers = itertools.count()
        self.texts, self.contacts, self.unlinked, self.removed = {}, {}, set(), {}
        self.files = {}  # the page that links to each
        self.tags = []  # archives, which the start page links to and the crawl samples
        self.is_shut = False
        self.trouble = lambda path: None  # the answer that takes a path's place, if any
        self.add_page("/")
        for _ in range(pages):
            self.add_page()
        self.site = serve({"/robots.txt": self._robots, "*": self._answer}, etags=True)
        self._serve, self.url = serve, self.site.url

    @cached_property
    def file_host(self):
        return self._serve({"*": lambda request: self._file(self.file_host.origin + request.path)})

    @property
    def below(self):
        return [path for path in self.texts if path != "/"]

    @property
    def online(self):
        return set().union(*self.contacts.values())

    def _word(self):
        return prose(next(self._numbers)).split()[1]

    def add_page(self, path=None):
        path = path or f"/{self._word()}"
        self.contacts[path] = set()
        self.rewrite(path)
        self.add_contact(path)
        return path

    def add_file(self, linking_page, folder):
        path = f"{folder}/telefonliste-{self._word()}.csv"
        self.files[path], self.contacts[path] = linking_page, set()
        return path

    def add_tag(self):
        self.tags.insert(0, path := f"/tag/{self._word()}")
        self.contacts[path] = set()
        return path

    def rewrite(self, path):
        self.texts[path] = " ".join(self._word() for _ in range(8))

    def add_contact(self, path):
        self.contacts[path].add(contact := f"{self._word()}@example.org")
        return contact

    def remove_file(self, path):
        del self.files[path]
        return self.contacts.pop(path)

    def remove_page(self, path, answer=NOT_FOUND):
        for file in [file for file, linking_page in self.files.items() if linking_page == path]:
            self.remove_file(file)
        del self.texts[path], self.contacts[path]
        self.removed[path] = answer

    def markup(self, path):
        links = [*(path for path in self.below if path not in self.unlinked), *self.tags] if path == "/" else ["/"]
        links += [file for file, linking_page in self.files.items() if linking_page == path]
        return page(f"{self.texts.get(path, path)}<p>" + "<p>".join(sorted(self.contacts[path])), *links)

    def _robots(self, request):
        return plain("User-agent: *\nDisallow: /intern/") if self.is_shut else NOT_FOUND

    def _file(self, path):
        if path not in self.files:
            return self.removed.get(path, NOT_FOUND)
        return Answer("\n".join([path, *sorted(self.contacts[path])]), type="text/csv")

    def _answer(self, request):
        path = request.path
        if (answer := self.trouble(path)) is not None:
            return answer(request) if callable(answer) else answer
        return self.markup(path) if path in self.texts or path in self.tags else self._file(path)


def below_start(wall):
    return lambda path: None if path == "/" else wall(path)


def only_at(answer, *paths):
    return lambda path: answer if path in paths else None
