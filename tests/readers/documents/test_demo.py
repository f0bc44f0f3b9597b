import tomllib

from schulcrawler.model import Scope
from schulcrawler.readers.ocr.client import read_pictures
from tests.readers.documents.files import DEMO, read
from tests.support.scans import scan_domains, scan_emails, scan_phones, scan_urls

ANSWER = tomllib.loads((DEMO.parents[1] / "tests" / "demo_documents_answer.toml").read_text("utf-8"))


SCOPE = Scope()


def test_the_demo_documents_give_the_written_answer():
    found, skipped = set(), set()
    for file in DEMO.iterdir():
        path, content = f"/dokumente/{file.name}", read(file.read_bytes(), ocr=True)
        read_pictures(content)
        hits = (
            scan_emails(content) + scan_phones(content, "DE") + scan_urls(content, SCOPE) + scan_domains(content, SCOPE)
        )
        found |= {(hit.kind, hit.value, "low" if hit.doubt else "high", path) for hit in hits}
        if content.obstacle:
            skipped.add(path)
    findings = ANSWER["finding"]
    assert found == {(one["kind"], one["value"], one["confidence"], page) for one in findings for page in one["pages"]}
    assert skipped == {entry["path"] for entry in ANSWER["skipped"]}
