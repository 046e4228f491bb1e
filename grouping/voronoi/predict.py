"""The two groupers behind the common interface. The report's stages run once for both."""

from collections.abc import Sequence

from grouping.points import Points
from grouping.prediction import Prediction
from grouping.registry import Options
from grouping.voronoi import EXTENDED
from grouping.voronoi.organisation import organise, with_seams


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    published = organise(points, without=["seams"])
    found = {name: with_seams(published) if name == EXTENDED else published for name in names}
    return {
        name: Prediction(each.best, each.candidates, roles=each.lowest.roles)
        for name, each in found.items()
    }
