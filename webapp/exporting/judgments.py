"""The tables that hold a data set's patterns and answers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from sqlalchemy import Row

from analysis.dataset import Answers, Dataset, Pattern
from analysis.tasks import Task, tasks
from analysis.tasks.base import Values
from grouping.attributes import WHITE
from webapp.exporting import codebook
from webapp.exporting.codebook import Field
from webapp.exporting.scope import Scope
from webapp.exporting.spool import Spool
from webapp.participation.answers import unpack_answers
from webapp.results.annotation import references
from webapp.results.trial_log import stimulus_names
from webapp.storage.models import Study
from webapp.studies.designs import latest_items

PART_ROWS = 20_000


def stimuli_table(dataset: Dataset) -> Spool:
    looks = [
        f for f in codebook.ATTRIBUTES if any(f.name in p.attributes for p in dataset.patterns)
    ]

    def part(pattern: Pattern) -> list[Any]:
        dots = len(pattern.points)
        values = [pattern.attributes.get(field.name, [None] * dots) for field in looks]
        return [pa.repeat(pattern.name, dots), np.arange(dots), *pattern.points.T, *values]

    return Spool(codebook.STIMULI.extended(looks), map(part, dataset.patterns))


def patterns_table(study: Study, dataset: Dataset) -> Spool:
    items, names = latest_items(study), stimulus_names(study)
    boxes = {names[key]: item.box for key, item in items.items() if item.purpose == "trial"}
    factors = list(
        dict.fromkeys(name for p in dataset.patterns for name in p.factors if name != "set")
    )
    has_background = any(each.background != WHITE for each in dataset.patterns)
    more = [Field(name, "string", "A factor of the design.") for name in factors]
    rows = (
        (
            *(each.name, each.factors["set"], len(each.points), *boxes[each.name]),
            *[each.background] * has_background,
            *map(each.factors.get, factors),
        )
        for each in dataset.patterns
    )
    return Spool.of_rows(
        codebook.PATTERNS.extended([codebook.BACKGROUND] * has_background + more), rows
    )


def reference_tables(study: Study, scope: Scope) -> Iterator[Spool]:
    """One for each task that has any."""
    accepted = references(study, scope)
    for task in tasks():
        if own := [each for each in accepted if each.task == task.name]:
            yield Spool(
                codebook.references_schema(task), (_reference_part(each, task) for each in own)
            )


def answer_columns(task: Task, values: Values) -> list[Any]:
    layers = task.by_column(values)
    return [pa.array(list(task.legend)).take(each) if task.legend else each for each in layers]


def _reference_part(reference: Row[Any], task: Task) -> list[Any]:
    columns = answer_columns(task, unpack_answers([reference.answer], task))
    rows = len(columns[0])
    given_by = [[reference.pseudonym] * rows, [reference.presentation] * rows]
    return [[reference.name] * rows, *[np.arange(rows)] * task.per_dot, *columns, *given_by]


def answer_tables(dataset: Dataset) -> Iterator[Spool]:
    """The first task's always, and the others' where there are any."""
    for task in tasks():
        if task is tasks()[0] or any(task.name in each.answers for each in dataset.patterns):
            yield Spool(codebook.answers_schema(task), _answer_parts(dataset, task))


def _answer_parts(dataset: Dataset, task: Task) -> Iterator[list[Any]]:
    people = pa.array(dataset.people, pa.string())
    for pattern in dataset.patterns:
        answers = pattern.answers.get(task.name) or Answers.none()
        width = len(pattern.points) if task.per_dot else 1
        step = max(PART_ROWS // width, 1)
        for start in range(0, len(answers), step):
            run = slice(start, start + step)
            rows = len(answers.person[run]) * width
            yield [
                people.take(answers.person[run].repeat(width)),
                pa.repeat(pattern.name, rows),
                answers.presentation[run].repeat(width),
                *([np.arange(rows) % width] if task.per_dot else []),
                *answer_columns(task, answers.values[run]),
            ]
