"""Numbers as people write them, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Sequence

_NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d+|\.)?|[.,]\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"}


def to_number(text: str) -> float:
    """NaN for anything but a finite number."""
    if not _NUMBER.fullmatch(text):
        return math.nan
    number = float(text.replace(",", ".").replace("−", "-"))
    return number if math.isfinite(number) else math.nan


def is_number(text: str) -> bool:
    return not math.isnan(to_number(text))


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def doubtful_number(texts: Sequence[str], separator: str) -> tuple[str, str] | None:
    """One of a table's numbers whose mark may stand for thousands, and the reason to doubt it."""
    points = [text for text in texts if "." in text]
    commas = [text for text in texts if "," in text]
    if points and commas:
        fewer, more = sorted((commas, points), key=len)
        return fewer[0], f"has another decimal mark than {more[0]!r}: use one, and none for 1000s"
    unusual = points if separator == ";" else commas
    if 0 < len(unusual) < len(texts) and all(map(_THOUSANDS.fullmatch, unusual)):
        return unusual[0], "may have a decimal or a thousands mark: drop it, or add a last 0"
    return None
