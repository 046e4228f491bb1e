"""Every model's mean scores on a data set: what scores.csv holds."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.dataset import Dataset, Predictions
from analysis.panel import panel_scores
from analysis.scores import COUNT_SCORES, ROLE_SCORES, SCORES, Scorer

TASKS = (
    ("groupings", SCORES, "judgments"),
    ("counts", COUNT_SCORES, "count_judgments"),
    ("roles", ROLE_SCORES, "role_judgments"),
)


def scores_table(dataset: Dataset, predictions: Predictions) -> pd.DataFrame:
    """A row for each model and one for the panel. A score without judgments is NaN."""
    models = list(dict.fromkeys(name for each in predictions.values() for name in each))
    totals = {task: np.zeros((len(models) + 1, len(names) + 1)) for task, names, _ in TASKS}
    for pattern in dataset.patterns:
        found = [predictions.get(pattern.name, {}).get(name) for name in models]
        scorer = Scorer([None if isinstance(each, str) else each for each in found])
        for task, total in totals.items():
            if len(answers := getattr(pattern, task)):
                total[:-1] += _summed(getattr(scorer, task)(answers.values))
        totals["groupings"][-1] += _summed(panel_scores(pattern.groupings))
    table = pd.DataFrame({"model": [*models, "panel"]})
    for task, names, count in TASKS:
        if task == "groupings" or totals[task].any():
            table[list(names)] = pd.DataFrame(totals[task][:, :-1]).div(totals[task][:, -1], axis=0)
            table[count] = totals[task][:, -1].astype(int)
    return table


def _summed(scores: Any) -> Any:
    return np.concatenate(
        [np.nansum(scores, axis=0), np.isfinite(scores[..., :1]).sum(axis=0)], axis=-1
    )
