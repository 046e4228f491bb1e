"""The tables that hold a data set's patterns and answers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from sqlalchemy import select

import grouping
from analysis.dataset import Answers, Dataset
from analysis.files.answers import Kind
from webapp.exporting import codebook
from webapp.exporting.spool import Spool
from webapp.storage import db
from webapp.storage.models import Stimulus, Study, Version

PART_ROWS = 20_000


def stimuli_table(dataset: Dataset) -> Spool:
    parts = (
        [pa.repeat(each.name, len(each.points)), np.arange(len(each.points)), *each.points.T]
        for each in dataset.patterns
    )
    return Spool(codebook.STIMULI, parts)


def patterns_table(study: Study) -> Spool:
    versions = select(Version.stimuli).filter_by(study_id=study.id).order_by(Version.number)
    items = {item["id"]: item for listed in db.session.scalars(versions) for item in listed}
    names = select(Stimulus.name, Stimulus.id).filter_by(study_id=study.id, purpose="trial")
    rows = (
        (name, items[key]["set"], items[key]["dots"], *items[key]["box"])
        for name, key in sorted(db.session.execute(names))
    )
    return Spool.of_rows(codebook.PATTERNS, rows)


def answer_tables(dataset: Dataset) -> Iterator[Spool]:
    """Responses always; counts and roles where there are any."""
    yield Spool(codebook.RESPONSES, _answer_parts(dataset, "groupings"))
    if any(len(each.counts) for each in dataset.patterns):
        yield Spool(codebook.COUNTS, _answer_parts(dataset, "counts"))
    if any(len(each.roles) for each in dataset.patterns):
        yield Spool(codebook.ROLES, _answer_parts(dataset, "roles"))


def _answer_parts(dataset: Dataset, kind: Kind) -> Iterator[list[Any]]:
    people, roles = pa.array(dataset.people, pa.string()), pa.array(grouping.ROLES)
    for pattern in dataset.patterns:
        answers: Answers = getattr(pattern, kind)
        width = 1 if kind == "counts" else len(pattern.points)
        step = max(PART_ROWS // width, 1)
        for start in range(0, len(answers), step):
            run = slice(start, start + step)
            values = answers.values[run].ravel()
            yield [
                people.take(answers.person[run].repeat(width)),
                pa.repeat(pattern.name, len(values)),
                answers.presentation[run].repeat(width),
                *([] if kind == "counts" else [np.arange(len(values)) % width]),
                roles.take(values) if kind == "roles" else values,
            ]
