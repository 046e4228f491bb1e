"""The Delaunay triangulation of any pattern, however degenerate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import Delaunay, KDTree

from grouping.hierarchy import normalised
from grouping.points import Points
from grouping.voronoi.arrays import (
    Indices,
    Mask,
    Vectors,
    as_rows,
    components,
    cross,
    minima,
    padded,
)
from grouping.voronoi.graph import Graph

# Dots nearer than this share of the pattern's extent are copies: Qhull cannot tell them apart.
RESOLUTION = 2.0**-23
# A pattern this much narrower than it is long is a line.
THINNEST = 1e-6
# The sine of the widest angle below which a triangle is flat.
FLATTEST = 1e-8
# Qhull takes quadratic time over exactly cocircular dots, so it is given them this far off.
SHAKE = 1e-12
# SciPy's defaults, and Q7: depth first, which stays within the cache on large patterns.
QHULL_OPTIONS = "Qbb Qc Qz Q12 Q7"


@dataclass(frozen=True, eq=False)
class Mesh(Graph):
    """The distinct dots as `sites`, in units of their median distance to the nearest other one.

    `site_of` gives each input dot's site. `triangles` (t, 3) run anticlockwise, and `rims` (t, 3)
    are their spokes, each leaving the same corner. By spoke, `faces` is the triangle on the left,
    and `following` and `preceding` are that triangle's other spokes; all are -1 outside the hull.
    Collinear dots form a chain with no triangles.
    """

    site_of: Indices
    triangles: Indices
    rims: Indices
    faces: Indices
    following: Indices
    preceding: Indices

    @cached_property
    def apexes(self) -> Indices:
        """By spoke, the third corner of the triangle on its left, or -1."""
        return padded(self.heads, -1)[self.following]

    @cached_property
    def hull_edges(self) -> Mask:
        return (self.faces[::2] < 0) | (self.faces[1::2] < 0)

    @cached_property
    def hull_sites(self) -> Mask:
        return np.asarray((self.degrees_in(self.hull_edges) > 0) | (self.degrees == 0))

    @cached_property
    def dot_of(self) -> Indices:
        """Each site's first input dot."""
        return np.unique(self.site_of, return_index=True)[1]


def triangulate(points: Points, resolution: float = RESOLUTION) -> Mesh:
    sites, site_of = _distinct(points, resolution)
    along = _along_line(sites)
    if along is not None:
        triangles = rims = np.zeros((0, 3), np.intp)
        edges = np.column_stack([along[:-1], along[1:]])
    else:
        sites, kept, triangles = _triangles(sites)
        site_of = kept[site_of]
        edges, rims = _edges(triangles, len(sites))
        if not _is_sheet(len(sites), edges, rims):
            # Near copies have led Qhull astray, so count more of them as copies.
            return triangulate(points, 4 * resolution)
    faces, following, preceding = np.full((3, edges.size), -1)
    faces[rims] = np.arange(len(rims))[:, None]
    following[rims], preceding[rims] = rims[:, [1, 2, 0]], rims[:, [2, 0, 1]]
    sites = (sites - sites.mean()) / _spacing(Graph(sites, edges))
    return Mesh(sites, edges, site_of, triangles, rims, faces, following, preceding)


def _distinct(points: Points, resolution: float) -> tuple[Vectors, Indices]:
    """Sorted, so that the order of the input decides nothing."""
    placed = normalised(points)[0] @ np.array([1, 1j])
    order = np.argsort(placed)
    _, first, inverse = np.unique(
        np.round(placed[order] / resolution), return_index=True, return_inverse=True
    )
    site_of = np.empty_like(inverse)
    site_of[order] = inverse
    return placed[order[first]], site_of


def _is_sheet(count: int, edges: Indices, rims: Indices) -> bool:
    """Whether the triangles make one piece, with no hole and no fold."""
    whole = count - len(edges) + len(rims) == 1 and not components(count, edges).any()
    return bool(whole and np.bincount(rims.ravel()).max() == 1)


def _along_line(sites: Vectors) -> Indices | None:
    """The sites' order along their line, if they lie on one."""
    offsets = sites - sites[np.abs(sites - sites[0]).argmax()]
    turned = offsets * offsets[np.abs(offsets).argmax()].conjugate()
    return np.argsort(turned.real) if np.ptp(turned.imag) <= THINNEST * turned.real.max() else None


def _triangles(sites: Vectors) -> tuple[Vectors, Indices, Indices]:
    """The sites that are corners, the nearest of them to each site, and the triangles."""
    shaken = as_rows(sites) + np.random.default_rng(0).uniform(-SHAKE, SHAKE, (len(sites), 2))
    triangles = Delaunay(shaken, qhull_options=QHULL_OPTIONS).simplices.astype(np.intp)
    sides = sites[triangles[:, [1, 2, 0]]] - sites[triangles]
    lengths = np.abs(sides)
    sines = cross(sides[:, 0], sides[:, 1]) * lengths.max(axis=1) / lengths.prod(axis=1)
    triangles = triangles[sines > FLATTEST]
    used = np.bincount(triangles.ravel(), minlength=len(sites)) > 0
    kept = np.cumsum(used) - 1
    if not used.all():
        kept[~used] = KDTree(as_rows(sites[used])).query(as_rows(sites[~used]))[1]
    return sites[used], kept, kept[triangles]


def _edges(triangles: Indices, count: int) -> tuple[Indices, Indices]:
    heads = triangles[:, [1, 2, 0]]
    keys = np.minimum(triangles, heads) * count + np.maximum(triangles, heads)
    distinct, edge = np.unique(keys, return_inverse=True)
    return np.column_stack(np.divmod(distinct, count)), 2 * edge + (triangles > heads)


def _spacing(graph: Graph) -> float:
    if not len(graph.edges):
        return 1.0
    return float(np.median(minima(graph.tails, graph.lengths.repeat(2), len(graph.sites))))
