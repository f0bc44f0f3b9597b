"""The cases are model-labelled texts in which ⟦ and ⟧ mark what must be found."""

from collections.abc import Iterable

from schulcrawler import Match


def unmarked(case: str) -> str:
    return case.replace("⟦", "").replace("⟧", "")


def marked(text: str, matches: Iterable[Match]) -> str:
    for match in reversed(list(matches)):
        text = f"{text[: match.start]}⟦{match.raw}⟧{text[match.end :]}"
    return text
