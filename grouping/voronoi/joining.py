"""Component merging with its threshold taken away: close every seam in turn, narrowest first."""

from dataclasses import dataclass

import numpy as np

from grouping.compiled import inner, kernel
from grouping.union_find import root
from grouping.voronoi.arrays import Floats, Indices
from grouping.voronoi.graph import Graph


@dataclass(frozen=True, eq=False)
class Joins:
    """The n − 1 joins that make one component of n sites.

    `sides` (n − 1, 2, k) holds the sums of the sites' k traits on either side. `weights` and
    `pulls` are the sums over the edges across the seam, and `links` the edge that pulls most.
    """

    sides: Floats
    weights: Floats
    pulls: Floats
    links: Indices


def join_all(graph: Graph, weights: Floats, pulls: Floats, traits: Floats) -> Joins:
    """Join the pair with the greatest mean pull for its size, again and again.

    The first of each site's `traits` is 1, so that its sum is a component's size.
    """
    count, fan = len(graph.sites), graph.fan
    # Each component keeps a ring of its spokes, which is entered just after its `last` one.
    last, ring = fan[graph.fan_starts[1:] - 1] if len(fan) else fan, np.empty_like(fan)
    ring[fan[:-1]], ring[last] = fan[1:], fan[graph.fan_starts[: len(last)]]
    seams = np.column_stack([weights, pulls, pulls, np.arange(len(pulls))]).repeat(2, axis=0)
    sides, closed = np.empty((count - 1, 2, traits.shape[1])), np.empty((count - 1, 4))
    work = np.arange(count), np.full(count, -1), np.zeros(count, np.intp), np.zeros(count)
    _join(graph.heads.copy(), ring, last, seams, traits.copy(), *work, sides, closed)
    return Joins(sides, closed[:, 0], closed[:, 1], closed[:, 3].astype(np.intp))


@kernel
def _join(
    heads: Indices,
    ring: Indices,
    last: Indices,
    seams: Floats,
    traits: Floats,
    parents: Indices,
    seen: Indices,
    chain: Indices,
    appeals: Floats,
    sides: Floats,
    closed: Floats,
) -> None:
    """Follow best neighbours until two choose each other. No join makes a third party keener."""
    depth = done = 0
    while done < len(closed):
        own = chain[depth]
        _pool(own, heads, ring, last, seams, parents, seen)
        spoke = best = back = last[own]
        appeal = 0.0
        while True:
            other = heads[spoke]
            seen[other] = -1
            lightness = (1 / traits[own, 0] + 1 / traits[other, 0]) ** 0.5
            if lightness * seams[spoke, 1] / seams[spoke, 0] > appeal:
                best, appeal = spoke, lightness * seams[spoke, 1] / seams[spoke, 0]
            if depth > 0 and other == chain[depth - 1]:
                back = spoke
            spoke = ring[spoke]
            if spoke == last[own]:
                break
        if depth == 0 or appeal > appeals[depth] * (1 + 1e-9):
            depth += 1
            chain[depth], appeals[depth] = heads[best], appeal
            continue
        other = chain[depth - 1]
        for column in range(4):
            closed[done, column] = seams[back, column]
        for column in range(traits.shape[1]):
            sides[done, 0, column], sides[done, 1, column] = (
                traits[own, column],
                traits[other, column],
            )
            traits[other, column] += traits[own, column]
        ring[last[own]], ring[last[other]] = ring[last[other]], ring[last[own]]
        parents[own], done, depth = other, done + 1, depth - 2 if depth > 1 else 0


@inner
def _pool(
    own: int,
    heads: Indices,
    ring: Indices,
    last: Indices,
    seams: Floats,
    parents: Indices,
    seen: Indices,
) -> None:
    """Leave one spoke in a component's ring for each neighbour, carrying their seam's sums."""
    end = last[own]
    spoke, first, kept = ring[end], -1, end
    while True:
        other, onward = root(parents, heads[spoke]), ring[spoke]
        if other != own and seen[other] < 0:
            heads[spoke], seen[other] = other, spoke
            if first < 0:
                first = spoke
            else:
                ring[kept] = spoke
            kept = spoke
        elif other != own:
            seam = seen[other]
            seams[seam, 0] += seams[spoke, 0]
            seams[seam, 1] += seams[spoke, 1]
            if seams[spoke, 2] > seams[seam, 2]:
                seams[seam, 2], seams[seam, 3] = seams[spoke, 2], seams[spoke, 3]
        if spoke == end:
            break
        spoke = onward
    ring[kept], last[own] = first, kept
