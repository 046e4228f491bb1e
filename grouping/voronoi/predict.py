"""The grouper behind the common interface."""

from collections.abc import Sequence

from grouping.points import Points
from grouping.prediction import Prediction
from grouping.registry import Options
from grouping.voronoi.lowest import lowest_level


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    lowest = lowest_level(points)
    return {"voronoi": Prediction(lowest.labels, lowest.labels[None], roles=lowest.roles)}
