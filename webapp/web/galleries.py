"""A pattern's answers and a model's candidates, as pictures for its page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.dataset import Pattern
from analysis.tasks import Task
from analysis.tasks.base import Values
from grouping import Prediction
from webapp.participation.answers import unpack_answers
from webapp.web.paging import paged

MOST_PICTURES, MOST_ANSWERS = 40, 18
DOTS_PER_GALLERY = 12_000  # fewer pictures of large patterns keep the page quick


@dataclass(frozen=True)
class Tile:
    """An answer, how many judgments gave it, and whether the model predicts it."""

    picture: str
    caption: str
    chosen: int
    is_predicted: bool
    is_guess: bool
    givers: list[Any]


def galleries(
    task: Task,
    pattern: Pattern,
    given: Values | None,
    prediction: Prediction | str | None,
    givers: Sequence[Any] | None,
) -> dict[str, Any]:
    """The commonest answers and, for groupings, the model's candidates around its single guess.

    In an annotation project, `givers` are the trials that gave the answers.
    """
    by_answer = defaultdict(list)
    for each in givers or ():
        by_answer[unpack_answers([each.answer], task)[0].tobytes()].append(each)
    room = int(np.clip(DOTS_PER_GALLERY // len(pattern.points), 4, MOST_PICTURES))
    distinct, counts = (np.zeros(0, np.int32),) * 2 if given is None else task.by_frequency(given)
    chosen = {row.tobytes(): int(count) for row, count in zip(distinct, counts, strict=True)}
    usable = prediction if isinstance(prediction, Prediction) and task.is_grouping else None

    def tile(values: Values) -> Tile:
        return Tile(
            task.picture(pattern, values),
            task.caption(values),
            chosen.get(values.tobytes(), 0),
            usable is not None and usable.index_of(values) is not None,
            usable is not None and np.array_equal(values, usable.best),
            by_answer[values.tobytes()],
        )

    shown = range(0)
    if usable:
        centre = usable.index_of(usable.best) or 0
        first = max(min(centre - room // 2, usable.candidate_count - room), 0)
        shown = range(first, min(first + room, usable.candidate_count))
    shows_consensus = givers is not None or not task.is_grouping
    agreed = given is not None and shows_consensus and tile(task.consensus(given))
    page = paged(list(distinct), min(room, MOST_ANSWERS))
    return {
        "distinct": len(distinct),
        "consensus": agreed,
        "most_chosen": counts.max(initial=1),
        "page": page,
        "people": list(map(tile, page.rows)),
        "candidates": [tile(usable.candidate(index)) for index in shown if usable],
    }


def single_guess(
    task: Task, pattern: Pattern, given: Values | None, prediction: Prediction | str
) -> dict[str, Any] | None:
    if isinstance(prediction, str):
        return {"skipped": prediction}
    if (values := task.predicted(prediction)) is None:
        return None
    return {
        "picture": task.picture(pattern, values),
        "caption": task.caption(values),
        "score": None if given is None else float(task.compare(given, values)[:, -1].mean()),
    }
