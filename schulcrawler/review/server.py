"""Listens on loopback until it is told to stop, and routes the requests."""

import asyncio
import os
import signal
import socket
import sys
import threading
import webbrowser
from pathlib import Path

from aiohttp import web

from schulcrawler.languages.wording import LANGUAGES
from schulcrawler.review import checking, deciding, extracting, searching, sites
from schulcrawler.review.access import AccessGuard
from schulcrawler.review.context import OUT, POOL, explaining
from schulcrawler.runner.pool import Pool
from schulcrawler.system.errors import UsageError
from schulcrawler.system.printable import say

_HOST = "127.0.0.1"


def application(out: Path, guard: AccessGuard) -> web.Application:
    """Return the review page with its routes."""
    app = web.Application(middlewares=[guard.check, explaining], client_max_size=extracting.MAX_BYTES + 1)
    app[OUT], app[POOL] = out, Pool()
    app.on_cleanup.append(lambda app: app[POOL].close())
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
            web.post(f"{root}/site/{{site}}/check", checking.check),
            web.get(f"{root}/search", searching.form),
            web.post(f"{root}/search", searching.results),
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
        cause = os.strerror(error.errno or 0)
        raise UsageError(f"cannot listen on port {port}: {cause}; without --port, a free one is taken") from None
    guard, stop = AccessGuard(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    # A log of requests would hold the secret.
    runner = web.AppRunner(application(out, guard), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        origin = f"http://{_HOST}:{listener.getsockname()[1]}"
        say(f"Review page: {origin}/{guard.secret}/")
        say("Whoever has this link on this machine sees the findings. Ctrl-C ends it.")
        # With no desktop, a text browser would take over the terminal.
        if opens_browser and (sys.platform == "darwin" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}):
            threading.Thread(target=webbrowser.open, args=[origin + guard.ticket()], daemon=True).start()
        await stop.wait()
    finally:
        await runner.cleanup()
