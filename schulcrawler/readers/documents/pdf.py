"""PDF."""

import pypdfium2

from schulcrawler.readers.documents.collector import Collector


def read_pdf(body: bytes, collector: Collector) -> None:
    with pypdfium2.PdfDocument(body) as document:
        for number, page in enumerate(document, 1):
            collector.add_text(page.get_textpage().get_text_range().replace("\r\n", "\n"), "text", f"page {number}")
