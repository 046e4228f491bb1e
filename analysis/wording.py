"""Counts and lists in sentences."""

import re
from collections.abc import Sequence


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(words: Sequence[str], most: int = 6, last: str = "and") -> str:
    shown = [*words[: most - 1], f"{len(words) - most + 1} more"] if len(words) > most else words
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def parse_grid(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", text)):
        raise ValueError(f"give the grid's width and height, such as 80x80, not {text!r}")
    return int(sides[1]), int(sides[2])
