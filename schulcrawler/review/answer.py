"""A search as a page: a screen of the review page, or the answer to a request under Article 15 GDPR."""

from pathlib import Path

from schulcrawler.languages.wording import wording
from schulcrawler.report.html_report import site_name, title_of
from schulcrawler.report.rows import linker, marked
from schulcrawler.report.summary import read_summary
from schulcrawler.report.templating import render
from schulcrawler.search.folding import folded
from schulcrawler.search.lookup import SearchResult
from schulcrawler.system import clock

_MAX_LISTED = 50  # values of one site


def answer_page(result: SearchResult, language: str, addresses: dict[str, str] | None = None, **frame: object) -> bytes:
    """Render a result. The review page gives its `frame` and the sites' addresses, and gets each hit's context."""
    words = wording(language)
    summaries = {site.folder: read_summary(Path(site.folder)) for site in result.sites}
    names = {folder: title_of(summary, words) for folder, summary in summaries.items() if summary}
    return render(
        "review/search.html" if frame else "review/answer.html",
        language,
        result=result,
        called=lambda site: names.get(site.folder) or site_name(site.site),
        addresses=addresses,
        linker=lambda site: linker(site.site, words),
        marked=marked,
        folded=folded,
        max_listed=_MAX_LISTED,
        now=clock.now(),
        with_context=bool(frame),
        **frame,
    )
