"""Accuracy and cost of reading pictures, through `extract`'s own steps. All times are processor time."""

import os
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from statistics import median

from benchmarks.picture_set import FONTS, Sample, samples
from benchmarks.rig import SCHULCRAWLER, checkouts, measure
from schulcrawler.finders.scan import ScanOptions, scan
from schulcrawler.model import Content, Segment
from schulcrawler.readers.formats import File, ReadOptions
from schulcrawler.readers.ocr.client import ocr_workers, pictures_to_read, read_pictures
from schulcrawler.readers.ocr.pixels import pixels_of
from schulcrawler.readers.read import read
from schulcrawler.readers.workers.pool import workers

SEED, ROUNDS = 2, 8  # The reader was tuned on seed 1.
_MODELS = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
_STOCK_MODELS = {"Det": "PP-OCRv6_det_small", "Cls": "ch_ppocr_mobile_v2.0_cls_mobile", "Rec": "PP-OCRv6_rec_small"}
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
    yield f"  {sum(map(sum, seconds.values())):.0f} s in all"
    yield f"Marks: {_MARKS}"


def _judge(sample: Sample) -> Counter[str]:
    content = read(File(sample.body, f"sample.{sample.suffix}"), ReadOptions(ocr=True))
    read_pictures(content)
    return _tally(sample, content)


def stock_rapidocr() -> Iterator[str]:
    """The same pixels and the same finders, with RapidOCR's own code at its defaults on one thread."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    # It would download a model that is not named.
    paths = {f"{step}.model_path": str(_MODELS / f"{name}.onnx") for step, name in _STOCK_MODELS.items()}
    threads = {f"EngineConfig.onnxruntime.{side}_op_num_threads": 1 for side in ("intra", "inter")}
    engine = RapidOCR(params={"Global.log_level": "error", **paths, **threads})
    tally, began = Counter[str](), time.process_time()
    for sample in samples(SEED, ROUNDS):
        pictures = pictures_to_read(read(File(sample.body, f"sample.{sample.suffix}"), ReadOptions(ocr=True)))
        readings = (engine(pixels_of(body, picture)[..., ::-1].copy()) for body, picture in pictures)
        lines = (line for reading in readings for line in getattr(reading, "txts", None) or ())
        tally += _tally(sample, Content("asset", [Segment("\n".join(lines), ocr=True)]))
    yield f"Stock RapidOCR: {_accuracy(tally)}; {time.process_time() - began:.0f} s in all"


def own_files() -> Iterator[str]:
    """Real files may not be part of the repository, so PICTURES names a folder of them."""
    if not (folder := os.environ.get("PICTURES")):
        return
    for name, checkout in checkouts():
        with tempfile.TemporaryDirectory() as out:
            cost = measure(*SCHULCRAWLER, "crawl", Path(folder).resolve(), "--out", out, checkout=checkout)
        yield f"An audit of {folder}, {name}: {cost.seconds:.1f} s, {cost.peak_mb:.0f} MB"


def _tally(sample: Sample, content: Content) -> Counter[str]:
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
    return [Path("/proc", str(worker.process.pid)) for worker in (*workers().workers, *ocr_workers().workers)]


def _workers_seconds() -> float:
    # After the name come the state and ten further fields, and then the user and system time.
    fields = ((worker / "stat").read_text().rpartition(")")[2].split() for worker in _workers())
    return sum(int(stat[11]) + int(stat[12]) for stat in fields) / os.sysconf("SC_CLK_TCK")
