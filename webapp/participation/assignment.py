"""Which condition, order and patterns the next participant gets. Entry locks the study first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import ColumnElement, and_, func, select

from webapp.participation.plans import decode_plan, items_shown, latin_row_count
from webapp.participation.status import status
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import Participant, ParticipantKind, Study, Trial, Version
from webapp.studies.designs import Item, design_of

FULL = (403, "study_full", "This study has all the participants that it needs.")


@dataclass(frozen=True)
class Place:
    condition: str
    sequence: int
    items: list[Item]


def next_place(
    study: Study,
    kind: ParticipantKind,
    rng: np.random.Generator,
    earlier: Sequence[Participant] = (),
) -> Place:
    """Fill the emptiest condition, and its least used order. Each kind is counted apart.

    `earlier` are the same person's finished shares of a pool.
    """
    design = design_of(study.version)
    definition = design.definition
    if kind != "preview" and _has_its_target(study, kind):
        raise Refusal(*FULL)
    latin = definition.order == "latin_square"
    held = _held_places(study, kind) if definition.conditions or latin else []
    by_condition: Counter[str] = Counter()
    for name, _, count in held:
        by_condition[name] += count

    names = definition.condition_names
    condition = names[_least([by_condition[name] for name in names], rng)]
    items = items_shown(design, condition)
    if definition.annotation:
        seen = {step.stimulus_id for each in earlier for step in decode_plan(each.plan)}
        items = _least_covered(study, kind, [item for item in items if item.id not in seen], rng)
    sequence = 0
    if latin:
        rows = {row: count for name, row, count in held if name == condition}
        sequence = _least([rows.get(row, 0) for row in range(latin_row_count(len(items)))], rng)
    return Place(condition, sequence, items)


def is_full(study: Study) -> bool:
    """Whether a real newcomer would find no place."""
    try:
        next_place(study, "real", np.random.default_rng())
    except Refusal:
        return True
    return False


def in_sample(study: Study) -> ColumnElement[bool]:
    """Participants of the versions since the researcher last asked for a new sample."""
    versions = select(Version.id).filter_by(study_id=study.id, cohort=study.version.cohort)
    return Participant.version_id.in_(versions)


def _has_its_target(study: Study, kind: ParticipantKind) -> bool:
    target = design_of(study.version).definition.target
    taken = select(func.count()).where(_counts_for(study, kind), in_sample(study))
    return target is not None and db.session.scalars(taken.where(_closes(study))).one() >= target


def _closes(study: Study) -> ColumnElement[bool]:
    """Who counts towards turning others away.

    Prolific and Connect decide how many come, and replace whoever leaves before we can tell.
    """
    if design_of(study.version).definition.recruitment.service in ("prolific", "connect"):
        return and_(Participant.outcome == "completed", Participant.withdrawn_at.is_(None))
    return _holds_place()


def _holds_place() -> ColumnElement[bool]:
    return status().in_(("active", "completed"))


def _least(counts: list[int], rng: np.random.Generator) -> int:
    return int(rng.choice(np.flatnonzero(np.equal(counts, min(counts)))))


def _counts_for(study: Study, kind: ParticipantKind) -> ColumnElement[bool]:
    return and_(
        Participant.study_id == study.id,
        Participant.kind == kind,
        Participant.exclusion_reason.is_(None),
    )


def _held_places(study: Study, kind: ParticipantKind) -> list[tuple[str, int, int]]:
    places = (
        select(Participant.condition, Participant.sequence, func.count())
        .where(_counts_for(study, kind), in_sample(study), _holds_place())
        .group_by(Participant.condition, Participant.sequence)
    )
    return [(name, row, count) for name, row, count in db.session.execute(places)]


def _least_covered(
    study: Study, kind: ParticipantKind, pool: list[Item], rng: np.random.Generator
) -> list[Item]:
    """Patterns that others are still to do are given out only if those people do not close it."""
    annotation = design_of(study.version).definition.annotation
    assert annotation is not None
    cover = _cover(study, kind, _holds_place())
    wanted = [item for item in pool if cover[item.id] < annotation.annotators_per_pattern]
    if not wanted:
        certain = _cover(study, kind, _closes(study))
        wanted = [item for item in pool if certain[item.id] < annotation.annotators_per_pattern]
    if not wanted:
        raise Refusal(*FULL)
    ranked = np.argsort(rng.random(len(wanted)) + np.array([cover[item.id] for item in wanted]))
    return [wanted[index] for index in sorted(ranked[: annotation.patterns_per_annotator])]


def _cover(study: Study, kind: ParticipantKind, relied_on: ColumnElement[bool]) -> Counter[int]:
    """A pattern is covered by each stored answer, and by each annotator who is relied on to do it.

    Versions are counted together, so adding to the pool does not hand out the old patterns again.
    """
    cover: Counter[int] = Counter()
    if kind == "preview":
        return cover
    task = design_of(study.version).definition.task
    same_work = and_(_counts_for(study, kind), Participant.task == task)
    relied_on = func.coalesce(relied_on, False)
    for plan in db.session.scalars(select(Participant.plan).where(same_work, relied_on)):
        cover.update({step.stimulus_id for step in decode_plan(plan)})
    first = select(Trial.stimulus_id).join(Participant).where(same_work, Trial.presentation == 1)
    cover.update(db.session.scalars(first.where(~relied_on)))
    cover.subtract(db.session.scalars(first.where(Trial.spoilt.is_not(None))))
    return cover
