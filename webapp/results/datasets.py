"""A stored study as an `analysis` data set."""

from array import array
from collections import defaultdict
from typing import Any

import numpy as np
from sqlalchemy import Row, func, select

from analysis.dataset import Answers, Dataset, Pattern
from analysis.tasks import Task, tasks
from webapp.participation.answers import unpack_answers
from webapp.results.predictions import basis_of
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.models import Participant, StoredStimulus, Study, Trial, Version
from webapp.studies.designs import design_of, latest_items


class _Gathered:
    """The answers to one task on one stimulus, packed: tuples would take far more room."""

    def __init__(self) -> None:
        self.answers, self.people, self.presentations = bytearray(), array("i"), array("i")

    def sorted(self, task: Task, renumbered: Any) -> Answers:
        people, presentations = renumbered[self.people], np.array(self.presentations, np.int32)
        order = np.lexsort((presentations, people))
        values = unpack_answers([bytes(self.answers)], task)
        values = values.reshape(len(order), -1) if task.per_dot else values
        return Answers(values[order], people[order], presentations[order])


def load_dataset(study: Study, selection: Selection, only: StoredStimulus | None = None) -> Dataset:
    """All versions' patterns, or `only` one. Attention checks and spoilt trials are left out."""
    wanted = select(StoredStimulus).filter_by(study_id=study.id, purpose="trial")
    stimuli = [only] if only else sorted(db.session.scalars(wanted), key=lambda each: each.name)
    counted = _counted_people(study, selection)
    trials = select(
        Trial.stimulus_id, Trial.participant_id, Trial.presentation, Trial.answer, Trial.task
    )
    trials = trials.filter_by(spoilt=None)
    if only:
        trials = trials.filter_by(stimulus_id=only.id)
    else:
        trials = trials.join(Participant).where(selection.listed(study))

    known = {stimulus.id for stimulus in stimuli}
    places = {person.id: place for place, person in enumerate(counted)}
    found: dict[tuple[int, str], _Gathered] = defaultdict(_Gathered)
    answered = np.zeros(len(counted), bool)
    rows = db.session.connection().execute(trials.execution_options(yield_per=5_000))
    for stimulus_id, person_id, presentation, answer, task in rows:
        if stimulus_id in known and person_id in places:
            place = places[person_id]
            gathered, answered[place] = found[stimulus_id, task], True
            gathered.answers += answer
            gathered.people.append(place)
            gathered.presentations.append(presentation)

    people = [counted[place] for place in np.flatnonzero(answered)]
    renumbered = (answered.cumsum() - 1).astype(np.int32)

    def pattern(stimulus: StoredStimulus) -> Pattern:
        answers = {
            task.name: found.pop((stimulus.id, task.name)).sorted(task, renumbered)
            for task in tasks()
            if (stimulus.id, task.name) in found
        }
        factors = {"set": item.set, **item.factors} if (item := items.get(stimulus.id)) else {}
        return Pattern.of(stimulus.stimulus, answers, factors)

    conditions = [person.condition for person in people]
    items = design_of(study.version).items if only else latest_items(study)
    return Dataset(
        patterns=list(map(pattern, stimuli)),
        people=[person.pseudonym for person in people],
        conditions=conditions if any(conditions) else [],
        options=basis_of(study).options,
        title=study.title,
        models=definition.planned_models
        if (definition := design_of(study.version).definition).models
        else [],
        excluded=0 if only else _excluded(study, selection),
        simulated=sum(person.kind != "real" for person in people),
        versions=[str(person.number) for person in people],
    )


def _counted_people(study: Study, selection: Selection) -> list[Row[*tuple[Any, ...]]]:
    columns = Participant.id, Participant.pseudonym, Version.number, Participant.condition
    people = (
        select(*columns, Participant.kind)
        .select_from(Participant)
        .join(Version)
        .where(selection.counted(study))
    )
    return sorted(db.session.connection().execute(people), key=lambda person: person.pseudonym)


def _excluded(study: Study, selection: Selection) -> int:
    left_out = select(func.count(Participant.exclusion_reason)).where(selection.listed(study))
    return db.session.scalars(left_out.where(~selection.counted(study))).one()
