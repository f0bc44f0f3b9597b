"""Accuracy and cost of reading pictures, through `extract`'s own steps. All times are processor time."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.picture_set import FONTS, Sample, samples
from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.readers.formats import File, ReadOptions
from schulcrawler.readers.ocr.client import read_pictures
from schulcrawler.readers.read import read

SEED, ROUNDS = 2, 8  # The reader was tuned on seed 1.
_MARKS = "92% right, under 3% wrong and certain, 3 s a scanned page, 0.3 s a small picture, under 1,000 MB"


def generated_set() -> Iterator[str]:
    if not (FONTS / "liberation").is_dir():
        sys.exit("This row needs: apt install fonts-liberation fonts-dejavu-core")
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    seconds: dict[str, list[float]] = defaultdict(list)
    _judge(next(samples(SEED + 1, 1)))  # starts the workers
    for sample in samples(SEED, ROUNDS):
        before = _workers_seconds()
        tallies[sample.sort] += _judge(sample)
        seconds[sample.sort].append(_workers_seconds() - before)
    for sort, tally in tallies.items():
        times = seconds[sort]
        yield f"{len(times)} {sort}: {_accuracy(tally)}; median {median(times):.2f} s, at most {max(times):.2f} s"
    peak = max(int((worker / "status").read_text().split("VmHWM:")[1].split()[0]) for worker in _workers())
    yield f"All: {_accuracy(sum(tallies.values(), Counter[str]()))}; peak memory {peak / 1000:.0f} MB"
    yield f"Marks: {_MARKS}"


def _judge(sample: Sample) -> Counter[str]:
    content = read(File(sample.body, f"sample.{sample.suffix}"), ReadOptions(ocr=True))
    read_pictures(content)
    hits = [hit for kind in ("email", "phone") for hit in scan(content, kind, ScanOptions(region="DE"))]
    found, certain = {hit.value for hit in hits}, {hit.value for hit in hits if not hit.doubt}
    return Counter(
        contacts=len(sample.contacts),
        right=len(found & sample.contacts),
        certain=len(certain & sample.contacts),
        wrong=len(certain - sample.contacts),
    )


def _accuracy(tally: Counter[str]) -> str:
    def share(name: str) -> str:
        return f"{tally[name]} ({tally[name] / max(tally['contacts'], 1):.1%})"

    return (
        f"of {tally['contacts']} contacts {share('right')} right, {share('certain')} right and certain, "
        f"{share('wrong')} wrong and certain"
    )


def _workers() -> list[Path]:
    return [Path("/proc", child) for child in Path("/proc/thread-self/children").read_text().split()]


def _workers_seconds() -> float:
    # After the name come the state and ten further fields, and then the user and system time.
    fields = ((worker / "stat").read_text().rpartition(")")[2].split() for worker in _workers())
    return sum(int(stat[11]) + int(stat[12]) for stat in fields) / os.sysconf("SC_CLK_TCK")
