"""A whole data set's scores: for each judgment, and as the table in scores.csv."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.dataset import Answers, Dataset, Pattern, Predictions
from analysis.pairs import Floats, Indices
from analysis.panel import PANEL
from analysis.predictions import Progress, model_names
from analysis.scoreboard import Scoreboard
from analysis.scores import Scorer
from analysis.statistics.repeated import Repeated
from analysis.tasks import Task, tasks
from grouping import Prediction


@dataclass(frozen=True, eq=False)
class Scored:
    """One task's judgments, pattern after pattern, against `models`. The last is the panel.

    `values` is (judgments, models, scores), in single precision.
    `sums` is its exact total for each of `patterns`, which are those with an answer. Both are NaN
    where a model has no prediction, which is always for a whole pattern.
    """

    task: Task
    models: list[str]
    patterns: list[Pattern]
    person: NDArray[np.int32]
    sizes: Indices
    values: Repeated
    sums: Floats

    @cached_property
    def pattern(self) -> Indices:
        """Each judgment's place in `patterns`."""
        return np.repeat(np.arange(len(self.patterns)), self.sizes)

    @cached_property
    def covered(self) -> NDArray[np.bool_]:
        """(patterns, models): where there is a prediction."""
        return ~np.isnan(self.sums[:, :, 0])

    @property
    def judgments(self) -> Indices:
        """(models,): the judgments that each was scored on."""
        return self.board.judgments

    @cached_property
    def board(self) -> Scoreboard:
        return self.board_on(np.arange(len(self.patterns)))

    def board_on(self, places: Indices) -> Scoreboard:
        """For only some of the `patterns`."""
        judgments = self.sizes[places] @ self.covered[places]
        return Scoreboard(self.task, self.models, np.nansum(self.sums[places], axis=0), judgments)

    def place(self, score: str) -> int:
        """Where a score is on the last axis of `values` and `sums`."""
        return self.task.score_names.index(score)

    @property
    def answers(self) -> list[Answers]:
        return [each.answers[self.task.name] for each in self.patterns]


def score_task(
    task: Task,
    dataset: Dataset,
    predictions: Predictions,
    progress: Progress | None = None,
    models: Sequence[str] | None = None,
) -> Scored:
    """By default, for all the models that were run."""
    models = model_names(predictions) if models is None else models
    patterns = [each for each in dataset.patterns if task.name in each.answers]
    given = [each.answers[task.name] for each in patterns]
    sizes = np.array(list(map(len, given)), np.intp)
    sums = np.empty((len(patterns), len(models) + 1, len(task.scores)))
    distinct, rows, start = [sums[:0].astype(np.float32)], [sizes[:0]], 0
    for place, (pattern, answers) in enumerate(zip(patterns, given, strict=True)):
        found = predictions.get(pattern.name, {})
        scorer = Scorer([p if isinstance(p := found.get(m), Prediction) else None for m in models])
        panel = task.panel(answers)
        alike = np.hstack(
            [
                answers.values.reshape(len(panel), -1),
                np.ascontiguousarray(panel, np.float32).view(np.int32),
            ]
        )
        first, row = _first_of_each(alike)
        scores = task.score(scorer, answers.values[first])
        sums[place] = np.vstack([np.tensordot(np.bincount(row), scores, 1), panel.sum(axis=0)])
        distinct.append(np.hstack([scores, panel[first, None]]).astype(np.float32))
        rows.append(row + start)
        start += len(first)
        if progress:
            progress(place + 1, len(patterns))
    person = np.concatenate([np.zeros(0, np.int32), *(each.person for each in given)])
    return Scored(
        task,
        [*models, PANEL],
        patterns,
        person,
        sizes,
        Repeated(np.vstack(distinct), np.concatenate(rows)),
        sums,
    )


def _first_of_each(rows: NDArray[np.int32]) -> tuple[Indices, Indices]:
    """Where each distinct row first stands, and which of them each row is."""
    whole = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    return np.unique(whole, return_index=True, return_inverse=True)[1:]


def scores_table(dataset: Dataset, predictions: Predictions) -> pd.DataFrame:
    """What scores.csv holds: a row for each model, and one for the panel."""
    return tabulate([score_task(task, dataset, predictions).board for task in tasks()])


def tabulate(boards: Sequence[Scoreboard]) -> pd.DataFrame:
    """The first task's columns are always there, and the others' where they have a score."""
    columns: dict[str, object] = {"model": boards[0].models}
    for board in boards:
        if board is boards[0] or board.judgments.any():
            columns |= dict(zip(board.task.score_names, board.means.T, strict=True))
            columns[board.task.tally] = board.judgments
    return pd.DataFrame(columns)


def answered_patterns(dataset: Dataset) -> list[Pattern]:
    return [each for each in dataset.patterns if each.answers]
