"""Curve correction (report, 5.3.7), and curves as paths."""

import numpy as np

from grouping.voronoi.arrays import TIE, Indices, Mask, components, maxima, padded, sums
from grouping.voronoi.geometry import Geometry
from grouping.voronoi.graph import Graph, edge_of, twin_of

CONTEXT_EDGES = 3
GAP_DEVIATIONS = 3
# Spacing is taken to vary by at least this share, or any jitter would break an even curve.
LEAST_DEVIATION = 0.25
RAIL_DOTS = 5
RUNG_RATIO = 2.5
BEAD_OFFSET = 0.15


def false_links(geometry: Geometry, curve: Mask) -> Mask:
    """Gaps along curves, links between curves' ends on the hull, and rungs that leave a curve."""
    mesh = geometry.mesh
    cut = gaps(mesh, curve) | (curve & mesh.hull_edges & (geometry.squeeze == 0))
    return np.asarray(cut | _rungs(mesh, curve & ~cut))


def gaps(graph: Graph, curve: Mask) -> Mask:
    """Curve edges far longer than those before and after them."""
    edges, onward = np.flatnonzero(curve), padded(_onward(graph, curve), -1)
    steps = [np.stack([2 * edges, 2 * edges + 1])]
    for _ in range(CONTEXT_EDGES):
        steps.append(onward[steps[-1]])
    context = edge_of(np.concatenate(steps[1:]))
    lengths, count = padded(graph.lengths)[context], (context >= 0).sum(axis=0)
    mean = lengths.sum(axis=0) / np.maximum(count, 1)
    variance = (lengths**2).sum(axis=0) / np.maximum(count, 1) - mean**2
    limit = mean + GAP_DEVIATIONS * np.sqrt(np.maximum(variance, (LEAST_DEVIATION * mean) ** 2))
    found = np.zeros(len(curve), bool)
    found[edges] = (count >= 2) & (graph.lengths[edges] > limit + TIE)
    return found


def paths(graph: Graph, chosen: Mask) -> list[Indices]:
    """The unbranched runs of the chosen edges, as sites. A closed one ends where it starts."""
    spokes, onward = np.flatnonzero(chosen.repeat(2)), _onward(graph, chosen).tolist()
    ends_first = np.argsort(graph.degrees_in(chosen)[graph.tails[spokes]] == 2, kind="stable")
    found, walked = [], set()
    for spoke in spokes[ends_first].tolist():
        run = []
        while spoke >= 0 and edge_of(spoke) not in walked:
            walked.add(edge_of(spoke))
            run.append(spoke)
            spoke = onward[spoke]
        if run:
            found.append(np.append(graph.tails[run], graph.heads[run[-1]]))
    return found


def _onward(graph: Graph, chosen: Mask) -> Indices:
    """The chosen spoke that carries on from each chosen spoke, or -1 at an end or a fork."""
    spokes = np.flatnonzero(chosen.repeat(2))
    total = sums(graph.tails[spokes], spokes, len(graph.sites)).astype(np.intp)
    heads, onward = graph.heads[spokes], np.full(graph.edges.size, -1)
    onward[spokes] = np.where(
        graph.degrees_in(chosen)[heads] == 2, total[heads] - twin_of(spokes), -1
    )
    return onward


def rails(graph: Graph, curve: Mask) -> Mask:
    """The sites on curves too long to be chance."""
    strands = components(len(graph.sites), graph.edges[curve])
    return np.bincount(strands)[strands] >= RAIL_DOTS


def beads(graph: Graph, curve: Mask) -> Mask:
    """The sites about midway between their two neighbours on a curve."""
    spokes = np.flatnonzero(curve.repeat(2))
    lengths, tails = graph.lengths[edge_of(spokes)], graph.tails[spokes]
    offset = np.abs(sums(tails, lengths * graph.directions[spokes], len(graph.sites)))
    span = sums(tails, lengths, len(graph.sites))
    return np.asarray((graph.degrees_in(curve) == 2) & (offset < BEAD_OFFSET * span - TIE))


def _rungs(graph: Graph, curve: Mask) -> Mask:
    spacing = maxima(graph.edges[curve].ravel(), graph.lengths[curve].repeat(2), len(graph.sites))
    spacing[~rails(graph, curve)] = np.inf
    tighter = np.minimum(spacing[graph.edges[:, 0]], spacing[graph.edges[:, 1]])
    return ~curve & (graph.lengths > RUNG_RATIO * tighter + TIE)
