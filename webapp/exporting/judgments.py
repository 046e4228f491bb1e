"""The tables that hold a data set's patterns and answers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from sqlalchemy import select

from analysis.dataset import Answers, Dataset
from analysis.tasks import Task, tasks
from webapp.exporting import codebook
from webapp.exporting.spool import Spool
from webapp.storage import db
from webapp.storage.models import StoredStimulus, Study
from webapp.studies.designs import latest_items

PART_ROWS = 20_000


def stimuli_table(dataset: Dataset) -> Spool:
    parts = (
        [pa.repeat(each.name, len(each.points)), np.arange(len(each.points)), *each.points.T]
        for each in dataset.patterns
    )
    return Spool(codebook.STIMULI, parts)


def patterns_table(study: Study) -> Spool:
    items = latest_items(study)
    names = select(StoredStimulus.name, StoredStimulus.id).filter_by(
        study_id=study.id, purpose="trial"
    )
    rows = (
        (name, items[key].set, items[key].dots, *items[key].box)
        for name, key in sorted(db.session.execute(names))
    )
    return Spool.of_rows(codebook.PATTERNS, rows)


def answer_tables(dataset: Dataset) -> Iterator[Spool]:
    """The first task's always, and the others' where there are any."""
    for task in tasks():
        if task is tasks()[0] or any(task.name in each.answers for each in dataset.patterns):
            yield Spool(codebook.answers_schema(task), _answer_parts(dataset, task))


def _answer_parts(dataset: Dataset, task: Task) -> Iterator[list[Any]]:
    people, words = pa.array(dataset.people, pa.string()), pa.array(list(task.legend), pa.string())
    for pattern in dataset.patterns:
        answers = pattern.answers.get(task.name) or Answers.none()
        width = len(pattern.points) if task.per_dot else 1
        step = max(PART_ROWS // width, 1)
        for start in range(0, len(answers), step):
            run = slice(start, start + step)
            values = answers.values[run].ravel()
            yield [
                people.take(answers.person[run].repeat(width)),
                pa.repeat(pattern.name, len(values)),
                answers.presentation[run].repeat(width),
                *([np.arange(len(values)) % width] if task.per_dot else []),
                words.take(values) if task.legend else values,
            ]
