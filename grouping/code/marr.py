"""dotlab's version of Marr's idea: the threshold stays at zero, and the spread's width is swept.

The spread is a difference of two Gaussians of equal volume, with widths 1 : 1.6 (Marr, 1982).
The surface is sampled on a mesh that is tied to the dots, so it turns and scales with them.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from grouping.code.mesh import apron, edges, refine, triangulate
from grouping.code.spreads import nearest_distances
from grouping.compiled import kernel
from grouping.hierarchy import Floats, Indices, elbow_among, normalised
from grouping.labels import Labels, from_components
from grouping.points import Points
from grouping.prediction import Prediction
from grouping.registry import Options
from grouping.union_find import unite

RATIO = 1.6
# A lone dot's spread is positive out to this many widths.
ZERO_CROSSING = math.sqrt(4 * math.log(RATIO) / (1 - RATIO**-2))
STEPS_PER_RATIO = 16
MAX_WIDTHS = 300
FINE_MESH_DOTS = 200
BLOCK = 131_072
# Single precision is enough for a sign, within these limits.
FINEST = 1e-15
LOG_FLOOR = -20
NOISE = 1e-4


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    """The groupings of (n, 2) points, narrowest spread first: the n that last longest, if more."""
    points, _ = normalised(points)
    groupings = sweep(points)[1]
    lifetimes = Counter(row.tobytes() for row in groupings)
    kept = dict(lifetimes.most_common(len(points)))
    candidates = np.array([np.frombuffer(key, np.int32) for key in lifetimes if key in kept])
    return {"marr": Prediction(elbow_among(points, candidates), candidates)}


def sweep(points: Points) -> tuple[Floats, Labels]:
    """A ladder of w widths, and the (w, n) grouping at each."""
    samples, links = _mesh(points)
    widths, steps = _ladder(points)
    narrow, wide = (blurs := _blurs(points, samples, widths))[:-steps], blurs[steps:]
    widths, positive = widths[:-steps], narrow * RATIO**2 > wide + NOISE
    lengths = np.linalg.norm(samples[links[:, 0]] - samples[links[:, 1]], axis=1)
    regions = np.empty(positive.shape, np.int32)
    _label_regions(positive, links, lengths, widths, regions)
    _, first, place = np.unique(points @ (1, 1j), return_index=True, return_inverse=True)
    return widths, from_components(regions[:, first[place]])


def _mesh(points: Points) -> tuple[Points, NDArray[np.int64]]:
    """Samples, the dots first, and links. Inhibition pushes regions past the dots' hull."""
    samples = np.vstack([points, apron(points)])
    triangles = triangulate(samples)
    for _ in range(3 if len(points) <= FINE_MESH_DOTS else 2):
        samples, triangles = refine(samples, triangles)
    return samples, edges(triangles)[0]


def _ladder(points: Points) -> tuple[Floats, int]:
    """Widths from all strays to one group and a little more, and how many steps make `RATIO`.

    So the wide Gaussian of one width is the narrow one of a later width.
    """
    closest = max(nearest_distances(points).min(), FINEST)
    span = max(closest, 2 * np.linalg.norm(points - points.mean(axis=0), axis=1).max())
    ratios = math.log(1.25 * span / closest, RATIO)
    steps = max(1, min(STEPS_PER_RATIO, int(MAX_WIDTHS / ratios)))
    exponents = (np.arange(math.ceil((ratios + 1) * steps) + 3) - 2.5) / steps
    return closest / (2 * ZERO_CROSSING) * RATIO**exponents, steps


def _blurs(points: Points, samples: Points, widths: Floats) -> NDArray[np.float32]:
    """(w, samples) sums of Gaussians of height 1."""
    blurs = np.empty((len(widths), len(samples)), np.float32)
    by_place = KDTree(samples).indices
    for band in np.array_split(by_place, math.ceil(len(samples) * len(points) / BLOCK)):
        squares = cdist(points, samples[band], "sqeuclidean").astype(np.float32)
        squares = squares[squares.min(axis=1).argsort()]
        in_range = squares.min(axis=1).searchsorted(-2 * LOG_FLOOR * widths**2)
        sums, ones = (
            np.empty((len(widths), len(band)), np.float32),
            np.ones(len(points), np.float32),
        )
        for total, width, count in zip(sums, widths.tolist(), in_range.tolist(), strict=True):
            terms = squares[:count] * (-0.5 / width**2)
            np.exp(np.maximum(terms, LOG_FLOOR, out=terms), out=terms)
            np.matmul(ones[:count], terms, out=total)
        blurs[:, band] = sums
    return blurs


@kernel
def _label_regions(
    positive: NDArray[np.bool_],
    links: NDArray[np.int64],
    lengths: Floats,
    widths: Floats,
    regions: Indices,
) -> None:
    """Number each region by its first sample. A link that could span a valley is left out."""
    for row in range(len(widths)):
        region, inside = regions[row], positive[row]
        for sample in range(len(region)):
            region[sample] = sample
        for link in range(len(links)):
            one, other = links[link, 0], links[link, 1]
            if inside[one] & inside[other] and lengths[link] <= widths[row]:
                unite(region, one, other)
        for sample in range(len(region)):
            region[sample] = region[region[sample]]
