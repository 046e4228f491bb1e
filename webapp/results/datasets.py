"""A stored study as an `analysis` data set."""

from collections import defaultdict

import numpy as np
from sqlalchemy import select

from analysis.dataset import Answers, Dataset, Pattern
from webapp.participation.answers import unpack_answers
from webapp.results.predictions import basis_of
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.models import Participant, Stimulus, Study, Task, Trial


def load_dataset(study: Study, selection: Selection, only: Stimulus | None = None) -> Dataset:
    """All versions' patterns, or `only` one. Attention checks are left out."""
    wanted = select(Stimulus).filter_by(study_id=study.id, purpose="trial")
    stimuli = [only] if only else sorted(db.session.scalars(wanted), key=lambda each: each.name)
    connection = db.session.connection()
    columns = select(
        Participant.id,
        Participant.pseudonym,
        Participant.task,
        Participant.condition,
        Participant.kind,
    )
    counted = {row[0]: row for row in connection.execute(columns.where(selection.counted(study)))}

    trials = select(Trial.stimulus_id, Trial.participant_id, Trial.presentation, Trial.answer)
    if only:
        trials = trials.filter_by(stimulus_id=only.id)
    else:
        trials = trials.join(Participant).where(selection.listed(study))
    known = {stimulus.id for stimulus in stimuli}
    found: dict[tuple[int, Task], list[tuple[str, int, bytes]]] = defaultdict(list)
    people = {}
    for stimulus_id, person_id, presentation, answer in connection.execute(
        trials.execution_options(yield_per=10_000)
    ):
        if stimulus_id in known and (person := counted.get(person_id)):
            people[person[1]] = person
            found[stimulus_id, person[2]].append((person[1], presentation, answer))

    index = {name: number for number, name in enumerate(sorted(people))}
    conditions = [people[name].condition for name in index]
    return Dataset(
        patterns=[
            Pattern(
                each.name,
                each.points,
                groupings=_answers(found.pop((each.id, "lasso"), []), "lasso", each, index),
                counts=_answers(found.pop((each.id, "count"), []), "count", each, index),
                roles=_answers(found.pop((each.id, "roles"), []), "roles", each, index),
            )
            for each in stimuli
        ],
        people=list(index),
        conditions=conditions if any(conditions) else [],
        options=basis_of(study).options,
        title=study.title,
        simulated=sum(person.kind != "real" for person in people.values()),
    )


def _answers(
    rows: list[tuple[str, int, bytes]], task: Task, stimulus: Stimulus, index: dict[str, int]
) -> Answers:
    if not rows:
        return Answers.none() if task == "count" else Answers.none(len(stimulus.points))
    names, presentations, answers = zip(*sorted(rows), strict=True)
    return Answers(
        unpack_answers(answers, task),
        np.array([index[name] for name in names], np.int32),
        np.array(presentations, np.int32),
    )
