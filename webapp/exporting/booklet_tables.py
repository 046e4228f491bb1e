"""The two tables with which a booklet's answers are imported."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa

from analysis.files.answers import answer_columns
from analysis.files.writing import write_batches
from webapp.exporting.booklet import Booklet
from webapp.refusals import Refusal

MAX_ROWS = 1_000_000


def write_blank_answers(booklet: Booklet, file: IO[bytes]) -> None:
    """In the order of the pages, with the last column left to type."""
    own = answer_columns(booklet.task)
    condition = ["condition"] if booklet.condition else []
    names = ["participant", *condition, "figure", "stimulus", "presentation", *own]
    steps = booklet.steps()
    if "dot" in own and sum(step.dots for _, step in steps) > MAX_ROWS:
        message = f"This copy shows over {MAX_ROWS:,} dots, too many to type into a spreadsheet."
        raise Refusal(422, "too_many_rows", message)

    def batches() -> Iterator[list[Any]]:
        for number, step in steps:
            rows = step.dots if "dot" in own else 1
            same = {
                "participant": booklet.participant,
                "condition": booklet.condition,
                "figure": number,
                "stimulus": booklet.stimuli[step.stimulus_id].name,
                "presentation": step.presentation,
            }
            yield [
                pa.array(np.arange(rows)) if name == "dot" else pa.repeat(same.get(name, ""), rows)
                for name in names
            ]

    write_batches(file, names, batches())


def write_stimuli(booklet: Booklet, file: IO[bytes]) -> None:
    """The patterns of every condition, so that one table serves all copies of an edition."""
    looks = sorted({name for each in booklet.stimuli.values() for name in each.attributes})
    factors = sorted({name for each in booklet.design.items.values() for name in each.factors})

    def batches() -> Iterator[list[Any]]:
        for item in booklet.design.items.values():
            if item.purpose == "trial":
                stimulus = booklet.stimuli[item.id]
                numbers = (np.arange(item.dots), *stimulus.points.T)
                values = [stimulus.attributes.get(name, [None] * item.dots) for name in looks]
                values += [[item.factors.get(name)] * item.dots for name in factors]
                yield [pa.repeat(stimulus.name, item.dots), *map(pa.array, (*numbers, *values))]

    write_batches(file, ["stimulus", "dot", "x", "y", *looks, *factors], batches())
