"""The worker's own side: answers requests on standard input until its parent goes."""

import os
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

from msgspec import msgpack

from schulcrawler.readers.documents.dispatch import read_document
from schulcrawler.readers.documents.protocol import Request, receive, send


def serve() -> None:
    answers = _take_standard_output()
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    send(answers, b"ready")
    while True:
        request = msgpack.decode(requests.get(), type=Request)
        _cap_memory(request.limits.memory_bytes)
        send(answers, msgpack.encode(read_document(request.body, request.url, request.content_type, request.limits)))


def _take_standard_output() -> IO[bytes]:
    """Keep the pipe for answers, and send whatever a library prints to nowhere."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())
    os.dup2(nowhere, sys.stderr.fileno())
    return answers


def _listen(requests: SimpleQueue[bytes]) -> None:
    """Runs in a thread, to notice the parent's death even while a parser is stuck."""
    try:
        while True:
            requests.put(receive(sys.stdin.buffer))
    finally:
        os._exit(0)


def _cap_memory(size: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the document.
    with suppress(ValueError, OSError):  # A lower cap is already in force, or the system has none.
        resource.setrlimit(resource.RLIMIT_AS, (size, resource.getrlimit(resource.RLIMIT_AS)[1]))


if __name__ == "__main__":
    serve()
