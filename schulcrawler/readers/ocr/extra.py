"""Whether the extra `ocr` is there, told without loading any of it."""

from functools import cache
from importlib.util import find_spec


@cache
def is_installed() -> bool:
    """Whether all libraries of the extra are there."""
    return all(map(find_spec, ("rapidocr", "onnxruntime", "cv2", "numpy", "zxingcpp")))


def reads_pictures(option: str) -> bool:
    """Whether this value of the option `ocr` has text in pictures read."""
    return option == "auto" and is_installed()
