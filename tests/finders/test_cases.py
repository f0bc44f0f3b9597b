"""The project's own model-labelled cases. Each gives either the spelling or the value of every match."""

import json
from pathlib import Path
from typing import Any

import pytest

import schulcrawler

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for line in path.read_bytes().splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_case(case: dict[str, Any]) -> None:
    find = getattr(schulcrawler, f"find_{case['kind']}s")
    matches = find(case["text"], **({"region": case["region"]} if "region" in case else {}))
    if "values" in case:
        assert [match.value for match in matches] == case["values"]
    else:
        assert [match.raw for match in matches] == case["expect"]
