"""Probabilistic relaxation with two labels: the one engine behind every module."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import kernel
from grouping.voronoi.arrays import TIE, Floats, Indices, Mask
from grouping.voronoi.graph import Graph

MAX_UPDATES = 100
CERTAIN = 0.9

# Pairs outnumber dots thirty to one, so the engine holds them in single precision.
Support = NDArray[np.floating[Any]]


@dataclass(frozen=True, eq=False)
class Problem:
    """Objects to label yes or no, each with `counts` neighbours, listed in turn in `neighbours`.

    `support` holds each such pair's compatibility, from 0 to 1, when the object and its neighbour
    are labelled yes and yes, yes and no, no and yes, and no and no. `alone` is the probability of
    yes for an object that its neighbours tell nothing.
    """

    counts: Indices
    neighbours: NDArray[np.integer[Any]]
    support: tuple[Support, Support, Support, Support]
    alone: Floats | float = 0.5


def relax(problem: Problem, updates: int = MAX_UPDATES) -> Floats:
    """Each object's probability of yes after this many updates."""
    count = len(problem.counts)
    starts = np.zeros(count + 1, np.uint64)
    starts[1:] = np.cumsum(problem.counts)
    neighbours = np.ascontiguousarray(problem.neighbours, np.int32).view(np.uint32)
    yes_yes, yes_no, no_yes, no_no = (np.asarray(term, np.float32) for term in problem.support)
    chances, work = np.full(count, problem.alone, np.float64), (np.arange(count), np.empty(count))
    _relax(starts, neighbours, yes_yes, yes_no, no_yes, no_no, updates, chances, *work)
    return chances


def decide(problem: Problem, tie: bool = False) -> Mask:
    """The objects that end up labelled yes."""
    return relax(problem) > (0.5 - TIE if tie else 0.5 + TIE)


def product_rule(graph: Graph, yes: Floats, no: Floats) -> Problem:
    """Label a graph's edges, where a pair of labels is as compatible as the weaker one's score."""
    counts, neighbours = graph.edge_neighbours
    scores = yes.astype(np.float32), no.astype(np.float32)
    own, others = [s.repeat(counts) for s in scores], [s[neighbours] for s in scores]
    both, only_own, only_other, neither = (np.minimum(a, b) for a in own for b in others)
    alone = np.where(counts == 0, (1 + yes - no) / 2, 0.5)
    return Problem(counts, neighbours, (both, only_own, only_other, neither), alone)


@kernel
def _relax(
    starts: NDArray[np.uint64],
    neighbours: NDArray[np.uint32],
    yes_yes: Support,
    yes_no: Support,
    no_yes: Support,
    no_no: Support,
    updates: int,
    chances: Floats,
    undecided: Indices,
    updated: Floats,
) -> None:
    for item in range(len(chances)):
        yes = no = 0.0
        for pair in range(starts[item], starts[item + 1]):
            yes += yes_yes[pair] if yes_yes[pair] > yes_no[pair] else yes_no[pair]
            no += no_yes[pair] if no_yes[pair] > no_no[pair] else no_no[pair]
        if yes + no > TIE:
            chances[item] = yes / (yes + no)
    remaining = len(chances)
    for _ in range(updates):
        for place in range(remaining):
            item = undecided[place]
            own, yes, no = chances[item], 0.0, 0.0
            for pair in range(starts[item], starts[item + 1]):
                other = chances[neighbours[pair]]
                yes += other * yes_yes[pair] + (1 - other) * yes_no[pair]
                no += other * no_yes[pair] + (1 - other) * no_no[pair]
            total = own * yes + (1 - own) * no
            updated[place] = own * yes / total if total > TIE else own
        kept = 0
        for place in range(remaining):
            item, chance = undecided[place], updated[place]
            chances[item] = 1 if chance >= CERTAIN else 0 if 1 - chance >= CERTAIN else chance
            if 0 < chances[item] < 1:
                undecided[kept] = item
                kept += 1
        remaining = kept
