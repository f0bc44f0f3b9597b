import tomllib

from schulcrawler.finders.kinds import selectable_kinds
from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.readers.ocr.client import read_pictures
from tests.readers.documents.files import DEMO, read

ANSWER = tomllib.loads((DEMO.parents[1] / "tests" / "demo_documents_answer.toml").read_text("utf-8"))


def test_the_demo_documents_give_the_written_answer():
    found, skipped = set(), set()
    for file in DEMO.iterdir():
        path, content = f"/dokumente/{file.name}", read(file.read_bytes(), ocr=True)
        read_pictures(content)
        hits = [hit for kind in selectable_kinds() for hit in scan(content, kind, ScanOptions(path=path))]
        found |= {(hit.kind, hit.value, "low" if hit.doubt else "high", path) for hit in hits}
        if content.obstacle:
            skipped.add(path)
    findings = ANSWER["finding"]
    assert found == {(one["kind"], one["value"], one["confidence"], page) for one in findings for page in one["pages"]}
    assert skipped == {entry["path"] for entry in ANSWER["skipped"]}
