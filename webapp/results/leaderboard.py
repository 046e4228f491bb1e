"""The live scores: the mean over the selected people's tallies."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from webapp.results.predictions import basis_of
from webapp.results.selection import Selection
from webapp.results.tallies import SCORE_NAMES, unpack_sums
from webapp.storage import db
from webapp.storage.models import Participant, Study, Tally, Task


@dataclass(frozen=True)
class Standing:
    """`judgments` falls short of the others' where the model was skipped on some patterns."""

    model: str
    judgments: int
    scores: dict[str, float]


def standings(study: Study, selection: Selection) -> dict[Task, list[Standing]]:
    """For each task that has answers, the models that predict it."""
    basis = basis_of(study)
    tallies = select(Participant.task, Tally.sums).join(Tally).where(Tally.basis == basis.key)
    stored: dict[Task, list[bytes]] = {task: [] for task in SCORE_NAMES}
    for task, sums in db.session.connection().execute(tallies.where(selection.counted(study))):
        stored[task].append(sums)
    found = {}
    for task, names in SCORE_NAMES.items():
        totals = unpack_sums(stored[task], task, basis).sum(axis=0)
        rows = [
            Standing(
                model, int(count), dict(zip(names, np.divide(sums, count).tolist(), strict=True))
            )
            for model, (*sums, count) in zip(basis.models, totals.tolist(), strict=True)
            if count
        ]
        if rows:
            found[task] = rows
    return found
