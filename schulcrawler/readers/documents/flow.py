"""Running text as word processors store it: runs that are shown, hidden, or marked as a tracked change."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, groupby
from typing import Literal

from schulcrawler.model import Place, Segment
from schulcrawler.readers.documents.boxed import with_boxes_joined
from schulcrawler.readers.documents.builder import ContentBuilder
from schulcrawler.readers.documents.out_of_sight import WORD
from schulcrawler.readers.rows import CELL_BREAK, COVERED, MOST_COLUMNS, with_cells_resolved, with_spans

Mode = Literal["shown", "inserted", "deleted", "hidden"]


class Flow:
    """The runs of one body, note or comment. `finish` joins them and hands them to the builder."""

    def __init__(self, builder: ContentBuilder, place: Place, location: str | None) -> None:
        self.builder = builder
        self.place = place
        self.location = location
        self.is_in_cell = False
        self._runs: list[tuple[str, Mode]] = []
        self._edges: dict[int, Sequence[int]] = {}  # by the run that ends their row
        self._position = len(builder.content.segments)  # ahead of the notes and links inside it

    def add(self, text: str | None, mode: Mode = "shown") -> None:
        if text:
            self._runs.append((text.replace("\n", CELL_BREAK) if self.is_in_cell else text, mode))

    def end_paragraph(self) -> None:
        self._drop_last(CELL_BREAK if self.is_in_cell else "\n")
        self.add("\n")

    @contextmanager
    def cell(self) -> Iterator[None]:
        """Hold what is added meanwhile."""
        was_in_cell, self.is_in_cell = self.is_in_cell, True
        yield
        self.is_in_cell = was_in_cell
        self._drop_last(CELL_BREAK)
        self.add("\t")

    def cover(self, count: int) -> None:
        """Add the places that a merged cell takes up."""
        self.add(f"{COVERED}\t" * min(count, MOST_COLUMNS))

    def end_row(self, edges: Sequence[int] = ()) -> None:
        """`edges` are the right ones of its cells, in a format that tells no spans."""
        self._drop_last("\t")
        if edges:
            self._edges[len(self._runs)] = edges
        self._runs.append(("\n", "shown"))

    def _drop_last(self, separator: str) -> None:
        while self._runs and self._runs[-1][1] == "shown" and self._runs[-1][0].endswith(separator):
            self._runs[-1:] = [(rest, "shown")] if (rest := self._runs[-1][0].rstrip(separator)) else []

    def take_shown(self) -> str:
        """Hand over what is hidden or deleted, and return the rest."""
        modes = {mode for _, mode in self._runs}
        if "hidden" in modes:
            self.builder.add_text(with_cells_resolved(self._hidden_text()), "hidden", self._within("hidden text"))
        if "inserted" in modes:
            self.builder.note("tracked_change", self.location)
        if "deleted" in modes:
            self.builder.add_text(with_cells_resolved(self._deleted_text()), "hidden", self._within("tracked deletion"))
        return with_cells_resolved(self._shown_text()).strip()

    def _shown_text(self) -> str:
        shown = [text if mode in ("shown", "inserted") else "" for text, mode in self._runs]
        if not self._edges:
            return "".join(shown)
        line_ends = list(accumulate(text.count("\n") for text in shown))
        return with_spans("".join(shown), {line_ends[run] - 1: edges for run, edges in self._edges.items()})

    def finish(self) -> None:
        self.builder.add(Segment(with_boxes_joined(self.take_shown()), self.place, self.location), self._position)

    def _within(self, what: str) -> str:
        return f"{self.location}, {what}" if self.location else what

    def _hidden_text(self) -> str:
        groups = groupby(self._runs, key=lambda run: run[1])
        return "\n".join("".join(text for text, _ in runs) for mode, runs in groups if mode == "hidden")

    def _deleted_text(self) -> str:
        """The words that deletions touch, as they stood before: often only half an address is replaced."""
        runs = [(text, mode) for text, mode in self._runs if mode in ("shown", "deleted")]
        before = "".join(text for text, _ in runs)
        struck = "".join(text if mode == "deleted" else " " * len(text) for text, mode in runs)

        def is_touched(token: re.Match[str]) -> bool:
            return any(map(str.isalnum, struck[token.start() : token.end()]))

        passages = (list(tokens) for touched, tokens in groupby(WORD.finditer(before), is_touched) if touched)
        return "\n".join(before[tokens[0].start() : tokens[-1].end()] for tokens in passages)
