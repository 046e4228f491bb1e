"""The tables that are computed from the answers: scores, agreement and consensus."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from analysis.consensus import by_frequency, consensus, consensus_roles, pattern_agreement
from analysis.dataset import Dataset, Pattern
from grouping import ROLES, Prediction
from webapp.exporting import codebook
from webapp.exporting.spool import Spool
from webapp.results.predictions import ensure_predictions

# The last digits of a sum depend on the processor and the number of threads.
DECIMALS = 10


class _Predictions(Mapping[str, Mapping[str, Prediction | str]]):
    """Holds one pattern's at a time, since a pool may have thousands."""

    def __init__(self, dataset: Dataset) -> None:
        self._points = {each.name: each.points for each in dataset.patterns}
        self._load = lru_cache(1)(
            lambda name: ensure_predictions(self._points[name], dataset.options)
        )

    def __getitem__(self, name: str) -> Mapping[str, Prediction | str]:
        return self._load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._points)

    def __len__(self) -> int:
        return len(self._points)


def result_tables(dataset: Dataset) -> Iterator[Spool]:
    answered = [each for each in dataset.patterns if each.groupings or each.counts or each.roles]
    yield _scores(replace(dataset, patterns=answered))
    yield Spool.of_rows(
        codebook.AGREEMENT, (_agreement(each) for each in answered if each.groupings)
    )
    labelled = (each for each in answered if each.groupings or each.roles)
    yield Spool(codebook.CONSENSUS, map(_consensus, labelled))


def _scores(dataset: Dataset) -> Spool:
    from analysis.leaderboard import scores_table

    table = scores_table(dataset, _Predictions(dataset)).round(DECIMALS)
    fields = tuple(field for field in codebook.SCORES.fields if field.name in table)
    return Spool(
        replace(codebook.SCORES, fields=fields), [[table[each.name].tolist() for each in fields]]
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
