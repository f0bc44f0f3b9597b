"""Reads one line of a picture, and says of each character how sure it is."""

import re
from difflib import SequenceMatcher
from itertools import pairwise
from math import cos, prod, radians, sin
from statistics import median

import cv2
import numpy as np

from schulcrawler.readers.ocr.detection import Box
from schulcrawler.readers.ocr.models import Model
from schulcrawler.readers.ocr.pixels import Pixels
from schulcrawler.readers.ocr.text import Character, Line, certainty_of, text_of

_HEIGHT = 48  # of what the network takes
_STEP = 8  # It answers once for this many columns.
_WIDEST = 4000
_PROBE_LENGTH = 8  # line heights
# The network also knows Chinese, Greek and Cyrillic, whose letters would pass for Latin ones.
_LAST_LATIN = "\u024f"
_PUNCTUATION = "–—‘’‚“”„•€"
# Time grows with a line's width, and prose stays legible when it is narrowed.
_NARROWED, _PROSE_LENGTH = 0.7, 12  # line heights
_SLIGHTLY_NARROWED = 0.9  # for a short line, which may be a name with narrow letters
_WIDENED = 1.25  # parts "rn" from "m", and "ll" from "l"
_DESCENT = 0.1  # line heights; an underscore may lie below the box
_DISPUTED = 0.5  # the certainty of what two readings disagree on
_MAY_HOLD_CONTACT = re.compile(r"[@©®]|\d[\d ()/.–-]{4,}\d|\w\.[a-z]{2}|[(\[]at[)\]]")
_IN_ADDRESS = re.compile(r"\S*[^\d\s()/.,;–-]")
_GLUED_LEAD_IN = re.compile(
    r"(?<!\S)(?:(?:oder|unter|und)(?=[fijl]\.[\w.-]+@)|(?:\d\d?\.\d\d?\.\d{4}|[\d/()-]+\d{5})(?=[^\W\d][\w.+-]+@))"
)
# From one character to the next, in the line's usual steps. The groups of a phone number may stand far apart.
_CELL_GAP, _CELL_GAP_IN_FIGURES = 2.8, 3.5
_NARROWEST_GAP = 0.9  # line heights
_NEARLY_SEEN = 0.02


class Recogniser:
    """Reads every line quickly, and again with care if it may hold a contact."""

    def __init__(self) -> None:
        self._model = Model("PP-OCRv6_rec_small")
        # The first class is "no character here".
        known = ["", *self._model.metadata["character"].splitlines(), " "]
        self._classes = [index for index, text in enumerate(known) if text <= _LAST_LATIN or text in _PUNCTUATION]
        self._alphabet = [known[index] for index in self._classes]
        self._underscore = self._alphabet.index("_")

    def legibility(self, pixels: Pixels, box: Box) -> float:
        """How well a piece of the line reads in the box's direction."""
        piece = box._replace(length=min(box.length, box.height * _PROBE_LENGTH))
        return certainty_of(self._read(pixels, piece, 1))

    def read(self, pixels: Pixels, box: Box) -> Line:
        line = self._read(pixels, box, _NARROWED if box.length > box.height * _PROSE_LENGTH else _SLIGHTLY_NARROWED)
        if not _MAY_HOLD_CONTACT.search(text_of(line)):
            return _with_tabs(line)
        careful = self._read(pixels, box.lowered(_DESCENT), _WIDENED)
        if text_of(careful) != text_of(line):
            other = self._read(pixels, box, 1)
            careful = _compared(*sorted((careful, other), key=_likelihood, reverse=True))
        return _with_tabs(_parted(careful))

    def _read(self, pixels: Pixels, box: Box, widening: float) -> Line:
        width = min(_WIDEST, max(2 * _STEP, round(box.length / box.height * _HEIGHT * widening)))
        strip = cv2.resize(cut_out(pixels, box), (width, _HEIGHT), interpolation=_resampling(box))
        # In training, a line was followed by grey.
        strip = cv2.copyMakeBorder(strip, 0, 0, 0, 2 * _STEP, cv2.BORDER_CONSTANT, value=(128, 128, 128))
        steps = self._model.run(strip)[:, self._classes]
        heights_a_step = _STEP * box.length / box.height / width
        line: Line = []
        last, space, underscore = 0, 0.0, 0.0
        for step, best in enumerate(steps.argmax(axis=1)):
            certainty = float(steps[step, best])
            if best and best != last:
                # A space that was nearly seen may part a word from the address that follows it.
                if space > _NEARLY_SEEN and line and line[-1].text.isalpha() and self._alphabet[best].isalpha():
                    line[-1] = line[-1]._replace(certainty=min(line[-1].certainty, _DISPUTED))
                # What was read as a space may be an underscore, and its address be cut in two.
                if underscore > _NEARLY_SEEN and text_of(line[-1:]) == " ":
                    certainty = min(certainty, _DISPUTED)
                line.append(Character(self._alphabet[best], certainty, step * heights_a_step))
                space, underscore = 0, underscore if line[-1].text == " " else 0
            elif best and certainty > line[-1].certainty:  # A character may last several steps.
                line[-1] = line[-1]._replace(certainty=certainty)
            last, space = best, max(space, float(steps[step, -1]))
            underscore = max(underscore, float(steps[step, self._underscore]))
        return line


def _resampling(box: Box) -> int:
    return cv2.INTER_AREA if box.height > _HEIGHT else cv2.INTER_CUBIC


def cut_out(pixels: Pixels, box: Box, border: int = cv2.BORDER_REPLICATE) -> Pixels:
    """Return the box's content, upright. Huge letters are scaled down."""
    stride = max(1, box.height / (3 * _HEIGHT))
    width, height = max(1, round(box.length / stride)), max(1, round(box.height / stride))
    along, down = stride * cos(radians(box.angle)), stride * sin(radians(box.angle))
    left = box.x - 0.5 - (width - 1) / 2 * along + (height - 1) / 2 * down
    top = box.y - 0.5 - (width - 1) / 2 * down - (height - 1) / 2 * along
    matrix = np.array([[along, -down, left], [down, along, top]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, matrix, (width, height), flags=flags, borderMode=border, borderValue=(255, 255, 255))


def _likelihood(line: Line) -> float:
    return prod(character.certainty for character in line if character.text != " ")


def _compared(best: Line, other: Line) -> Line:
    """The best reading, unsure wherever the other differs."""
    disputed: set[int] = set()
    text, other_text = text_of(best), text_of(other)
    for change, start, end, left, right in SequenceMatcher(None, text, other_text, autojunk=False).get_opcodes():
        # One space more makes another address, but the same number.
        is_harmless = change == "insert" and other_text[left:right] == " " and not _IN_ADDRESS.match(text, start)
        if change != "equal" and not is_harmless:
            disputed.update(range(start, end) if end > start else (start - 1, start))
    return [
        character._replace(certainty=min(character.certainty, _DISPUTED)) if index in disputed else character
        for index, character in enumerate(best)
    ]


def _parted(line: Line) -> Line:
    """Puts back the space that the network overlooks before an address: at a narrow initial, or after a figure."""
    for lead_in in reversed(list(_GLUED_LEAD_IN.finditer(text_of(line)))):
        line.insert(lead_in.end(), line[lead_in.end()]._replace(text=" "))
    return line


def _with_tabs(line: Line) -> Line:
    """A box may span several cells of a table. A wide gap or a ruled line parts them."""
    letters = [(index, character) for index, character in enumerate(line) if character.text not in " |"]
    parted = [character for _, character in letters[:1]]
    step = median([after.offset - before.offset for (_, before), (_, after) in pairwise(letters)] or [0])
    for (start, before), (end, after) in pairwise(letters):
        between = line[start + 1 : end]
        widest = _CELL_GAP if between and not (before.text + after.text).isdigit() else _CELL_GAP_IN_FIGURES
        is_wide = after.offset - before.offset > max(widest * step, _NARROWEST_GAP)
        if text_of(between) == "|" and not is_wide and (before.text + after.text).isalpha():
            between = [Character("l", _DISPUTED, before.offset)]
        elif is_wide or "|" in text_of(between):
            between = [Character("\t", 1, before.offset)]
        parted += [*between[:1], after]
    return parted
