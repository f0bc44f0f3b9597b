"""The worker's own side: serves the requests on standard input until its parent goes."""

import os
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import IO

from msgspec import msgpack

from schulcrawler.model import Content
from schulcrawler.readers.documents.dispatch import read_document
from schulcrawler.readers.formats import FORMATS
from schulcrawler.readers.workers.protocol import ReadRequest, receive, send
from schulcrawler.system.printable import discard
from schulcrawler.system.processes import cap_memory, take_pipes


def main() -> None:
    """Load the document readers, and serve."""
    # A parser that cannot be imported must stop the worker here. Later, the error would be reported as a damaged file.
    for row in FORMATS:
        if row.reader:
            row.load_reader()
    serve(lambda request: read_document(request.file, request.options))


def serve(read: Callable[[ReadRequest], Content]) -> None:
    """Answer each request on standard input with what `read` makes of it."""
    discard(sys.stderr)  # From here on, nobody reads it.
    pipe, responses = take_pipes()
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    send(responses, b"ready")
    while True:
        request = msgpack.decode(requests.get(), type=ReadRequest)
        cap_memory(request.options.memory_bytes)
        send(responses, msgpack.encode(read(request)))


def _listen(pipe: IO[bytes], requests: SimpleQueue[bytes]) -> None:
    """Runs in a thread, to notice the parent's death even while a parser is stuck."""
    try:
        while True:
            requests.put(receive(pipe))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
