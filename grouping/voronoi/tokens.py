"""Groups as ellipses (report, 6.2)."""

from dataclasses import dataclass

import numpy as np

from grouping.voronoi.arrays import (
    TIE,
    Floats,
    Indices,
    Mask,
    Vectors,
    dot,
    maxima,
    means,
    minima,
    renumbered,
    unit,
)
from grouping.voronoi.geometry import Geometry

# Half the usual distance between dots, so that a dot or a line has an area.
LEAST_RADIUS = 0.5
FEWEST_TO_SPLIT = 6


@dataclass(frozen=True, eq=False)
class Tokens:
    """Each site's token (`groups`), and each token's ellipse, in the mesh's units."""

    groups: Indices
    centres: Vectors
    axes: Vectors
    major: Floats
    minor: Floats

    def __len__(self) -> int:
        return len(self.centres)

    @property
    def elongation(self) -> Floats:
        return 1 - self.minor / self.major

    def local(self, sites: Vectors) -> Vectors:
        """The sites as seen from their tokens' centres, with the major axis as x."""
        return (sites - self.centres[self.groups]) * self.axes[self.groups].conjugate()


def fit(sites: Vectors, outer: Mask, groups: Indices) -> Tokens:
    """Fit an ellipse to each group's `outer` sites."""
    count, owners = int(groups.max()) + 1, groups[outer]
    centres = means(owners, sites[outer], count)
    offsets = sites[outer] - centres[owners]
    spread, skew = means(owners, dot(offsets, offsets), count), means(owners, offsets**2, count)
    axes = np.sqrt(np.where(np.abs(skew) > TIE, unit(skew), 1))
    along = dot(offsets, axes[owners])
    major = (maxima(owners, along, count) - minima(owners, along, count)) / 2
    flatness = np.maximum(spread - np.abs(skew), 0) / np.maximum(spread + np.abs(skew), TIE)
    radii = np.maximum([major, major * np.sqrt(flatness)], LEAST_RADIUS)
    return Tokens(groups, centres, axes, radii[0], radii[1])


def fit_and_split(geometry: Geometry, outer: Mask, groups: Indices) -> Tokens:
    """Halve each group across its long axis until its ellipse fits to within a dot's spacing."""
    mesh = geometry.mesh
    inside = geometry.firm & mesh.within(groups)
    spacing = means(groups[mesh.edges[inside, 0]], mesh.lengths[inside], len(groups))[groups]
    while True:
        tokens = fit(mesh.sites, outer, groups)
        local = tokens.local(mesh.sites)
        large = np.bincount(groups[outer]) >= FEWEST_TO_SPLIT
        poor = large[groups] & (_misfit(tokens, local, outer)[groups] > np.maximum(spacing, 1))
        far_half = poor & (local.real > TIE)
        if not far_half.any():
            return tokens
        groups = renumbered(2 * groups + far_half)


def _misfit(tokens: Tokens, local: Vectors, outer: Mask) -> Floats:
    """The size of the mean, plus the deviation, of the outer sites' distances from the ellipse."""
    owners = tokens.groups[outer]
    major, minor = tokens.major[owners], tokens.minor[owners]
    x, y = local.real[outer] / major, local.imag[outer] / minor
    level = np.maximum(np.hypot(x, y), TIE)
    slope = np.maximum(np.hypot(x / major, y / minor) / level, 1 / major)
    distances = np.maximum((level - 1) / slope, -minor)
    mean = means(owners, distances, len(tokens))
    misfit: Floats = np.abs(mean) + np.sqrt(
        means(owners, (distances - mean[owners]) ** 2, len(mean))
    )
    return misfit
