"""The page worker's own side."""

import gc

from schulcrawler.readers.documents.child import serve
from schulcrawler.readers.formats import File
from schulcrawler.readers.read import read

if __name__ == "__main__":
    read(File(b"<!doctype html><p>"))  # Pages are sent only once the reader is loaded.
    gc.freeze()
    serve(lambda request: read(request.file))
