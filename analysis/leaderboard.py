"""A whole data set's scores: for each judgment, and as the table in scores.csv."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.dataset import Answers, Dataset, Pattern, Predictions
from analysis.pairs import Floats, Indices
from analysis.panel import PANEL, panel_count_scores, panel_role_scores, panel_scores
from analysis.predictions import Progress, model_names
from analysis.scores import COUNT_SCORES, ROLE_SCORES, SCORES, Scorer
from grouping import Prediction


@dataclass(frozen=True)
class Task:
    """How one kind of answer is scored. `tally` names its column of judgments in scores.csv."""

    scores: tuple[str, ...]
    tally: str
    answers: Callable[[Pattern], Answers]
    score: Callable[[Scorer, NDArray[np.int32]], Floats]
    panel: Callable[[Answers], Floats]


LASSO = Task(SCORES, "judgments", attrgetter("groupings"), Scorer.groupings, panel_scores)
COUNTING = Task(
    COUNT_SCORES, "count_judgments", attrgetter("counts"), Scorer.counts, panel_count_scores
)
MARKING = Task(ROLE_SCORES, "role_judgments", attrgetter("roles"), Scorer.roles, panel_role_scores)
TASKS = (LASSO, COUNTING, MARKING)


@dataclass(frozen=True, eq=False)
class Scored:
    """One task's judgments, pattern after pattern, against `models`. The last is the panel.

    `values` is (judgments, models, scores), in single precision to halve a large study's memory.
    `sums` is its exact total for each of `patterns`, which are those with an answer. Both are NaN
    where a model has no prediction, which is always for a whole pattern.
    """

    task: Task
    models: list[str]
    patterns: list[Pattern]
    person: NDArray[np.int32]
    sizes: Indices
    values: NDArray[np.float32]
    sums: Floats

    @cached_property
    def pattern(self) -> Indices:
        """Each judgment's place in `patterns`."""
        return np.repeat(np.arange(len(self.patterns)), self.sizes)

    @cached_property
    def covered(self) -> NDArray[np.bool_]:
        """(patterns, models): where there is a prediction."""
        return ~np.isnan(self.sums[:, :, 0])

    @cached_property
    def judgments(self) -> Indices:
        """(models,): the judgments that each was scored on."""
        return self.sizes @ self.covered

    @cached_property
    def means(self) -> Floats:
        """(models, scores)."""
        counts = np.where(self.judgments > 0, self.judgments, np.nan)
        means: Floats = np.nansum(self.sums, axis=0) / counts[:, None]
        return means

    @property
    def answers(self) -> list[Answers]:
        return [self.task.answers(each) for each in self.patterns]


def score_task(
    task: Task, dataset: Dataset, predictions: Predictions, progress: Progress | None = None
) -> Scored:
    models = model_names(predictions)
    patterns = [each for each in dataset.patterns if len(task.answers(each))]
    sizes = np.array([len(task.answers(each)) for each in patterns], np.intp)
    values = np.empty((sizes.sum(), len(models) + 1, len(task.scores)), np.float32)
    sums, start = np.empty((len(patterns), *values.shape[1:])), 0
    for place, pattern in enumerate(patterns):
        answers, found = task.answers(pattern), predictions.get(pattern.name, {})
        scorer = Scorer([p if isinstance(p := found.get(m), Prediction) else None for m in models])
        scores = np.hstack([task.score(scorer, answers.values), task.panel(answers)[:, None]])
        values[start : start + len(scores)], sums[place] = scores, scores.sum(axis=0)
        start += len(scores)
        if progress:
            progress(place + 1, len(patterns))
    person = np.concatenate([np.zeros(0, np.int32), *(task.answers(p).person for p in patterns)])
    return Scored(task, [*models, PANEL], patterns, person, sizes, values, sums)


def scores_table(dataset: Dataset, predictions: Predictions) -> pd.DataFrame:
    """What scores.csv holds: a row for each model, and one for the panel."""
    return tabulate([score_task(task, dataset, predictions) for task in TASKS])


def tabulate(tasks: Sequence[Scored]) -> pd.DataFrame:
    columns: dict[str, object] = {"model": tasks[0].models}
    for scored in tasks:
        if scored.task is LASSO or scored.patterns:
            columns |= dict(zip(scored.task.scores, scored.means.T, strict=True))
            columns[scored.task.tally] = scored.judgments
    return pd.DataFrame(columns)


def answered_patterns(dataset: Dataset) -> list[Pattern]:
    return [each for each in dataset.patterns if any(len(task.answers(each)) for task in TASKS)]
