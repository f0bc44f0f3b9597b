"""The OCR worker's own side: serves one picture a request."""

import os

from schulcrawler.readers.workers.child import serve


def main() -> None:
    """Load the models, and serve."""
    # By default, NumPy's linear algebra starts a thread for each core as it is loaded.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from schulcrawler.readers.ocr.reader import PictureReader

    serve(PictureReader().read)


if __name__ == "__main__":
    main()
