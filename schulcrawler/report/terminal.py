"""The few lines that end an audit. Values are shown on a terminal only, since any other output may be a log."""

import sys
from collections.abc import Iterator
from pathlib import Path

from schulcrawler.findings.masking import mask_text
from schulcrawler.languages.wording import english
from schulcrawler.model import path_of
from schulcrawler.report.summary import CSV_NAME, HTML_NAME, JSON_NAME, SHEET_NAME, Highlight, Summary, unsought
from schulcrawler.system.extras import install_command
from schulcrawler.system.files import newest
from schulcrawler.system.printable import is_terminal, printable, say

_INVENTORY_NAMES = {"postal_address": "Organisations' addresses"}  # Homes are counted among the open findings.

Line = list[tuple[str, str]]  # pieces of text, each with its Rich style

_STYLES = {"high": "bold red", "medium": "yellow", "low": "blue", "failed": "bold red", "partial": "bold yellow"}
_LISTED_PAGES = 5


def print_summary(summary: Summary, *, next_step: str | None = None) -> None:
    """Print the result of an audit. `next_step` is a command line to suggest."""
    on_terminal = is_terminal(sys.stdout)
    lines = [*_outcome(summary), *_findings(summary, on_terminal), *_coverage(summary, on_terminal), *_files(summary)]
    if next_step:
        lines.append([("Next: ", "bold"), (next_step, "")])
    if not on_terminal:
        for line in lines:
            say("".join(text for text, _ in line))
        return
    from rich.console import Console
    from rich.text import Text

    safe = ([(printable(text), style) for text, style in line] for line in lines)
    # Soft wrapping keeps paths and commands whole for copying.
    Console(soft_wrap=True).print(*(Text.assemble(*line) for line in safe), sep="\n")


def _plain(text: str, style: str = "") -> Line:
    return [(text, style)]


def _outcome(summary: Summary) -> Iterator[Line]:
    crawl = summary.crawl
    verb = {"complete": "is complete", "partial": "is partial", "failed": "failed"}[crawl.status]
    style = _STYLES.get(crawl.status, _STYLES["partial"] if summary.counts.unchecked else "bold green")
    cause = crawl.detail or (crawl.reason and english()(f"reason.{crawl.reason}"))
    yield [
        (f"The audit of {summary.site} ", "bold"),
        (f"{verb}.", style),
        (f" {cause.removesuffix('.')}." if cause else "", ""),
    ]


def _findings(summary: Summary, on_terminal: bool) -> Iterator[Line]:
    counts, status, words = summary.counts, summary.crawl.status, english()
    if counts.open:
        kinds = [words(f"open_count.{kind}", count) for kind, count in counts.open_by_kind.items()]
        yield [(words("verdict.open", counts.open), "bold"), (f": {', '.join(kinds)}", "")]
        yield _plain(
            f"Severity: {counts.high:,} high, {counts.medium:,} medium, {counts.low:,} low. New: {counts.new:,}"
        )
    elif status == "failed":
        yield _plain("What the site exposes is unknown.")
    else:
        is_all = status == "complete" and not counts.unchecked
        yield _plain("No open findings." if is_all else "No open findings on the pages that were read.")
    if on_terminal:
        yield from _table(summary.highlights, counts.open, mark_new=not summary.is_first)
    if summary.overdue:
        yield _plain(words("age.overdue_tasks", summary.overdue), "bold red")
    if counts.unchecked:
        yield _plain(f"{words('verdict.unchecked', counts.unchecked)}. The report says what to do.", "yellow")
    others = {
        "Fixed": counts.fixed,
        "Not rechecked": counts.not_rechecked,
        "Accepted": counts.accepted,
        "Doubtful": counts.low_confidence,
        **{
            _INVENTORY_NAMES.get(kind) or words(f"kind_plural.{kind}"): count
            for kind, count in counts.inventory_by_kind.items()
        },
    }
    if any(others.values()):
        yield _plain(". ".join(f"{name}: {count:,}" for name, count in others.items() if count))
    for problem in ("expired", "unused"):
        if values := [warning.value for warning in summary.rule_warnings if warning.problem == problem]:
            named = ", ".join(values) if on_terminal else f"{len(values)}, named in the report"
            yield _plain(f"{problem.capitalize()} accept rules: {named}", "yellow")


def _table(highlights: list[Highlight], total: int, *, mark_new: bool) -> Iterator[Line]:
    if not highlights:
        return
    width = min(44, max(len(highlight.value) for highlight in highlights))
    yield []
    for highlight in highlights:
        where = path_of(highlight.url) if highlight.page_count == 1 else f"{highlight.page_count:,} pages"
        yield [
            (f"  {highlight.severity:<7}", _STYLES[highlight.severity]),
            (f"{'new' if highlight.is_new else '':<4}" if mark_new else "", "bold"),
            (f"{highlight.value[:200]:<{width}}  ", ""),
            (where[:100], "dim"),
        ]
    if total > len(highlights):
        yield _plain(f"  and {total - len(highlights):,} more in the report", "dim")
    yield []


def _coverage(summary: Summary, on_terminal: bool) -> Iterator[Line]:
    crawl = summary.crawl
    left = f", {crawl.urls_left:,} of them still waiting" if crawl.urls_left else ""
    gone = f", {summary.pages_gone:,} no longer there" if summary.pages_gone else ""
    yield _plain(f"Pages: {crawl.pages_read:,} read, {summary.pages_unread:,} not read{left}{gone}")
    if whole := crawl.coverage:
        read, date = f"{whole.pages_read:,}", english().date(whole.since)
        yield _plain(english()("verdict.coverage", whole.pages_known, read=read, date=date))
    yield _plain(unsought(summary, english()), "dim")
    if summary.skipped:
        yield _plain("URLs not read:")
    width = len(f"{max(summary.skipped.values(), default=0):,}")
    for reason, count in summary.skipped.items():
        yield _plain(f"  {count:>{width},}  {english()(f'reason.{reason}')}")
    if crawl.ocr == "not_installed":
        yield _plain(f"{english()('pictures.not_installed')}: {install_command('ocr')}", "yellow")
    if pages := crawl.needs_browser:
        yield _plain(f"Pages that need a browser (render=auto): {len(pages):,}", "yellow")
        for url in pages[:_LISTED_PAGES]:
            yield _plain(f"  {url if on_terminal else mask_text(url)}", "dim")  # A URL may hold a contact.


def _files(summary: Summary) -> Iterator[Line]:
    others = f"{SHEET_NAME}, {JSON_NAME} and {CSV_NAME}"
    yield [("Report: ", "bold"), (str(summary.report), ""), (f" (with {others})", "dim")]
    for line in files_in_use(summary):
        yield _plain(line, "yellow")
    if summary.is_masked:
        also = f" and {summary.unmasked_history:,} of the reports in history/" if summary.unmasked_history else ""
        yield _plain(f"Pass on only {HTML_NAME}, {others}. Not masked: the store{also}.", "yellow")


def files_in_use(summary: Summary) -> Iterator[str]:
    """Yield a line for each report that could not replace its file."""
    for name in (HTML_NAME, SHEET_NAME, JSON_NAME, CSV_NAME):
        if (written := newest(Path(summary.folder, name))).name != name:
            yield f"{name} is open in another program and out of date. The new one is {written.name}"
