"""A pattern in a standard form, so that dot order, position and scale cannot matter."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist

from grouping.hierarchy import Floats, normalised
from grouping.points import Points

# Coordinates are rounded to this share of the pattern's radius, so that ties stay ties when the
# dots are moved or scaled. It is irrational, which keeps round numbers off the rounding edges.
RESOLUTION = 2.0**-22 * 2**0.5
# A dot further out than this many radii is as good as infinitely remote.
HORIZON = 1e4


@dataclass(frozen=True, eq=False)
class Layout:
    """The n distinct `sites` of some dots, sorted along the pattern's long axis.

    `site_of_dot` maps each dot to its site. The unit of length is the typical spacing: the mean
    link of the minimum spanning tree.
    """

    sites: Points
    site_of_dot: NDArray[np.intp]

    @staticmethod
    def of(points: Points) -> "Layout":
        sites, site_of_dot = np.unique(_standard(points), axis=0, return_inverse=True)
        if len(sites) == 1:
            return Layout(sites, site_of_dot)
        sites -= sites.mean(axis=0)
        along = sites @ np.linalg.eigh(sites.T @ sites)[1][:, 1]
        order = np.argsort(along * (1 if (along**3).sum() >= 0 else -1), kind="stable")
        links = linkage(pdist(sites), "single")[:, 2]
        spacing = np.minimum(links, 6 * np.median(links)).mean()
        return Layout(sites[order] / spacing, np.argsort(order)[site_of_dot])

    def __len__(self) -> int:
        return len(self.sites)

    @cached_property
    def distances(self) -> Floats:
        return np.asarray(cdist(self.sites, self.sites))

    @cached_property
    def neighbours(self) -> NDArray[np.intp]:
        """(n, n - 1): the other sites, nearest first."""
        return self.distances.argsort(axis=1, kind="stable")[:, 1:]

    @cached_property
    def local_spacing(self) -> Floats:
        """Each site's mean distance to its three nearest neighbours."""
        return np.asarray(np.take_along_axis(self.distances, self.neighbours[:, :3], 1).mean(1))

    @cached_property
    def openness(self) -> Floats:
        """(n, n): 1 for Gabriel neighbours, falling towards ½ as a third dot comes between."""
        squares = self.distances**2
        detours = np.array([(row + squares).min(axis=1) for row in squares])
        return np.asarray(detours / (squares + np.eye(len(self))))

    @property
    def adjacent(self) -> NDArray[np.bool_]:
        return self.openness >= 0.8

    def attraction(self, reach: float, locality: float) -> Floats:
        """(n, n) pulls that fall off with distance, in units of global (0) to local (1) spacing."""
        spacing = (self.local_spacing / np.median(self.local_spacing)) ** locality
        pulls = np.exp(-self.distances / (reach * np.sqrt(np.outer(spacing, spacing))))
        np.fill_diagonal(pulls, 0)
        return np.asarray(pulls)


def _standard(points: Points) -> Points:
    dots, _ = normalised(points)
    radii = np.hypot(*dots.T)
    if not radii.any():
        return dots
    # Not the median radius itself, which may be a mere rounding error or the outlier's.
    radius = np.sort(radii[radii > 0])[(np.count_nonzero(radii) - 1) * 3 // 4]
    scale = np.maximum(radius, radii / HORIZON)
    return np.asarray(np.rint(dots / scale[:, None] / RESOLUTION) + 0.0)
