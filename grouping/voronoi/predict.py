"""The grouper behind the common interface."""

from collections.abc import Sequence

from grouping.points import Points
from grouping.prediction import Prediction
from grouping.registry import Options
from grouping.voronoi.organisation import organise


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    found = organise(points)
    return {"voronoi": Prediction(found.best, found.candidates, roles=found.lowest.roles)}
