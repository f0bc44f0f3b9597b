"""Has a release write its files: `python -m tests.released.make_fixtures CHECKOUT 0.1.0`. Needs faketime."""

import json
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from tests.released.school import CONFIG, LAST_WEEK, RULES, START, UNUSED_RULE, school
from tests.support.product import ROOT, SCHULCRAWLER, Product
from tests.support.server import Answer, Website, wait_until

SEARCHES = ("probe", "Müller", "0171 3920012", "elternrat", "ehemalig", "example.com")
MONDAYS = ("2026-11-02", "2026-11-09", "2026-11-16", "2026-11-23")


def main(checkout, target):
    product, site = Product(Path(tempfile.mkdtemp())), Website(school(1), etags=True)
    product.env |= {"PYTHONPATH": f"{ROOT / 'tests/support/guard'}:{checkout}", "GUARD_HTTP_PORT": str(site.port)}

    def start(*arguments, clock=()):
        return product.start(*clock, *SCHULCRAWLER, *arguments, cwd=product.folder)

    def crawl(out, *flags, clock=()):
        return start("crawl", START, "--out", out, "--delay", "0", *flags, clock=clock)

    crawl("complete").communicate()
    crawl("page_limit", "--max-pages", "3").communicate()
    (product.folder / "sites.toml").write_text(CONFIG)
    start("run", "sites.toml", "--out", "fleet").communicate()
    for name, rules, flags in (("masked", RULES, ("--mask", "--language", "de")), ("rules", RULES + UNUSED_RULE, ())):
        (product.folder / "rules.toml").write_text(rules)
        crawl(name, "--config", "rules.toml", *flags).communicate()
    for name, number in (("interrupted", signal.SIGTERM), ("killed", signal.SIGKILL)):
        site.routes, site.log[:] = school(1) | {"/brief.pdf": Answer(seconds=600)}, []
        process = crawl(name)
        wait_until(lambda: "/brief.pdf" in site.paths)
        process.send_signal(number)
        process.communicate()
    for week in range(1, LAST_WEEK + 1):
        site.routes = school(week)
        crawl("weeks", clock=("faketime", f"{MONDAYS[week - 1]} 05:00:00")).communicate()
    answers = {text: start("search", text, "--out", "weeks").communicate()[0] for text in SEARCHES}
    (product.folder / "searches.json").write_text(json.dumps(answers, indent=2, ensure_ascii=False) + "\n")
    site.close()
    shutil.copytree(product.folder, target, ignore=shutil.ignore_patterns("state", "*.lock", "rules.toml", "*-shm"))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(__file__).with_name(sys.argv[2]))
