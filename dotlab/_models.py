"""Running, drawing and fitting one model."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dotlab._data import Data
from dotlab._packages import own_packages

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

    from grouping import Prediction


class Picture:
    """An SVG drawing. It shows by itself in Jupyter."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def __repr__(self) -> str:
        return "<Picture>"

    def _repr_svg_(self) -> str:
        is_sized = " width=" in self.svg[self.svg.index("<svg") :].partition(">")[0]
        return self.svg if is_sized else self.svg.replace("<svg", '<svg width="320"', 1)

    def save(self, path: str | PathLike[str]) -> None:
        """Write it as an .svg file."""
        Path(path).write_text(self.svg, "utf-8")


class Fit:
    """A fitted model. Its `weights` go to `analyze` or `predict`, and stay cross-validated."""

    def __init__(self, summary: dict[str, Any]) -> None:
        self._summary = summary
        self.weights: dict[str, Any] = summary["weights"]

    def __repr__(self) -> str:
        return f"<Fit of {self.weights['model']} to {self.weights['fitted_to']}>"

    @property
    def scores(self) -> "pd.DataFrame":
        """Of the refitted weights and the shipped ones, cross-validated by pattern."""
        import pandas as pd

        return pd.DataFrame(self._summary["scores"]).T

    @property
    def people(self) -> "pd.DataFrame":
        """What the fit found out about each participant."""
        import pandas as pd

        return pd.DataFrame(self._summary["people"])

    @own_packages()
    def save(self, path: str | PathLike[str]) -> None:
        """Write the weights file that `dotlab analyze --weights` takes."""
        from analysis.files.weights import to_json

        Path(path).write_text(to_json(self.weights), "utf-8")


@own_packages()
def models() -> list[str]:
    """The names of the built-in models, and of those that other packages add.

    >>> import dotlab
    >>> "voronoi-1987" in dotlab.models()
    True
    """
    import grouping

    return grouping.names()


@own_packages()
def predict(
    model: str,
    points: "ArrayLike",
    grid: tuple[int, int] | None = None,
    weights: Fit | Mapping[str, Any] | None = None,
) -> "Prediction":
    """Run one model on one pattern.

    Parameters
    ----------
    model
        One of `models()`.
    points
        (n, 2) positions: an array, a list of pairs, or a data frame of x and y.
    grid
        For CODE, the grid to sample its surface on, such as (80, 80). Continuous by default.
    weights
        From `fit`, in place of those that the model comes with.

    Returns
    -------
    Prediction
        `best` (n,) is its single guess, and `candidates` (k, n) all that it offers. Groups count
        from 1, and 0 is a stray.

    >>> import dotlab
    >>> dotlab.predict("distance", [(0, 0), (1, 0), (9, 9), (9, 8)]).best.tolist()
    [1, 1, 2, 2]
    """
    import grouping

    return grouping.predict(
        model, points, grid, weights.weights if isinstance(weights, Fit) else weights
    )


@own_packages()
def picture(points: "ArrayLike", labels: Any = None) -> Picture:
    """Draw (n, 2) points, with the groups of (n,) labels or of a prediction's single guess.

    >>> import dotlab
    >>> points = [(0, 0), (1, 0), (9, 9), (9, 8)]
    >>> dotlab.picture(points, dotlab.predict("code", points))
    <Picture>
    """
    from analysis.pictures.canvas import grouping_picture
    from grouping.stimulus import as_stimulus

    return Picture(grouping_picture(as_stimulus(points), getattr(labels, "best", labels)))


@own_packages()
def fit(model: str, data: Data, folds: int = 10) -> Fit:
    """Fit a model to people's groupings, and again without each fold of the patterns.

    Parameters
    ----------
    model
        One that can be fitted, such as "cohesion".
    data
        From `load`.
    folds
        How many sets of patterns to hold out in turn.

    >>> import dotlab
    >>> dotlab.fit("cohesion", dotlab.example(), folds=2).scores.index.tolist()
    ['refitted', 'shipped']
    """
    from analysis import fitting

    return Fit(fitting.summarise(fitting.fit(model, data.dataset, folds)))
