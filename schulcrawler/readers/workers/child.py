"""The worker's own side: serves the requests on standard input until its parent goes."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

from msgspec import msgpack

from schulcrawler.model import Content
from schulcrawler.readers.documents.dispatch import read_document
from schulcrawler.readers.formats import FORMATS
from schulcrawler.readers.workers.protocol import ReadRequest, receive, send


def main() -> None:
    """Load the document readers, and serve."""
    # A parser that cannot be imported must stop the worker here. Later, the error would be reported as a damaged file.
    for row in FORMATS:
        if row.reader:
            row.load_reader()
    serve(lambda request: read_document(request.file, request.options))


def serve(read: Callable[[ReadRequest], Content]) -> None:
    """Answer each request on standard input with what `read` makes of it."""
    responses = _take_standard_output()
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    send(responses, b"ready")
    while True:
        request = msgpack.decode(requests.get(), type=ReadRequest)
        _cap_memory(request.options.memory_bytes)
        send(responses, msgpack.encode(read(request)))


def _take_standard_output() -> IO[bytes]:
    """Keep the pipe for responses, and send whatever a library prints to nowhere."""
    responses = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())
    os.dup2(nowhere, sys.stderr.fileno())
    return responses


def _listen(requests: SimpleQueue[bytes]) -> None:
    """Runs in a thread, to notice the parent's death even while a parser is stuck."""
    try:
        while True:
            requests.put(receive(sys.stdin.buffer))
    finally:
        os._exit(0)


def _cap_memory(size: int) -> None:
    try:
        import resource
    except ImportError:  # on Windows
        return
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the document.
    with suppress(ValueError, OSError):  # A lower cap is already in force, or the system has none.
        resource.setrlimit(resource.RLIMIT_AS, (size, resource.getrlimit(resource.RLIMIT_AS)[1]))


if __name__ == "__main__":
    main()
