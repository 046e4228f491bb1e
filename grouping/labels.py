"""Groupings as labels: 0 for a stray, then 1, 2, ... in order of each group's first dot."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Labels = NDArray[np.int32]


def canonical(labels: ArrayLike) -> Labels:
    """Renumber one grouping (n,) or several (k, n). Label 0, or a label used once, is a stray.

    If any label is negative, all are read as scikit-learn writes them: see `from_components`.
    """
    given = np.asarray(labels)
    if given.size == 0:
        return np.zeros(given.shape, np.int32)
    if given.dtype.kind in "if" and (given < 0).any():
        return from_components(given)
    rows = np.atleast_2d(given)
    order = np.argsort(rows, axis=1, kind="stable")
    ranked = np.take_along_axis(rows, order, axis=1)
    starts = np.ones(rows.shape, bool)
    starts[:, 1:] = ranked[:, 1:] != ranked[:, :-1]
    run = np.cumsum(starts).reshape(rows.shape) - 1
    in_group = (np.bincount(run.ravel())[run] > 1) & (ranked != 0)

    # The stable sort puts each group's first dot at the start of its run.
    leads = np.zeros(rows.shape, bool)
    np.put_along_axis(leads, order, starts & in_group, axis=1)
    numbers = np.take_along_axis(np.cumsum(leads, axis=1), order[starts][run], axis=1)
    result = np.empty(rows.shape, np.int32)
    np.put_along_axis(result, order, numbers * in_group, axis=1)
    return result.reshape(given.shape)


def from_components(components: ArrayLike) -> Labels:
    """Like `canonical`, where 0 is a group like any other, and a negative number a stray."""
    given = np.asarray(components)
    return canonical((given + np.int32(1)) * (given >= 0))


def from_groups(groups: Iterable[Iterable[int]], dot_count: int) -> list[int]:
    """Label dots from lists of dot indices. Raise ValueError for an unknown or repeated dot."""
    members = [list(group) for group in groups]
    seen: set[int] = set()
    for group in members:
        for dot in group:
            if not 0 <= dot < dot_count:
                raise ValueError(f"unknown dot {dot}: this pattern has dots 0 to {dot_count - 1}")
            if dot in seen:
                raise ValueError(f"dot {dot} is listed twice: a dot can be in only one group")
            seen.add(dot)
    labels = [0] * dot_count
    for number, group in enumerate(sorted((g for g in members if len(g) > 1), key=min), start=1):
        for dot in group:
            labels[dot] = number
    return labels


def to_groups(labels: ArrayLike) -> list[list[int]]:
    """The dot indices of each group, strays left out."""
    numbered = canonical(labels)
    ends = np.cumsum(np.bincount(numbered))[:-1]
    return [group.tolist() for group in np.split(np.argsort(numbered, kind="stable"), ends)[1:]]


def distinct(groupings: Labels) -> Labels:
    """The different rows of canonical `groupings`, in order of first appearance."""
    first = {row.tobytes(): row for row in groupings}
    return np.array(list(first.values()), np.int32).reshape(-1, groupings.shape[1])
