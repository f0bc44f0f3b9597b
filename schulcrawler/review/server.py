"""Listens on loopback, lets in only the browser that has the link, and routes its requests."""

import asyncio
import re
import secrets
import socket
import threading
import webbrowser
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from schulcrawler.languages.wording import LANGUAGES, wording
from schulcrawler.review import auditing, checking, deciding, extracting, listing, recording, searching, sites
from schulcrawler.review.context import ASSETS, AUDITS, MAX_BYTES, OUT, POOL, explaining
from schulcrawler.review.own_audits import OwnAudits
from schulcrawler.runner.pool import Pool
from schulcrawler.system.desktop import has_desktop
from schulcrawler.system.errors import UsageError, describe
from schulcrawler.system.printable import say
from schulcrawler.system.signals import StopSignals

_HOST = "127.0.0.1"
# Any other name may be a stranger's that points at this machine. The port is free, so that an SSH tunnel works.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": f"{ASSETS['policy']}; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class AccessGuard:
    """Checks each request for the secret. That is in the path, as a browser would send a cookie to every port."""

    def __init__(self) -> None:
        self.secret = secrets.token_urlsafe(24)
        self._ticket: str | None = None

    def ticket(self) -> str:
        """Return a path that leads to the link once. Other users can read the command line of the browser."""
        self._ticket = f"/{secrets.token_urlsafe(24)}"
        return self._ticket

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        own_origin = f"http://{host}"
        # Browsers name the origin of every POST.
        origin = request.headers.get("Origin", own_origin if request.method in ("GET", "HEAD") else None)
        if _OWN_HOST.fullmatch(host) and origin == own_origin:
            if self._ticket and _is_same(request.path, self._ticket):
                self._ticket = None
                raise web.HTTPSeeOther(f"/{self.secret}/")
            if _is_same(request.path[1:].partition("/")[0], self.secret):
                return await handler(request)
        raise web.HTTPForbidden(text="\n".join(wording(language)("review.forbidden") for language in LANGUAGES))

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)


def application(out: Path, guard: AccessGuard) -> web.Application:
    """Return the review page with its routes."""
    app = web.Application(middlewares=[guard.check, explaining], client_max_size=MAX_BYTES + 1)
    app[OUT], app[POOL] = out, Pool()
    app[AUDITS] = OwnAudits(app[POOL])
    app[searching.QUERIES] = {}
    app.on_cleanup.append(lambda app: app[AUDITS].close())
    app.on_response_prepare.append(guard.add_headers)
    root = f"/{guard.secret}/{{language:{'|'.join(LANGUAGES)}}}"
    app.add_routes(
        [
            web.get(f"/{guard.secret}{{slash:/?}}", sites.entrance),
            web.get(f"{root}/", sites.overview),
            web.get(f"{root}/site/{{site}}/", sites.site),
            web.get(f"{root}/site/{{site}}/findings.xlsx", sites.sheet),
            web.post(f"{root}/site/{{site}}/decide", deciding.decide),
            web.post(f"{root}/site/{{site}}/undo", deciding.undo),
            web.post(f"{root}/site/{{site}}/restore", deciding.restore),
            web.get(f"{root}/site/{{site}}/record", recording.record),
            web.get(f"{root}/record", recording.record),
            web.post(f"{root}/site/{{site}}/check", checking.check),
            web.get(f"{root}/audits", auditing.screen),
            web.post(f"{root}/audits/start", auditing.start),
            web.post(f"{root}/audits/stop", auditing.stop),
            web.post(f"{root}/audits/add", listing.add),
            web.post(f"{root}/site/{{site}}/settings", listing.change),
            web.post(f"{root}/site/{{site}}/watch", listing.watch),
            web.post(f"{root}/site/{{site}}/relist", listing.relist),
            web.post(f"{root}/site/{{site}}/take-off", listing.take_off),
            web.get(f"{root}/search", searching.results),
            web.post(f"{root}/search", searching.ask),
            web.get(f"{root}/extract", extracting.form),
            web.post(f"{root}/extract", extracting.results),
        ]
    )
    return app


async def serve(out: Path, port: int, *, opens_browser: bool) -> None:
    """Serve the review page until Ctrl-C."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        cause = describe(error.errno or 0)
        raise UsageError(f"cannot listen on port {port}: {cause}; without --port, a free one is taken") from None
    guard, stop = AccessGuard(), asyncio.Event()
    StopSignals(asyncio.get_running_loop(), stop.set)
    # A log of requests would hold the secret.
    runner = web.AppRunner(application(out, guard), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        origin = f"http://{_HOST}:{listener.getsockname()[1]}"
        say(f"Review page: {origin}/{guard.secret}/")
        say("Whoever has this link on this machine sees the findings. Ctrl-C ends it.")
        # With no desktop, a text browser would take over the terminal.
        if opens_browser and has_desktop():
            threading.Thread(target=webbrowser.open, args=[origin + guard.ticket()], daemon=True).start()
        await stop.wait()
    finally:
        await runner.cleanup()
