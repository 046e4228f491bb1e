"""Each planned model's prediction for every pattern of a data set."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import grouping
from analysis.dataset import Dataset, Predictions
from grouping import Options

# Called after each step, with the steps done and the steps in all.
Progress = Callable[[int, int], None]


def planned(
    dataset: Dataset,
    models: Sequence[str] = (),
    grid: tuple[int, int] | None = None,
    weights: Mapping[str, Any] | None = None,
) -> Dataset:
    """With these in place of its own. Raise ValueError for an unknown model or bad weights."""
    given = {} if weights is None else grouping.parameters_from(weights, grouping.names())
    grouping.check_parameters(given)
    options = Options(grid or dataset.options.grid, {**dataset.options.parameters, **given})
    wanted = models or dataset.models
    return replace(dataset, options=options, models=grouping.chosen(wanted) if wanted else [])


def predict_dataset(dataset: Dataset, progress: Progress | None = None) -> Predictions:
    found = {}
    for done, pattern in enumerate(dataset.patterns, start=1):
        found[pattern.name] = grouping.predict_each(
            grouping.chosen(dataset.models), pattern, dataset.options
        )
        if progress:
            progress(done, len(dataset.patterns))
    return found


def model_names(predictions: Predictions) -> list[str]:
    """The models that were run, in the registry's order."""
    named = dict.fromkeys(name for each in predictions.values() for name in each)
    return list(named) or grouping.names()
