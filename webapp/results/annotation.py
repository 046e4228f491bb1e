"""How far an annotation project has got, and which answers were accepted as references."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, Select, delete, func, select, update

from analysis.tasks import NO_TASK
from webapp.participation.assignment import annotators_wanted, handed_out
from webapp.results.selection import PEOPLE, Selection
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Participant, Reference, StoredStimulus, Study, Trial
from webapp.studies import audit
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import lock

MOST_ANNOTATORS = 100


@dataclass(frozen=True)
class Coverage:
    """By pattern: the answers that are `wanted`, `given`, and `due` from people at work."""

    wanted: dict[int, int]
    given: Counter[int]
    due: Counter[int]

    def lacking(self, pattern: int) -> int:
        return max(self.wanted.get(pattern, 0) - self.given[pattern], 0)

    @property
    def totals(self) -> dict[str, int]:
        lacking = {pattern: self.lacking(pattern) for pattern in self.wanted}
        return {
            "patterns": len(lacking),
            "complete": sum(not each for each in lacking.values()),
            "untouched": sum(not self.given[pattern] for pattern in lacking),
            "wanted": sum(self.wanted.values()),
            "lacking": sum(lacking.values()),
            "due": sum(min(count, self.due[pattern]) for pattern, count in lacking.items()),
        }


def coverage(study: Study, selection: Selection) -> Coverage | None:
    """None unless it is an annotation project. It counts as the handing out of patterns does."""
    definition = design_of(study.version).definition
    if not definition.annotation:
        return None
    answers = select(Trial.stimulus_id, func.count()).filter_by(
        presentation=1, spoilt=None, task=definition.task
    )
    answers = answers.join(Participant).where(Selection(selection.people).counted(study))
    given = Counter(dict(db.session.execute(answers.group_by(Trial.stimulus_id)).all()))
    handed = sum((handed_out(study, kind) for kind in PEOPLE[selection.people]), Counter[int]())
    return Coverage(annotators_wanted(study), given, handed - given)


def answers_to(stimulus: StoredStimulus, task: str, counted: Any) -> Sequence[Row[Any]]:
    """Each with who gave it, in the order of their pseudonyms."""
    own = _answers().where(Trial.stimulus_id == stimulus.id, Trial.task == task, counted)
    return sorted(db.session.execute(own), key=lambda each: (each.pseudonym, each.presentation))


def references(study: Study, selection: Selection) -> list[Row[Any]]:
    """Those by people who count, in the order of the patterns' names."""
    accepted = (
        _answers().join(Reference, Reference.trial_id == Trial.id).where(selection.counted(study))
    )
    named = accepted.join(StoredStimulus, StoredStimulus.id == Trial.stimulus_id).add_columns(
        StoredStimulus.name
    )
    return sorted(db.session.execute(named), key=lambda each: each.name)


def accept(study: Study, stimulus: StoredStimulus, trial_id: int | None) -> None:
    """Make a trial's answer the pattern's reference, or with None leave it without one."""
    lock(study)
    if trial_id is None:
        db.session.execute(delete(Reference).filter_by(stimulus_id=stimulus.id))
        return audit.record(study, "cleared a reference", stimulus.name)
    own = _answers().where(Trial.id == trial_id, Trial.stimulus_id == stimulus.id)
    if (answer := db.session.execute(own.where(Selection("all").counted(study))).first()) is None:
        raise ValueError("that answer has since been excluded or withdrawn.")
    row = upsert(Reference).values(stimulus_id=stimulus.id, trial_id=trial_id)
    db.session.execute(
        row.on_conflict_do_update(index_elements=["stimulus_id"], set_={"trial_id": trial_id})
    )
    return audit.record(study, "accepted a reference", f"{stimulus.name}, by {answer.pseudonym}")


def want_annotators(study: Study, stimulus: StoredStimulus, count: int) -> None:
    """A total, not an increase, so that asking twice asks for no more."""
    annotation = design_of(study.version).definition.annotation
    if annotation is None or stimulus.id not in design_of(study.version).items:
        raise ValueError("this pattern is not in the pool of an annotation project.")
    if not annotation.annotators_per_pattern <= count <= MOST_ANNOTATORS:
        raise ValueError(
            f"ask for {annotation.annotators_per_pattern} to {MOST_ANNOTATORS} annotators."
        )
    extra = count - annotation.annotators_per_pattern
    db.session.execute(
        update(StoredStimulus).filter_by(id=stimulus.id).values(extra_annotators=extra)
    )
    audit.record(study, "changed a pattern's annotators", f"{stimulus.name}, to {count}")


def _answers() -> Select[*tuple[Any, ...]]:
    columns = (
        Trial.id,
        Trial.stimulus_id,
        Trial.position,
        Trial.presentation,
        Trial.task,
        Trial.answer,
    )
    given = select(*columns, Trial.participant_id, Participant.pseudonym).filter_by(spoilt=None)
    return given.join(Participant, Participant.id == Trial.participant_id).where(
        Trial.task != NO_TASK.name
    )
