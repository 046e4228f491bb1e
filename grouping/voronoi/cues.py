"""The five ways to group tokens (report, 6.3 to 6.8 and appendix C).

Each gives links (k, 2) between tokens. The first four label edges of the adjacency graph keep or
break, and keep them in a tie.
"""

import numpy as np

from grouping.voronoi.arrays import (
    TIE,
    Floats,
    Indices,
    all_of,
    any_of,
    as_rows,
    components,
    cross,
    dot,
    likeness,
    maxima,
    means,
    minima,
)
from grouping.voronoi.curves import gaps
from grouping.voronoi.geometry import measure
from grouping.voronoi.graph import Graph
from grouping.voronoi.identification import LocalCues, curve_problem
from grouping.voronoi.relaxation import Problem, decide, product_rule
from grouping.voronoi.tokens import Tokens

ELONGATED = 0.5
FEWEST_IN_LINE = 3
# Keeps two nearly perfect continuations from ruling each other out.
LEAST_FLAW = 0.1


def adjacency(mesh: Graph, tokens: Tokens) -> Graph:
    """Tokens are adjacent where a Delaunay edge joins them."""
    one, other = tokens.groups[mesh.edges[~mesh.within(tokens.groups)]].T
    keys = np.unique(np.minimum(one, other) * len(tokens) + np.maximum(one, other))
    return Graph(tokens.centres, np.column_stack(np.divmod(keys, len(tokens))))


def by_proximity(graph: Graph, tokens: Tokens) -> Indices:
    counts, second = graph.edge_neighbours
    first = np.arange(len(counts)).repeat(counts)
    distance, nearness = _nearness(graph, tokens)
    mean, lead = (nearness[first] + nearness[second]) / 2, (nearness[first] - nearness[second]) / 2
    shorter = _shortfall(distance[first], distance[second])
    fits = mean, any_of(lead, shorter), any_of(-lead, -shorter), -mean
    both, only_own, only_other, neither = (((1 + fit) / 2) ** 2 for fit in fits)
    return _kept(graph, Problem(counts, second, (both, only_own, only_other, neither)))


def by_orientation(graph: Graph, tokens: Tokens) -> Indices:
    one, other = tokens.elongation[graph.edges.T]
    parallel = all_of(one, other, 1 - np.abs(cross(*tokens.axes[graph.edges.T])))
    alike = any_of(parallel, all_of(1 - one, 1 - other))
    return _kept(graph, product_rule(graph, alike, 1 - alike))


def by_size(graph: Graph, tokens: Tokens) -> Indices:
    alike = likeness(*(tokens.major * tokens.minor)[graph.edges.T])
    return _kept(graph, product_rule(graph, alike, 1 - alike))


def by_curve(graph: Graph, tokens: Tokens) -> Indices:
    """Short links that another carries on from, unless they run into the side of a better curve."""
    counts, second = graph.companions
    first = np.arange(len(counts)).repeat(counts)
    short = 1 + _nearness(graph, tokens)[1].repeat(2)
    straight = -dot(graph.directions[first], graph.directions[second])
    onward = np.maximum(
        maxima(first, all_of(straight, short[first], short[second]), len(counts)), 0
    )
    flaw = 1 - onward + LEAST_FLAW
    unrivalled = minima(graph.tails, flaw, len(tokens))[graph.tails] / flaw
    score = all_of(any_of(onward[::2], onward[1::2]), unrivalled[::2], unrivalled[1::2])
    return _kept(graph, product_rule(graph, score, 1 - score))


def by_terminators(tokens: Tokens, clusters: Indices) -> Indices:
    """Links along curves that the tips of long tokens form, within each of the `clusters`."""
    long = np.flatnonzero(tokens.elongation > ELONGATED + TIE)
    long = long[np.bincount(clusters[long])[clusters[long]] >= FEWEST_IN_LINE]
    if not len(long):
        return np.zeros((0, 2), np.intp)
    tips = tokens.centres[long] + np.outer([-1, 1], (tokens.major * tokens.axes)[long])
    geometry = measure(as_rows(tips.ravel()))
    mesh, owners = geometry.mesh, np.tile(long, 2)[geometry.mesh.dot_of]
    curve = decide(curve_problem(LocalCues(geometry)))
    curve &= ~mesh.within(owners) & mesh.within(clusters[owners])
    links = mesh.edges[curve & ~gaps(mesh, curve)]
    strands = components(len(owners), links)
    return owners[links[np.bincount(strands)[strands[links[:, 0]]] >= FEWEST_IN_LINE]]


def _nearness(graph: Graph, tokens: Tokens) -> tuple[Floats, Floats]:
    """Each edge's length for its tokens' size, and how far that falls short of its neighbours'."""
    counts, others = graph.edge_neighbours
    distance = np.maximum(graph.lengths, TIE) / tokens.major[graph.edges].sum(axis=1)
    # A plain mean would let one remote token make all the others seem near.
    closeness = means(np.arange(len(counts)).repeat(counts), distance[others] ** -2, len(counts))
    usual = np.where(counts > 0, np.maximum(closeness, TIE**4) ** -0.5, distance)
    return distance, _shortfall(distance, usual)


def _shortfall(own: Floats, other: Floats) -> Floats:
    return ((other - own) / np.maximum(own, other)).round(9)


def _kept(graph: Graph, problem: Problem) -> Indices:
    return graph.edges[decide(problem, tie=True)]
