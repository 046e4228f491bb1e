"""Sets of groups in which any two are apart or one holds the other, and how they are compared.

A group is a whole number with a bit for each of its dots, so groups compare and hash quickly.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np

from grouping import Prediction
from grouping.labels import Labels, canonical, to_groups
from grouping.prediction import Nesting

Group = int
LEVELS = 5
_of_models: WeakKeyDictionary[Prediction, frozenset[Group]] = WeakKeyDictionary()


def as_group(dots: Iterable[int]) -> Group:
    return sum(1 << dot for dot in set(dots))


def dots_of(group: Group) -> list[int]:
    return [dot for dot, bit in enumerate(reversed(f"{group:b}")) if bit == "1"]


def fits_with(group: Group, others: Iterable[Group]) -> bool:
    return all(group & other in (0, group, other) for other in others)


def groups_in(levels: Labels) -> set[Group]:
    """Of (k, n) labels."""
    return {as_group(dots) for labels in levels if labels.any() for dots in to_groups(labels)}


def heights(groups: Iterable[Group]) -> dict[Group, int]:
    """A group's level is one above that of the highest group within it."""
    found: dict[Group, int] = {}
    for group in sorted(groups, key=int.bit_count):
        if not fits_with(group, found):
            raise ValueError("two groups overlap, and neither holds the other")
        found[group] = 1 + max(
            (level for inner, level in found.items() if inner & group), default=0
        )
    return found


def as_levels(groups: Iterable[Group], dot_count: int) -> Labels:
    """(`LEVELS`, n) canonical labels, with each group at its own level."""
    levels = np.zeros((LEVELS, dot_count), np.int32)
    for number, (group, level) in enumerate(heights(groups).items(), start=1):
        if level > LEVELS:
            raise ValueError(f"groups may be nested at most {LEVELS} deep")
        levels[level - 1, dots_of(group)] = number
    return canonical(levels)


def by_votes(votes: Counter[Group]) -> list[Group]:
    """The commonest first. Smaller ones win ties."""
    return sorted(votes, key=lambda group: (-votes[group], group.bit_count(), group))


def commonest_hierarchy(votes: Counter[Group], most: int) -> list[Group]:
    """Of the `most` commonest groups, each that fits with those before it."""
    kept: list[Group] = []
    for group in by_votes(votes)[:most]:
        if fits_with(group, kept):
            kept.append(group)
    return kept


def hierarchy_of(prediction: Prediction) -> frozenset[Group]:
    """Every group of every candidate."""
    if prediction not in _of_models:
        guesses = prediction.guesses
        found = _runs(guesses) if isinstance(guesses, Nesting) else groups_in(guesses)
        _of_models[prediction] = frozenset(found)
    return _of_models[prediction]


def _runs(nesting: Nesting) -> set[Group]:
    """A join makes the group that reaches, on both sides, to the nearest later join."""
    joins, count = nesting.joins.tolist(), len(nesting.joins)
    before = [0, *accumulate(1 << dot for dot in nesting.order.tolist())]
    lefts = _nearest_later(joins)
    rights = [count - 1 - at for at in reversed(_nearest_later(joins[::-1]))]
    return {
        before[right + 1] - before[left + 1]
        for level, left, right in zip(joins, lefts, rights, strict=True)
        if level < nesting.level_count
    }


def _nearest_later(joins: Sequence[int]) -> list[int]:
    """For each, the last place before it with a higher level, or -1."""
    found: list[int] = []
    for at, level in enumerate(joins):
        left = at - 1
        while left >= 0 and joins[left] <= level:
            left = found[left]
        found.append(left)
    return found
