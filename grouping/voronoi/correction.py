"""Step B: change disputed labels where that makes the two borders smoother and more alike."""

from collections.abc import Collection

import numpy as np

from grouping.voronoi.arrays import (
    TIE,
    Floats,
    Indices,
    Mask,
    Vectors,
    dot,
    least_of_each,
    padded,
    sums,
)
from grouping.voronoi.geometry import Geometry
from grouping.voronoi.graph import edge_of, twin_of
from grouping.voronoi.mesh import Mesh
from grouping.voronoi.relaxation import Problem, decide

MAX_ROUNDS = 10
# The cost of an edge on which the borders differ, where a hairpin or a loose end costs 1.
DISAGREEMENT = 0.5


def correct(
    geometry: Geometry, interior: Mask, border: Mask, without: Collection[str] = ()
) -> tuple[Mask, Mask]:
    """The corrected interior sites and border edges."""
    mesh = geometry.mesh
    for _ in range(MAX_ROUNDS):
        before = interior, border
        if "interior-correction" not in without:
            interior = interior | _surrounded(mesh, interior)
            interior = interior ^ _sites_to_change(geometry, interior, border)
        if "border-correction" not in without:
            border = border & ~_litter(mesh, interior, border)
            border = border ^ _edges_to_change(geometry, interior, border)
        if (interior == before[0]).all() and (border == before[1]).all():
            break
    return interior, border


def _compare(mesh: Mesh, interior: Mask, border: Mask) -> tuple[Mask, Indices]:
    """The border that the interior sites induce, and the edges near them where `border` differs."""
    beside = padded(interior)[mesh.apexes]
    left, right, outer = beside[::2], beside[1::2], mesh.both_ends(~interior)
    induced = outer & (left ^ right)
    return induced, np.flatnonzero((induced ^ border) & (~outer | left | right))


def _surrounded(mesh: Mesh, interior: Mask) -> Mask:
    surrounded = ~mesh.hull_sites
    surrounded[mesh.tails[~interior[mesh.heads]]] = False
    return surrounded


def _litter(mesh: Mesh, interior: Mask, border: Mask) -> Mask:
    """Lone border edges between interior sites, and single spurs on a longer border."""
    degrees = mesh.degrees_in(border)
    free = degrees == 1
    lone = border & mesh.both_ends(interior & free)
    spurs = border & ~mesh.both_ends(~free)
    forks = (degrees == 3) & (mesh.degrees_in(spurs) == 1)
    return lone | (spurs & ~mesh.both_ends(~forks))


class _Junctions:
    """How a set of edges meets at each site, kept as sums so that a change is quick to price."""

    def __init__(self, mesh: Mesh, chosen: Mask) -> None:
        spokes = np.flatnonzero(chosen.repeat(2))
        self.degrees = mesh.degrees_in(chosen)
        self.pulls = sums(mesh.tails[spokes], mesh.directions[spokes], len(mesh.sites))

    def saving(self, sites: Indices, added: Indices, pulled: Vectors) -> Floats:
        degrees, pulls = self.degrees[sites], self.pulls[sites]
        return self._bend(degrees, pulls) - self._bend(degrees + added, pulls + pulled)

    @staticmethod
    def _bend(degrees: Indices, pulls: Vectors) -> Floats:
        # For two unit vectors, a quarter of their sum's square is (1 − cos turn) / 2.
        return np.where(degrees == 2, dot(pulls, pulls) / 4, degrees > 0)


def _sites_to_change(geometry: Geometry, interior: Mask, border: Mask) -> Mask:
    mesh, count = geometry.mesh, len(interior)
    induced, disputed = _compare(mesh, interior, border)
    doubtful = np.zeros(count, bool)
    doubtful[mesh.edges[disputed]] = True
    spokes = np.flatnonzero((doubtful & ~mesh.hull_sites)[mesh.tails])
    if not len(spokes):
        return np.zeros(count, bool)

    # A site's label decides the edges to its neighbours, and those from each neighbour to the next.
    site, neighbour = mesh.tails[spokes], mesh.heads[spokes]
    left, right = interior[mesh.apexes[spokes]], interior[mesh.apexes[twin_of(spokes)]]
    onward, backward = mesh.following[spokes], twin_of(mesh.preceding[twin_of(spokes)])
    toggle, outer = np.where(induced, -1, 1), ~interior[neighbour]
    edge, left_edge, right_edge = edge_of(spokes), edge_of(onward), edge_of(backward)
    on_spoke = toggle[edge] * (outer & (left ^ right))
    on_left = toggle[left_edge] * (outer & ~left)
    on_right = toggle[right_edge] * (outer & ~right)

    pull, junctions = on_spoke * mesh.directions[spokes], _Junctions(mesh, induced)
    sideways = on_left * mesh.directions[onward] + on_right * mesh.directions[backward]
    around = junctions.saving(neighbour, on_spoke + on_left + on_right, sideways - pull)
    settles = np.where(induced ^ border, DISAGREEMENT, -DISAGREEMENT)
    around += np.abs(on_spoke) * settles[edge] + np.abs(on_left) * settles[left_edge]
    gains = sums(site, around, count) + junctions.saving(
        np.arange(count), sums(site, on_spoke, count), sums(site, pull, count)
    )
    claims = np.concatenate([site, site]), np.concatenate([site, neighbour])
    return _winners(gains, geometry.cells.eccentricity, *claims)


def _edges_to_change(geometry: Geometry, interior: Mask, border: Mask) -> Mask:
    mesh = geometry.mesh
    edges = _compare(mesh, interior, border)[1]
    edges = edges[(border | geometry.firm)[edges]]
    if not len(edges):
        return np.zeros(len(border), bool)
    spokes = np.concatenate([2 * edges, 2 * edges + 1])
    toggle, ends = np.where(border[edge_of(spokes)], -1, 1), mesh.tails[spokes]
    savings = _Junctions(mesh, border).saving(ends, toggle, toggle * mesh.directions[spokes])
    gains = sums(edge_of(spokes), savings + DISAGREEMENT / 2, len(border))
    return _winners(gains, geometry.weakness, edge_of(spokes), ends)


def _winners(gains: Floats, doubt: Floats, claimants: Indices, sites: Indices) -> Mask:
    """Relax the labels change and keep, where two changes at one site exclude each other."""
    useful = gains[claimants] > TIE
    objects, claimants = np.unique(claimants[useful], return_inverse=True)
    sites, merit = sites[useful], (gains + doubt / 100)[objects].round(9)
    leading = least_of_each(sites, -merit[claimants])
    leaders = claimants[leading][np.searchsorted(sites[leading], sites)]
    rivals = np.stack([claimants, leaders])[:, claimants != leaders]
    first, second = np.concatenate([rivals, rivals[::-1]], axis=1)
    order = np.argsort(first)
    first, second = first[order], second[order]
    share, never = merit[first] / (merit[first] + merit[second]), np.zeros(len(first))
    changed = np.zeros(len(gains), bool)
    changed[objects] = decide(
        Problem(
            np.bincount(first, minlength=len(objects)), second, (never, share, 1 - share, never), 1
        )
    )
    return changed
