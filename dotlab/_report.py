"""The whole analysis of a data set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dotlab._data import Data
from dotlab._models import Fit, Picture
from dotlab._packages import own_packages

if TYPE_CHECKING:
    import pandas as pd

    from analysis import report


class Report:
    """Tables as data frames, and figures that show in Jupyter. `analyze` makes one."""

    def __init__(self, whole: "report.Report") -> None:
        self._whole = whole

    def __repr__(self) -> str:
        return repr(self._whole)

    @property
    def scores(self) -> "pd.DataFrame":
        """A row for each model and for the panel: mean scores, with 95% intervals."""
        return self._whole.scores.copy()

    @property
    def judgments(self) -> "pd.DataFrame":
        """A row for each grouping and model: its scores and factors, for a mixed model."""
        return self.table("judgments")

    @property
    def effects(self) -> "pd.DataFrame":
        """A row for each test of a `factor` on a `measure`, with `p` and the corrected `p_holm`."""
        return self.table("effects")

    @property
    def comparisons(self) -> "pd.DataFrame":
        """A row for each pair of models and score: their difference, its interval and its test."""
        return self.table("scores_comparisons")

    @property
    def methods(self) -> str:
        """A methods paragraph that is true of these data, to edit for a paper."""
        return self._whole.methods

    @property
    def notices(self) -> list[str]:
        """What a reader must know first, such as that a model was skipped."""
        return list(self._whole.notices)

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return list(self._whole.builders)

    @property
    def figures(self) -> list[str]:
        """The names that `figure` takes."""
        return [each.slug for each in self._whole.figures]

    @own_packages()
    def table(self, name: str) -> "pd.DataFrame":
        """Any table in full, as `save` writes it to tables/NAME.csv."""
        return self._whole.table(name)

    @own_packages()
    def figure(self, name: str = "scores") -> Picture:
        """Any figure, as `save` writes it to figures/NAME.svg."""
        return Picture(self._whole.figure(name).svg)

    @own_packages()
    def save(self, folder: str | PathLike[str]) -> None:
        """Write what `dotlab analyze` does: report.html, scores.csv, tables and figures."""
        from webapp.exporting.report_folder import write_report

        write_report(self._whole, Path(folder))


@own_packages()
def analyze(
    data: Data,
    models: Sequence[Any] | Mapping[str, Any] | None = None,
    *,
    grid: tuple[int, int] | None = None,
    weights: Fit | Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Report:
    """Score models against people, compare them, and test the design's factors.

    Parameters
    ----------
    data
        From `load`.
    models
        The models to run, which are also the family for Holm's correction. By default they are
        the study's, or else all. Each is one of `models()`, a scikit-learn clusterer or a function.
        A function takes (n, 2) points and returns (n,) labels, or up to n rows of them with its
        single guess first. Mark strays with -1. A dict gives your own models their names.
    grid
        For CODE, the grid to sample its surface on, such as (80, 80).
    weights
        From `fit`, in place of those that its model comes with.
    seed
        Seeds the bootstrap. The same data and seed give the same report.

    >>> import dotlab
    >>> from sklearn.cluster import DBSCAN
    >>> def halves(points):
    ...     return 1 + (points[:, 0] > 40)
    >>> report = dotlab.analyze(dotlab.example(), ["code", halves, DBSCAN(eps=12, min_samples=2)])
    >>> report.scores.model.tolist()
    ['code', 'halves', 'DBSCAN(eps=12, min_samples=2)', 'panel']
    """
    from analysis.own_models import predict_with
    from analysis.predictions import planned
    from analysis.report import build_report

    dataset = planned(
        data.dataset, (), grid, weights.weights if isinstance(weights, Fit) else weights
    )
    notices: list[str] = []
    wanted = [models] if isinstance(models, str) else models or dataset.models or ["*"]
    whole = build_report(dataset, predict_with(dataset, wanted, notices.append), seed)
    return Report(replace(whole, notices=whole.notices + notices))
