"""Counting the pairs of dots that groupings keep together, from which every ARI follows."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grouping import Nesting
from grouping.labels import Labels

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Up to this size, one matrix product over all pairs of dots is the quickest way to count.
DENSE_DOTS = 64
# With many groupings on both sides, it stays so up to this size.
DENSE_DOTS_IN_BULK = 400
BLOCK_CELLS = 1 << 17


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices of a (rows, width) table that are small enough to work on at once."""
    step = max(BLOCK_CELLS // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))


@lru_cache(maxsize=32)
def _all_pairs(dot_count: int) -> tuple[Indices, ...]:
    return np.triu_indices(dot_count, 1)


def together(labels: Labels, pairs: tuple[Indices, ...] | None = None) -> NDArray[np.bool_]:
    """(k, pairs): whether each grouping has each pair of dots in one group."""
    first, second = pairs or _all_pairs(labels.shape[1])
    ours = labels.take(first, axis=1)
    joined: NDArray[np.bool_] = (ours == labels.take(second, axis=1)) & (ours > 0)
    return joined


def pair_counts(labels: Labels) -> Floats:
    """(k,): the pairs that each canonical grouping keeps together."""
    width = int(labels.max(initial=0)) + 1
    slots = labels + width * np.arange(len(labels))[:, None]
    sizes = np.bincount(slots.ravel(), minlength=len(labels) * width).reshape(-1, width)[:, 1:]
    counts: Floats = (sizes * (sizes - 1)).sum(axis=1) / 2
    return counts


def shared_pairs(ours: Labels, theirs: Labels) -> Floats:
    """(k, m): the pairs that both of two canonical groupings keep together."""
    shared, dot_count = np.zeros((len(ours), len(theirs))), ours.shape[1]
    if dot_count <= min(max(4 * min(shared.shape), DENSE_DOTS), DENSE_DOTS_IN_BULK):
        first, second = _all_pairs(dot_count)
        for block in blocks(len(first), max(shared.shape)):
            pairs = first[block], second[block]
            left, right = (together(each, pairs).astype(np.float32) for each in (ours, theirs))
            shared += left @ right.T
        return shared
    their_members, their_owners = _memberships(theirs)
    their_members = their_members.T.tocsr()
    for block in blocks(len(ours), len(theirs) * dot_count):
        members, owners = _memberships(ours[block])
        overlaps = members @ their_members
        overlaps.data *= (overlaps.data - 1) / 2
        shared[block] = (owners.T @ overlaps @ their_owners).toarray()
    return shared


def _memberships(labels: Labels) -> tuple[Any, Any]:
    """For all groups of all rows: the (groups, n) dots in each, and the (groups, k) row of each."""
    from scipy import sparse  # small patterns never need it, and it is large

    counts = labels.max(axis=1)
    rows, dots = np.nonzero(labels)
    groups = (np.cumsum(counts) - counts)[rows] + labels[rows, dots] - 1
    owners = np.repeat(np.arange(len(labels)), counts)
    members = sparse.csr_array((np.ones(len(dots)), (groups, dots)), (len(owners), labels.shape[1]))
    return members, sparse.eye_array(len(labels), format="csr")[owners]


class NestedPairs:
    """Shared pairs with every level of a `Nesting`, in O(n log n) and without its labels."""

    def __init__(self, nesting: Nesting) -> None:
        self.nesting = nesting
        self.gaps = np.argsort(nesting.joins, kind="stable").astype(np.int32)
        self.first, self.last = _joined_runs(self.gaps)
        self.counts = self.shared(np.ones((1, len(nesting.order)), np.int32))[:, 0]

    def shared(self, labels: Labels) -> Floats:
        """(levels, m). Two neighbours in a group meet at the latest join between them, which
        pairs up that group's dots on its left with those on its right."""
        (count, size), levels = labels.shape, self.nesting.level_count
        groups = labels[:, self.nesting.order] + (size + 1) * np.arange(count)[:, None]
        keys = np.sort((groups * size + np.arange(size)).ravel())
        group, place = np.divmod(keys, size)
        left = np.flatnonzero((group[1:] == group[:-1]) & (group[1:] % (size + 1) > 0))
        turn, base = self._latest(place[left], place[left + 1]), group[left] * size
        before = left + 1 - np.searchsorted(keys, base + self.first[turn])
        after = np.searchsorted(keys, base + self.last[turn], "right") - left - 1
        level = np.minimum(self.nesting.joins[self.gaps[turn]], levels)
        slots = level.astype(np.intp) * count + group[left] // (size + 1)
        gained = np.bincount(slots, before * after, (levels + 1) * count).reshape(-1, count)
        return gained[:-1].cumsum(axis=0, dtype=np.float64)

    def _latest(self, starts: Indices, ends: Indices) -> Indices:
        """The turn of the last join made between each two places, from maxima over 2^i gaps."""
        powers = np.frexp(ends - starts)[1] - 1
        maxima = np.empty((int(powers.max(initial=0)) + 1, len(self.gaps)), np.intp)
        maxima[0, self.gaps] = np.arange(len(self.gaps))
        for power in range(1, len(maxima)):
            half = 1 << (power - 1)
            maxima[power, :-half] = np.maximum(maxima[power - 1, :-half], maxima[power - 1, half:])
        latest: Indices = np.maximum(maxima[powers, starts], maxima[powers, ends - (1 << powers)])
        return latest


def _joined_runs(gaps: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The first and last place of the run that each join makes, when `gaps` close in turn."""
    other_end, runs = list(range(len(gaps) + 1)), []
    for gap in gaps.tolist():
        first, last = other_end[gap], other_end[gap + 1]
        other_end[first], other_end[last] = last, first
        runs.append((first, last))
    ends = np.array(runs, np.int32).reshape(-1, 2)
    return ends[:, 0], ends[:, 1]


def unique_rows(labels: Labels) -> tuple[Labels, Indices, Indices]:
    """The distinct rows in lexical order, each row's place among them, and their counts."""
    packed = np.ascontiguousarray(labels, ">i4").view(f"V{4 * labels.shape[1]}").ravel()
    _, first, inverse, counts = np.unique(
        packed, return_index=True, return_inverse=True, return_counts=True
    )
    return labels[first], inverse, counts
