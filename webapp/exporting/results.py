"""The tables that are computed from the answers: scores, agreement and consensus."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis.consensus import by_frequency, consensus, consensus_roles, pattern_agreement
from analysis.dataset import Dataset, Pattern
from analysis.leaderboard import TASKS, Scored, Task, score_task, scores_table, tabulate
from analysis.skips import skip_notices
from grouping import ROLES
from webapp.exporting import codebook
from webapp.exporting.spool import Spool
from webapp.results.predictions import dataset_predictions

# The last digits of a sum depend on the processor and the number of threads.
DECIMALS = 10


def result_tables(dataset: Dataset) -> Iterator[Spool]:
    answered = [each for each in dataset.patterns if each.groupings or each.counts or each.roles]
    yield _scores(replace(dataset, patterns=answered))
    yield Spool.of_rows(
        codebook.AGREEMENT, (_agreement(each) for each in answered if each.groupings)
    )
    labelled = (each for each in answered if each.groupings or each.roles)
    yield Spool(codebook.CONSENSUS, map(_consensus, labelled))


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
    parts: dict[Task, list[Scored]] = {task: [] for task in TASKS}
    for pattern in dataset.patterns:
        alone = replace(dataset, patterns=[pattern])
        predictions = dataset_predictions(alone)
        found = predictions[pattern.name].items()
        skipped[pattern.name] = {model: why for model, why in found if isinstance(why, str)}
        for task in TASKS:
            scored = score_task(task, alone, predictions)
            parts[task].append(replace(scored, values=scored.values[:0].copy()))
    if not dataset.patterns:
        return scores_table(dataset, {})
    return tabulate([_joined(parts[task]) for task in TASKS])


def _joined(parts: list[Scored]) -> Scored:
    return replace(
        parts[0],
        patterns=[pattern for part in parts for pattern in part.patterns],
        sizes=np.concatenate([part.sizes for part in parts]),
        sums=np.concatenate([part.sums for part in parts]),
    )


def _agreement(pattern: Pattern) -> tuple[Any, ...]:
    answers = pattern.groupings
    _, counts = by_frequency(answers.values)
    measures = np.round([counts[0] / len(answers), *pattern_agreement(answers)], DECIMALS)
    people = len(np.unique(answers.person))
    return (pattern.name, len(answers), people, len(counts), *measures + 0.0)  # no -0


def _consensus(pattern: Pattern) -> list[Any]:
    dots, groupings, roles = len(pattern.points), pattern.groupings, pattern.roles
    return [
        pa.repeat(pattern.name, dots),
        np.arange(dots),
        consensus(groupings.values) if groupings else [None] * dots,
        [ROLES[role] for role in consensus_roles(roles.values)] if roles else [None] * dots,
    ]
