"""From dendrograms to nested candidates, with one rule for ties and one for the single guess.

A dendrogram of n dots is an `order` (n,) in which every group is a run, and the `heights` (n - 1,)
at which each dot joins the next one in that order. Higher joins come first.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import kernel
from grouping.labels import Labels
from grouping.points import Points
from grouping.prediction import Nesting

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Levels:
    """The levels of s dendrograms of one pattern, from all strays to one group.

    Level i of a dendrogram holds from `bounds[i]` down to, but not at, `bounds[i + 1]`.
    `elbows` (s,) are the levels that serve as single guesses.
    """

    orders: Indices
    joins: Indices
    counts: list[int]
    bounds: Floats
    elbows: NDArray[np.intp]

    def nesting(self, row: int) -> Nesting:
        return Nesting(self.orders[row], self.joins[row], self.counts[row])

    def cut(self, rows: NDArray[np.intp], levels: NDArray[np.intp]) -> Labels:
        """(k, n) labels, for k pairs of a dendrogram and one of its levels."""
        labels = np.empty((len(rows), self.orders.shape[1]), np.int32)
        _cut(self.orders, self.joins, rows, levels, np.empty(labels.shape[1], np.int32), labels)
        return labels


def find_levels(points: Points, orders: Indices, heights: Floats, tolerances: Floats) -> Levels:
    """Stack s dendrograms' joins into levels. Joins within their tolerance make one level."""
    count, size = orders.shape
    joins, bounds = np.empty(heights.shape, np.int32), np.full((count, size + 1), -np.inf)
    scatter, parts = np.full((count, size), np.inf), np.full((count, size), size)
    _sweep(
        points, orders, heights, tolerances, (-heights).argsort(), np.empty((size, 3)),
        joins, bounds, scatter, parts,
    )  # fmt: skip
    counts = joins.max(axis=1, initial=0) + 1
    return Levels(orders, joins, counts.tolist(), bounds, elbow(points, scatter, parts))


def elbow(points: Points, scatter: Floats, parts: NDArray[np.int64]) -> NDArray[np.intp]:
    """Which grouping, along the last axis, lies at the elbow of scatter against number of parts.

    Scatter is the sum of squares within groups, and parts are groups plus strays. Each part has to
    explain more than one dot's share of the total scatter. A tie goes to the coarser grouping.
    """
    centred = (points - points.sum(axis=0) / len(points)).ravel()
    price_of_part = (centred @ centred or 1.0) / len(points) * (1 + 1e-9)
    chosen: NDArray[np.intp] = (scatter + price_of_part * parts).argmin(axis=-1)
    return chosen


def elbow_among(points: Points, groupings: Labels) -> Labels:
    """The one at the `elbow` among (k, n) groupings that need not be nested."""
    count, size = groupings.shape
    slots = np.where(groupings > 0, groupings, size + np.arange(size))
    slots = (slots + 2 * size * np.arange(count)[:, None]).ravel()
    sizes = np.bincount(slots)
    sums = [np.bincount(slots, np.tile(axis, count)) for axis in points.T]
    centres = (np.column_stack(sums)[slots] / sizes[slots, None]).reshape(count, size, 2)
    scatter = ((centres - points) ** 2).sum(axis=(1, 2))
    chosen: Labels = groupings[
        elbow(points, scatter, groupings.max(axis=1) + (groupings == 0).sum(axis=1))
    ]
    return chosen


@kernel
def _sweep(
    points: Points,
    orders: Indices,
    heights: Floats,
    tolerances: Floats,
    falling: NDArray[np.intp],
    runs: Floats,
    joins: Indices,
    bounds: Floats,
    scatter: Floats,
    parts: NDArray[np.int64],
) -> None:
    """Make the joins in turn. Both ends of a run hold its centre's x and y, and its size."""
    for row in range(len(orders)):
        for place in range(len(points)):
            dot = orders[row, place]
            runs[place, 0], runs[place, 1], runs[place, 2] = points[dot, 0], points[dot, 1], 1.0
        level, previous, within = 0, np.inf, 0.0
        bounds[row, 0], scatter[row, 0] = np.inf, 0.0
        for rank in range(len(points) - 1):
            gap = falling[row, rank]
            if previous - heights[row, gap] > tolerances[row, gap]:
                level += 1
                bounds[row, level] = heights[row, gap]
            joins[row, gap], previous = level, heights[row, gap]
            left, right = runs[gap, 2], runs[gap + 1, 2]
            start, end = gap + 1 - int(left), gap + int(right)
            for axis in range(2):
                apart = runs[gap + 1, axis] - runs[gap, axis]
                within += apart * apart * left * right / (left + right)
                runs[start, axis] = runs[end, axis] = runs[gap, axis] + apart * right / (
                    left + right
                )
            runs[start, 2] = runs[end, 2] = left + right
            scatter[row, level], parts[row, level] = within, len(points) - 1 - rank


@kernel
def _cut(
    orders: Indices,
    joins: Indices,
    rows: NDArray[np.intp],
    levels: NDArray[np.intp],
    numbers: Indices,
    labels: Labels,
) -> None:
    """`numbers` holds each run's label: 0 for a lone dot, and -1 until its first dot is met."""
    for index in range(len(rows)):
        row, run, count = rows[index], -1, 0
        for place in range(len(numbers)):
            continues = place > 0 and joins[row, place - 1] <= levels[index]
            run += not continues
            labels[index, orders[row, place]], numbers[run] = run, -int(continues)
        for dot in range(len(numbers)):
            if numbers[labels[index, dot]] < 0:
                count += 1
                numbers[labels[index, dot]] = count
            labels[index, dot] = numbers[labels[index, dot]]


def normalised(points: Points) -> tuple[Points, float]:
    """The dots moved and scaled into [-1, 1], and the log of the new unit in the old ones.

    Scaling by powers of two is exact, and the median dot keeps a remote one from costing the
    others their precision.
    """
    _, magnitude = np.frexp(np.abs(points).max())
    small = np.ldexp(points, -magnitude)
    centred = small - np.sort(small, axis=0)[len(points) // 2]
    _, extent = np.frexp(np.abs(centred).max())
    return np.ldexp(centred, -extent), float((magnitude + extent) * np.log(2))
