"""Every model's prediction for every pattern of a data set."""

from collections.abc import Callable

import grouping
from analysis.dataset import Dataset, Predictions

# Called after each step, with the steps done and the steps in all.
Progress = Callable[[int, int], None]


def predict_dataset(dataset: Dataset, progress: Progress | None = None) -> Predictions:
    found = {}
    for done, pattern in enumerate(dataset.patterns, start=1):
        found[pattern.name] = grouping.predict_each(grouping.names(), pattern, dataset.options)
        if progress:
            progress(done, len(dataset.patterns))
    return found


def model_names(predictions: Predictions) -> list[str]:
    """The models that were run, in the registry's order."""
    named = dict.fromkeys(name for each in predictions.values() for name in each)
    return list(named) or grouping.names()
