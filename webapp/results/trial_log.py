"""What the design says of each stored trial, for exports and the report alike."""

from collections.abc import Iterator
from sys import intern
from typing import Any

from sqlalchemy import bindparam, select

from analysis.dataset import TrialLog
from webapp.definition.looks import as_level
from webapp.participation.answers import decode_replies
from webapp.participation.plans import Step, decode_plan
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.models import Participant, StoredStimulus, Study, Trial, Version
from webapp.studies.designs import load_design


class Course:
    """One person's trials, in order, each with its step."""

    def __init__(self, person: Any, trials: list[tuple[Any, Step]]) -> None:
        self.pseudonym, self.trials = person.pseudonym, trials
        self.design, self._condition = load_design(person.uid), person.condition

    def as_designed(self, step: Step) -> tuple[str | None, int | None, float, str | None]:
        """Its block, planned exposure, scale and right answer."""
        settings = self.design.settings(self._condition, step.block)
        correct = settings.correct and self.design.items[step.stimulus_id].level(
            settings.task_correct
        )
        return (
            step.block or None,
            step.exposure_in(settings),
            step.scale,
            None if step.is_check else correct,
        )

    def replies(self) -> Iterator[tuple[Any, ...]]:
        """Rows of `TrialLog.REPLIES`."""
        for trial, step in self.trials:
            if trial.replies and not trial.spoilt:
                given, item = decode_replies(trial.replies), self.design.items[step.stimulus_id]
                for question in self.design.settings(self._condition, step.block).trial_questions:
                    if reply := given.get(question.name):
                        asked = self.pseudonym, trial.position, question.name, question.kind
                        yield *asked, as_level(reply.value), item.level(question.correct), reply.ms


def courses(study: Study, selection: Selection, *more: Any) -> Iterator[Course]:
    """By pseudonym. Each trial's row has these `more` columns too."""
    people = select(Participant.id, Participant.pseudonym, Participant.condition, Version.uid)
    people = people.select_from(Participant).join(Version).where(selection.counted(study))
    plan_of = select(Participant.plan).filter_by(id=bindparam("person"))
    trials_of = (
        select(Trial.position, Trial.stimulus_id, Trial.presentation, Trial.task, Trial.spoilt)
        .add_columns(Trial.replies, *more)
        .filter_by(participant_id=bindparam("person"))
        .order_by(Trial.position)
    )
    connection = db.session.connection()
    # Sorted here, since databases differ in how they order text.
    for person in sorted(connection.execute(people), key=lambda each: each.pseudonym):
        plan = decode_plan(connection.scalars(plan_of, {"person": person.id}).one())
        trials = connection.execute(trials_of, {"person": person.id}).all()
        steps = (
            plan[t.position] if t.position < len(plan) else Step(t.stimulus_id, 0) for t in trials
        )
        yield Course(person, list(zip(trials, steps, strict=True)))


def stimulus_names(study: Study) -> dict[int, str]:
    names = select(StoredStimulus.id, StoredStimulus.name).filter_by(study_id=study.id)
    return dict(db.session.execute(names).all())


def load_log(study: Study, selection: Selection) -> TrialLog:
    names = stimulus_names(study)
    log: dict[str, dict[str, list[Any]]] = {
        "trials": {name: [] for name in TrialLog.TRIALS},
        "replies": {name: [] for name in TrialLog.REPLIES},
    }
    for course in courses(study, selection, Trial.duration_ms):
        trials = [
            (
                *(course.pseudonym, trial.position, names[trial.stimulus_id], intern(trial.task)),
                *(trial.presentation, step.mirrored, step.rotation, trial.duration_ms),
                *course.as_designed(step),
            )
            for trial, step in course.trials
            if not (trial.spoilt or step.is_check)
        ]
        for table, rows in (("trials", trials), ("replies", list(course.replies()))):
            for column, cells in zip(log[table].values(), zip(*rows, strict=True), strict=False):
                column.extend(cells)
    return TrialLog(**log)
