"""A CODE variant's surface, for pictures."""

from grouping.code import sampling
from grouping.code.spreads import Shapes, nearest_distances
from grouping.code.variants import Variant
from grouping.hierarchy import Floats
from grouping.points import Points


def log_strength(variant: Variant, points: Points, xs: Floats, ys: Floats) -> Floats:
    """The log of the surface at each of the rows `ys` and columns `xs`."""
    spreads = Shapes([variant]).spreads(points, nearest_distances(points))
    surface: Floats = sampling.logs(spreads, variant.intersection == "add", xs, ys)[0]
    return surface
