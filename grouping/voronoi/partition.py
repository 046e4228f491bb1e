"""Step C, membership: which dots belong together, given the corrected labels."""

from dataclasses import dataclass

import numpy as np

from grouping.voronoi.arrays import (
    TIE,
    Floats,
    Indices,
    Mask,
    components,
    least_of_each,
    likeness,
    sums,
)
from grouping.voronoi.geometry import Geometry
from grouping.voronoi.graph import Graph, edge_of

CORE_WEAKNESS = 0.35
CORE_LIKENESS = 0.4
# With this many edges inside, a component has a spacing of its own.
ESTABLISHED = 10
ALIKE_SPACING = 1.5
NEAR_SPACING = 2.0
MAX_ROUNDS = 30


def regions(geometry: Geometry, interior: Mask) -> tuple[Indices, Mask]:
    """Components of interior sites with their rims, and the loose sites that belong to none."""
    mesh = geometry.mesh
    similar = likeness(*geometry.cells.area[mesh.edges.T])
    cores = (
        mesh.both_ends(interior) & (geometry.weakness < CORE_WEAKNESS) & (similar > CORE_LIKENESS)
    )
    inward = np.flatnonzero(~interior[mesh.tails] & interior[mesh.heads] & geometry.firm.repeat(2))
    anchors = inward[least_of_each(mesh.tails[inward], (mesh.lengths / similar)[edge_of(inward)])]
    loose = ~interior
    loose[mesh.tails[anchors]] = False
    links = np.concatenate([mesh.edges[cores], mesh.edges[edge_of(anchors)]])
    return components(len(interior), links), loose


def joined(graph: Graph, groups: Indices, links: Mask) -> Indices:
    return components(int(groups.max()) + 1, groups[graph.edges[links]])[groups]


def merged(graph: Graph, groups: Indices, usable: Mask) -> Indices:
    """Merge components of like spacing across cracks no wider than that spacing allows."""
    count = int(groups.max()) + 1
    nothing, lengths = np.zeros(count), graph.lengths[usable]
    cracks = _Cracks(nothing, nothing, groups[graph.edges[usable]], np.ones(len(lengths)), lengths)
    renamed = np.arange(count)
    for _ in range(MAX_ROUNDS):
        cracks = cracks.pooled(renamed)
        links = cracks.closing()
        if not len(links):
            break
        renamed = components(len(cracks.inner_count), links)
        groups = renamed[groups]
    return groups


@dataclass(frozen=True)
class _Cracks:
    """The number and total length of the edges inside each component, and between each pair."""

    inner_count: Floats
    inner_length: Floats
    pairs: Indices
    count: Floats
    length: Floats

    def pooled(self, renamed: Indices) -> "_Cracks":
        size, (one, other) = int(renamed.max()) + 1, renamed[self.pairs].T
        inside = one == other
        keys = np.minimum(one, other) * size + np.maximum(one, other)
        distinct, pair = np.unique(keys[~inside], return_inverse=True)
        return _Cracks(
            sums(renamed, self.inner_count, size) + sums(one, self.count * inside, size),
            sums(renamed, self.inner_length, size) + sums(one, self.length * inside, size),
            np.column_stack(np.divmod(distinct, size)),
            sums(pair, self.count[~inside], len(distinct)),
            sums(pair, self.length[~inside], len(distinct)),
        )

    def closing(self) -> Indices:
        """Pairs to merge now. A component waits if its host has a narrower crack to close first."""
        spacing = self.inner_length / np.maximum(self.inner_count, 1)
        standing = self.inner_count + 1 / (2 + spacing)
        one, other = self.pairs.T
        host = np.where(standing[one] >= standing[other], one, other)
        guest = one + other - host
        peers = self.inner_count[guest] >= ESTABLISHED
        finer = np.where(peers, np.minimum(spacing[host], spacing[guest]), spacing[host])
        alike = ~peers | (np.maximum(spacing[host], spacing[guest]) < ALIKE_SPACING * finer - TIE)
        width = self.length / self.count / np.maximum(finer, TIE)
        ready = np.flatnonzero(alike & (width < NEAR_SPACING - TIE))
        ready = ready[least_of_each(guest[ready], width[ready])]
        narrowest = np.full(len(spacing), np.inf)
        narrowest[guest[ready]] = width[ready]
        return np.asarray(self.pairs[ready[width[ready] <= narrowest[host[ready]] + TIE]])
