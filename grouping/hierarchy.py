"""From dendrograms to nested candidates, with one rule for ties and one for the single guess.

A dendrogram of n dots is an `order` (n,) in which every group is a run, and the `heights` (n - 1,)
at which each dot joins the next one in that order. Higher joins come first.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grouping.labels import Labels, from_components
from grouping.points import Points
from grouping.prediction import Nesting

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Levels:
    """The levels of s dendrograms of one pattern, from all strays to one group.

    Level i of a dendrogram holds from `bounds[i]` down to, but not at, `bounds[i + 1]`.
    """

    orders: Indices
    joins: Indices
    counts: list[int]
    bounds: Floats

    def nesting(self, row: int) -> Nesting:
        return Nesting(self.orders[row], self.joins[row], self.counts[row])

    def cut(self, levels: ArrayLike) -> Labels:
        """(s, n) labels: one level of each dendrogram."""
        components = np.zeros(self.orders.shape, np.int32)
        breaks = self.joins > np.asarray(levels)[:, None]
        components[np.arange(len(breaks))[:, None], self.orders[:, 1:]] = breaks.cumsum(axis=1)
        return from_components(components)


def find_levels(orders: Indices, heights: Floats, tolerances: Floats) -> Levels:
    """Stack s dendrograms' joins into levels. Joins within their tolerance make one level."""
    rows = np.arange(len(orders))[:, None]
    ranks = np.argsort(-heights, axis=1)
    falling = heights[rows, ranks]
    apart = np.ones(heights.shape, bool)
    apart[:, 1:] = falling[:, :-1] - falling[:, 1:] > tolerances[rows, ranks[:, 1:]]
    levels = apart.cumsum(axis=1, dtype=np.int32)
    joins = np.empty_like(levels)
    joins[rows, ranks] = levels
    bounds = np.full((len(orders), orders.shape[1] + 1), -np.inf)
    bounds[rows, levels * apart] = falling
    bounds[:, 0] = np.inf
    return Levels(orders, joins, (apart.sum(axis=1) + 1).tolist(), bounds)


def single_guesses(levels: Levels, points: Points) -> NDArray[np.intp]:
    """For each dendrogram, the finest level with at most √n parts."""
    if len(points) == 1:
        return np.zeros(len(levels.orders), np.intp)
    return np.sort(levels.joins)[:, len(points) - round(len(points) ** 0.5) - 1]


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
