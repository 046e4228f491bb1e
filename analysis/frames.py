"""Data sets as data frames, and data frames as tables to read."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.dataset import Dataset
from analysis.files.sources import Source, Upload
from analysis.tasks import Task


def as_source(table: Any, name: str) -> Source:
    """A frame passes the same checks as a file. Messages count its header as row 1."""
    if not isinstance(table, pd.DataFrame):
        return table  # type: ignore[no-any-return]
    named = [level for level in table.index.names if level is not None and level not in table]
    text = (table.reset_index(named) if named else table).to_csv(index=False)
    return Upload(name, text.encode(), encoding="utf-8")


def stimuli_frame(dataset: Dataset) -> pd.DataFrame:
    parts = (
        {
            "stimulus": p.name,
            "dot": np.arange(len(p.points)),
            "x": p.points[:, 0],
            "y": p.points[:, 1],
            **p.attributes,
            **p.factors,
        }
        for p in dataset.patterns
    )
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def answers_frame(dataset: Dataset, task: Task) -> pd.DataFrame:
    """As in an export, but a stray is -1, which leaves no doubt when the frame is read again."""
    parts, people = [], np.array(dataset.people, object)
    for pattern in dataset.patterns:
        if answers := pattern.answers.get(task.name):
            width = len(pattern.points) if task.per_dot else 1
            person, layers = answers.person.repeat(width), task.by_column(answers.values)
            if task.is_grouping:
                layers = np.where(layers > 0, layers, -1)
            part = {
                "participant": people[person],
                "stimulus": pattern.name,
                "presentation": answers.presentation.repeat(width),
            }
            part |= {"dot": np.arange(len(person)) % width} if task.per_dot else {}
            part |= zip(
                task.columns,
                np.take(list(task.legend), layers) if task.legend else layers,
                strict=True,
            )
            part |= {"condition": np.take(dataset.conditions, person)} if dataset.conditions else {}
            parts.append(pd.DataFrame(part))
    if not parts:
        raise ValueError(f"these data have no {task.noun}")
    return pd.concat(parts, ignore_index=True)
