"""Counts and lists in sentences."""

from collections.abc import Sequence


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(words: Sequence[str], most: int = 6, last: str = "and") -> str:
    shown = [*words[: most - 1], f"{len(words) - most + 1} more"] if len(words) > most else words
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
