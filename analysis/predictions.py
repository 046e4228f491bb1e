"""Running every model on a data set's patterns."""

from collections.abc import Callable

import grouping
from analysis.dataset import Dataset, Predictions


def predict_dataset(dataset: Dataset, progress: Callable[[], object] | None = None) -> Predictions:
    """`progress` is called after each pattern."""
    predictions = {}
    for pattern in dataset.patterns:
        predictions[pattern.name] = grouping.predict_each(
            grouping.names(), pattern.points, dataset.options
        )
        if progress:
            progress()
    return predictions
