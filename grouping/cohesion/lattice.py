"""Astronomically many groupings in one small graph, over which sums are exact.

A state is a set of sites that already have a group. An edge adds a group that holds the first site
without one, so each grouping is exactly one path from the first state to the last.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import kernel
from grouping.hierarchy import Floats

Index = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Lattice:
    """Edges `starts[s]:starts[s + 1]` leave state s, each adding a `group` to reach a `target`."""

    starts: Index
    group: Index
    target: Index

    @property
    def source(self) -> Index:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @property
    def end(self) -> int:
        return len(self.starts) - 2

    def chain(self, scores: Floats) -> "Chain":
        """The distributions in which a path's log odds are the sum of its groups' (g, k) scores."""
        by_state, by_edge = (self.end + 1, scores.shape[1]), (len(self.group), scores.shape[1])
        log_sums, log_best, visits = np.zeros(by_state), np.zeros(by_state), np.zeros(by_state)
        steps, usage = np.empty(by_edge), np.zeros(scores.shape)
        _sum_paths(
            self.starts, self.group, self.target, np.ascontiguousarray(scores),
            log_sums, log_best, steps, visits, usage,
        )  # fmt: skip
        return Chain(log_sums[0], steps, log_best - log_sums, visits, usage)

    def trimmed(self, kept: NDArray[np.bool_]) -> tuple["Lattice", Index]:
        """The paths along the kept edges, with their groups renumbered, and the old numbers."""
        source, group, target = self.source[kept], self.group[kept], self.target[kept]
        while True:
            left = np.bincount(source, minlength=self.end + 1) > 0
            entered = np.bincount(target, minlength=self.end + 1) > 0
            left[-1] = entered[0] = True
            live = entered[source] & left[target]
            if live.all():
                break
            source, group, target = source[live], group[live], target[live]
        used, group = np.unique(group, return_inverse=True)
        number = left.cumsum() - 1
        starts = np.searchsorted(number[source], np.arange(number[-1] + 2))
        return Lattice(starts, group, number[target]), used

    def holds(self, groups: list[int]) -> bool:
        """Whether these groups, in order of their first sites, are a path."""
        state = 0
        for group in groups:
            edges = slice(self.starts[state], self.starts[state + 1])
            reached = self.target[edges][self.group[edges] == group]
            if not len(reached):
                return False
            state = reached[0]
        return True


@dataclass(frozen=True, eq=False)
class Chain:
    """k distributions over a lattice's paths, as Markov chains. Each field has k columns."""

    log_total: Floats
    steps: Floats  # by edge: the chance of taking it from its source
    log_best_rest: Floats  # by state: the log chance of the likeliest way on to the end
    visits: Floats  # by state: the chance of passing through it
    usage: Floats  # by group: the chance that the path holds it


def spans(starts: Index, ends: Index) -> tuple[Index, Index]:
    """Every (i, j) with starts[i] <= j < ends[i]."""
    lengths = ends - starts
    rows = np.repeat(np.arange(len(starts)), lengths)
    return rows, np.arange(len(rows)) + (ends - np.cumsum(lengths))[rows]


@kernel
def _sum_paths(
    starts: Index,
    group: Index,
    target: Index,
    scores: Floats,
    log_sums: Floats,
    log_best: Floats,
    steps: Floats,
    visits: Floats,
    usage: Floats,
) -> None:
    """The forward-backward algorithm."""
    end, columns = len(starts) - 2, scores.shape[1]
    for state in range(end - 1, -1, -1):
        for column in range(columns):
            best, total = -1e300, 1e-300
            for edge in range(starts[state], starts[state + 1]):
                value = scores[group[edge], column] + log_best[target[edge], column]
                if value > best:
                    best = value
            for edge in range(starts[state], starts[state + 1]):
                value = scores[group[edge], column] + log_sums[target[edge], column]
                steps[edge, column] = np.exp(value - best)
                total += steps[edge, column]
            for edge in range(starts[state], starts[state + 1]):
                steps[edge, column] /= total
            log_best[state, column], log_sums[state, column] = best, best + np.log(total)
    for column in range(columns):
        visits[0, column] = 1.0
    for state in range(end):
        for edge in range(starts[state], starts[state + 1]):
            for column in range(columns):
                flow = visits[state, column] * steps[edge, column]
                visits[target[edge], column] += flow
                usage[group[edge], column] += flow
