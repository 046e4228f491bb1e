"""Triangles between neighbouring dots, for any pattern: flat ones stand in where need be."""

import numpy as np
from numpy.typing import NDArray

from grouping.points import Points

Triangles = NDArray[np.int64]


def triangulate(points: Points) -> Triangles:
    """(t, 3) indices of a Delaunay triangulation. Of coincident dots, the first is used."""
    from scipy.spatial import Delaunay  # slow to import, and not needed on a grid

    _, distinct = np.unique(points @ (1, 1j), return_index=True)
    if len(distinct) < 4:
        return np.resize(distinct, (1, 3))
    triangles: Triangles = distinct[Delaunay(points[distinct], qhull_options="QJ Qbb").simplices]
    return triangles


def sides(triangles: Triangles) -> NDArray[np.int64]:
    """(t, 3, 2): each triangle's sides, from corner 0 to 1, 1 to 2 and 2 to 0."""
    return triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 3, 2)


def edges(triangles: Triangles) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """(e, 2) different sides, and (t, 3) which of them each triangle has."""
    ends, base = np.sort(sides(triangles)), triangles.max() + 1
    keys, which = np.unique(ends @ (base, 1), return_inverse=True)
    return np.column_stack(np.divmod(keys, base)), which


def refine(points: Points, triangles: Triangles) -> tuple[Points, Triangles]:
    """Split every triangle into four. The old points keep their indices."""
    ends, which = edges(triangles)
    nodes = np.hstack([triangles, which + len(points)])
    quarters = nodes[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]].reshape(-1, 3)
    return np.vstack([points, points[ends].mean(axis=1)]), quarters


def apron(points: Points) -> Points:
    """A point outside each side of the dots' hull, as the tip of a squat triangle."""
    ends, which = edges(triangulate(points))
    start, end = (points @ (1, 1j))[ends[np.bincount(which.ravel()) == 1].T]
    middle, normal = (start + end) / 2, (end - start) * 0.4j
    outward = ((middle - points.mean(axis=0) @ (1, 1j)) * normal.conj()).real > 0
    tips = middle + np.where(outward, normal, -normal)
    return np.column_stack([tips.real, tips.imag])
