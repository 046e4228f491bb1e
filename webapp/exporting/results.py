"""The tables that are computed from the answers: scores, agreement and consensus."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

import grouping
from analysis.consensus import by_frequency, pattern_agreement
from analysis.dataset import Dataset, Pattern
from analysis.leaderboard import answered_patterns, score_task, scores_table, tabulate
from analysis.scoreboard import Scoreboard
from analysis.skips import skip_notices
from analysis.tasks import Task, tasks
from webapp.exporting import codebook
from webapp.exporting.judgments import answer_columns
from webapp.exporting.spool import Spool
from webapp.results.predictions import dataset_predictions

# The last digits of a sum depend on the processor and the number of threads.
DECIMALS = 10


def result_tables(dataset: Dataset) -> Iterator[Spool]:
    answered = answered_patterns(dataset)
    yield _scores(replace(dataset, patterns=answered))
    yield Spool.of_rows(
        codebook.AGREEMENT, (_agreement(each) for each in answered if each.groupings)
    )
    labelled = (each for each in answered if any(t.name in each.answers for t in _per_dot()))
    # A task with many columns has them only where it was done.
    shown = [
        t for t in _per_dot() if t.layers == 1 or any(t.name in each.answers for each in answered)
    ]
    fields = [field for task in shown for field in codebook.answer_fields(task, "consensus_")]
    yield Spool(codebook.CONSENSUS.extended(fields), (_consensus(each, shown) for each in labelled))


def _scores(dataset: Dataset) -> Spool:
    skipped: dict[str, dict[str, str]] = {}
    table = _scores_by_pattern(dataset, skipped).round(DECIMALS)
    description = " ".join([codebook.SCORES.description, *skip_notices(skipped)])
    fields = tuple(field for field in codebook.SCORES.fields if field.name in table)
    columns = [table[field.name].tolist() for field in fields]
    return Spool(replace(codebook.SCORES, description=description, fields=fields), [columns])


def _scores_by_pattern(dataset: Dataset, skipped: dict[str, dict[str, str]]) -> pd.DataFrame:
    """`scores_table`, holding only one pattern's predictions and single scores at a time.

    `skipped` receives, by pattern and model, the reason why there is no prediction.
    """
    boards: dict[Task, Scoreboard] = {}
    for pattern in dataset.patterns:
        alone = replace(dataset, patterns=[pattern])
        predictions = dataset_predictions(alone)
        found = predictions[pattern.name].items()
        skipped[pattern.name] = {model: why for model, why in found if isinstance(why, str)}
        for task in tasks():
            board = score_task(task, alone, predictions).board
            boards[task] = boards[task] + board if task in boards else board
    return (
        tabulate(list(boards.values()))
        if boards
        else scores_table(dataset, {"": dict.fromkeys(grouping.chosen(dataset.models), "")})
    )


def _agreement(pattern: Pattern) -> tuple[Any, ...]:
    answers = pattern.groupings
    _, counts = by_frequency(answers.values)
    measures = np.round([counts[0] / len(answers), *pattern_agreement(answers)], DECIMALS)
    people = len(np.unique(answers.person))
    return (pattern.name, len(answers), people, len(counts), *measures + 0.0)  # no -0


def _per_dot() -> list[Task]:
    return [task for task in tasks() if task.per_dot]


def _consensus(pattern: Pattern, shown: list[Task]) -> list[Any]:
    dots = len(pattern.points)
    columns = [pa.repeat(pattern.name, dots), np.arange(dots)]
    for task in shown:
        answers = pattern.answers.get(task.name)
        columns += (
            answer_columns(task, task.consensus(answers.values)[None])
            if answers
            else [[None] * dots] * task.layers
        )
    return columns
