"""Which condition, order and patterns the next participant gets. The study must be locked."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from sqlalchemy import ColumnElement, and_, func, select

from webapp.errors import Refusal
from webapp.participation.plans import decode_plan, items_shown, latin_row_count
from webapp.participation.status import status
from webapp.storage import db
from webapp.storage.models import Kind, Participant, Study, Trial, Version
from webapp.studies import Design, Item

FULL = (403, "study_full", "This study has all the participants that it needs.")


@dataclass(frozen=True)
class Place:
    condition: str
    sequence: int
    items: list[Item]


def next_place(study: Study, design: Design, kind: Kind, rng: np.random.Generator) -> Place:
    """Fill the emptiest condition, and its least used order. Each kind is counted apart."""
    definition = design.definition
    latin = definition.order == "latin_square"
    counted = definition.target or definition.conditions or latin
    held = _held_places(study, kind) if counted else []
    by_condition: Counter[str] = Counter()
    for name, _, count in held:
        by_condition[name] += count
    if definition.target and kind != "preview" and by_condition.total() >= definition.target:
        raise Refusal(*FULL)

    names = definition.condition_names
    condition = names[_least([by_condition[name] for name in names], rng)]
    items = items_shown(design, condition)
    if definition.annotation:
        items = _least_covered(study, design, kind, items, rng)
    sequence = 0
    if latin:
        rows = {row: count for name, row, count in held if name == condition}
        sequence = _least([rows.get(row, 0) for row in range(latin_row_count(len(items)))], rng)
    return Place(condition, sequence, items)


def in_cohort(study: Study) -> ColumnElement[bool]:
    """Participants of the versions that run the same trials as the current one."""
    versions = select(Version.id).filter_by(study_id=study.id, cohort=study.version.cohort)
    return Participant.version_id.in_(versions)


def _least(counts: list[int], rng: np.random.Generator) -> int:
    return int(rng.choice(np.flatnonzero(np.equal(counts, min(counts)))))


def _counts_for(study: Study, kind: Kind) -> ColumnElement[bool]:
    return and_(
        Participant.study_id == study.id,
        Participant.kind == kind,
        Participant.exclusion_reason.is_(None),
    )


def _held_places(study: Study, kind: Kind) -> list[tuple[str, int, int]]:
    places = (
        select(Participant.condition, Participant.sequence, func.count())
        .where(_counts_for(study, kind), in_cohort(study), status().in_(("active", "completed")))
        .group_by(Participant.condition, Participant.sequence)
    )
    return [(name, row, count) for name, row, count in db.session.execute(places)]


def _least_covered(
    study: Study, design: Design, kind: Kind, pool: list[Item], rng: np.random.Generator
) -> list[Item]:
    """A pattern is covered by each stored answer, and by each annotator who is still to do it.

    Versions are counted together, so adding to the pool does not hand out the old patterns again.
    """
    annotation = design.definition.annotation
    assert annotation is not None
    same_work = and_(_counts_for(study, kind), Participant.task == design.definition.task)
    people = select(Participant.id, Participant.plan, status()).where(same_work)
    cover: Counter[int] = Counter()
    gone = []
    for person, plan, state in db.session.execute(people) if kind != "preview" else ():
        if state in ("active", "completed"):
            cover.update({step.stimulus_id for step in decode_plan(plan)})
        else:
            gone.append(person)
    done = select(Trial.stimulus_id).where(Trial.participant_id.in_(gone), Trial.presentation == 1)
    cover.update(db.session.scalars(done))

    wanted = [item for item in pool if cover[item.id] < annotation.annotators_per_pattern]
    if not wanted:
        raise Refusal(*FULL)
    ranked = np.argsort(rng.random(len(wanted)) + np.array([cover[item.id] for item in wanted]))
    return [wanted[index] for index in sorted(ranked[: annotation.patterns_per_annotator])]
