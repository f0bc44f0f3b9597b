"""A file that is dropped on the review page gets its verdict first."""

import json

from tests.readers.documents.files import pdf, shown
from tests.review.test_server import ask


def test_a_file_gets_its_verdict_first_and_pasted_text_none(review):
    link = f"{review()}de/extract?region=DE&kind=email"

    def html(body, query=""):
        return json.loads(ask(link + query, body)[1])["html"].strip()

    covered = html(pdf(shown("Handy 0171 3920012") + "80 696 70 14 re f"), "&file=brief.pdf")
    assert covered.startswith('<div id="file-verdict"')
    assert "So nicht veröffentlichen" in covered
    assert "+491713920012 (Seite 1, verdeckt)" in covered
    assert "Kann veröffentlicht werden" in html(b"Am Freitag ist Wandertag.", "&file=plan.txt")
    assert "file-verdict" not in html(b"Handy 0171 3920012")


def test_the_watch_list_of_a_listed_site_counts(product, review):
    product.out.mkdir(parents=True, exist_ok=True)
    (product.out / "namen.txt").write_text("Jonas Beispiel\n")
    (product.out / "sites.toml").write_text('[[site]]\nstart = "example.org"\nwatch = "namen.txt"\n')
    link = f"{review()}en/extract?region=DE&kind=email&file=plan.txt"
    assert "Do not publish" in ask(link, b"Jonas Beispiel hat gewonnen.")[1]
    assert "Fine to publish" in ask(link, b"Tilda Probe hat gewonnen.")[1]
    (product.out / "namen.txt").unlink()
    status, answer, _ = ask(link, b"Jonas Beispiel hat gewonnen.")
    assert (status >= 400, "namen.txt" in answer) == (True, True)
