"""Probabilistic relaxation with two labels: the one engine behind every module."""

from dataclasses import dataclass

import numpy as np

from grouping.compiled import kernel
from grouping.voronoi.arrays import TIE, Floats, Indices, Mask
from grouping.voronoi.graph import Graph

MAX_UPDATES = 100
CERTAIN = 0.9


@dataclass(frozen=True, eq=False)
class Problem:
    """`count` objects to label yes or no, and pairs of neighbours, sorted by their `first`.

    `support` holds each pair's compatibility, from 0 to 1, when the first and the second are
    labelled yes and yes, yes and no, no and yes, and no and no. `alone` is the probability of yes
    for an object that its neighbours tell nothing.
    """

    count: int
    first: Indices
    second: Indices
    support: tuple[Floats, Floats, Floats, Floats]
    alone: Floats | float = 0.5


def relax(problem: Problem, updates: int = MAX_UPDATES) -> Floats:
    """Each object's probability of yes after this many updates."""
    starts = np.searchsorted(problem.first, np.arange(problem.count + 1))
    chances = np.full(problem.count, problem.alone, np.float64)
    second = np.ascontiguousarray(problem.second)
    _relax(starts, second, *problem.support, updates, chances, chances.copy())
    return chances


def decide(problem: Problem, tie: bool = False) -> Mask:
    """The objects that end up labelled yes."""
    return relax(problem) > (0.5 - TIE if tie else 0.5 + TIE)


def product_rule(graph: Graph, yes: Floats, no: Floats) -> Problem:
    """Label a graph's edges, where a pair of labels is as compatible as the weaker one's score."""
    first, second = (spokes >> 1 for spokes in graph.companions)
    own, others = (yes[first], no[first]), (yes[second], no[second])
    both, only_own, only_other, neither = (np.minimum(a, b) for a in own for b in others)
    alone = np.where(graph.both_ends(graph.degrees == 1), (1 + yes - no) / 2, 0.5)
    return Problem(len(yes), first, second, (both, only_own, only_other, neither), alone)


@kernel
def _relax(
    starts: Indices,
    second: Indices,
    yes_yes: Floats,
    yes_no: Floats,
    no_yes: Floats,
    no_no: Floats,
    updates: int,
    chances: Floats,
    previous: Floats,
) -> None:
    for item in range(len(chances)):
        yes = no = 0.0
        for pair in range(starts[item], starts[item + 1]):
            yes += yes_yes[pair] if yes_yes[pair] > yes_no[pair] else yes_no[pair]
            no += no_yes[pair] if no_yes[pair] > no_no[pair] else no_no[pair]
        if yes + no > TIE:
            chances[item] = yes / (yes + no)
    for _ in range(updates):
        for item in range(len(chances)):
            previous[item] = chances[item]
        moved = False
        for item in range(len(chances)):
            own = previous[item]
            if own == 0 or own == 1:
                continue
            yes = no = 0.0
            for pair in range(np.uint64(starts[item]), np.uint64(starts[item + 1])):
                other = previous[np.uint64(second[pair])]
                yes += yes_no[pair] + other * (yes_yes[pair] - yes_no[pair])
                no += no_no[pair] + other * (no_yes[pair] - no_no[pair])
            total = own * yes + (1 - own) * no
            if total > TIE:
                chance = own * yes / total
                chances[item] = 1 if chance >= CERTAIN else 0 if 1 - chance >= CERTAIN else chance
                moved = moved or chances[item] != own
        if not moved:
            break
