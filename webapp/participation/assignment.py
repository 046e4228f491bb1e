"""Which condition, order and patterns the next participant gets. Entry locks the study first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, and_, func, select

from webapp.participation.plans import decode_plan, sequence_counts
from webapp.participation.status import status
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import (
    Participant,
    ParticipantKind,
    StoredStimulus,
    Study,
    Trial,
    Version,
)
from webapp.studies.designs import Item, design_of

FULL = (403, "study_full", "This study has all the participants that it needs.")


@dataclass(frozen=True)
class Place:
    condition: str
    sequence: int
    share: list[Item] | None


def next_place(
    study: Study,
    kind: ParticipantKind,
    rng: np.random.Generator,
    earlier: Sequence[Participant] = (),
) -> Place:
    """Fill the emptiest condition, and its least used order. Each kind is counted apart.

    `earlier` are the same person's finished shares of a pool.
    """
    design, share = design_of(study.version), _room(study, kind, rng, earlier)
    definition, names = design.definition, design.definition.condition_names
    orders = {name: sequence_counts(design, name) for name in names}
    held = _held_places(study, kind) if definition.conditions or orders[""] != (1, 1) else []
    condition = names[_least(((name, count) for name, _, count in held), names, rng)]
    (block_rows, trial_rows), own = (
        orders[condition],
        [(s, n) for c, s, n in held if c == condition],
    )
    block_row = _least(((s % block_rows, n) for s, n in own), range(block_rows), rng)
    alike = ((s // block_rows, n) for s, n in own if s % block_rows == block_row)
    return Place(condition, _least(alike, range(trial_rows), rng) * block_rows + block_row, share)


def is_full(
    study: Study, kind: ParticipantKind = "real", earlier: Sequence[Participant] = ()
) -> bool:
    """Whether a newcomer would find no place."""
    try:
        _room(study, kind, np.random.default_rng(0), earlier)
    except Refusal:
        return True
    return False


def _room(
    study: Study, kind: ParticipantKind, rng: np.random.Generator, earlier: Sequence[Participant]
) -> list[Item] | None:
    """Refuses if there is none. In an annotation project it is a share of the pool."""
    design = design_of(study.version)
    if kind != "preview" and _has_its_target(study, kind):
        raise Refusal(*FULL)
    if not design.definition.annotation:
        return None
    seen = {step.stimulus_id for each in earlier for step in decode_plan(each.plan)}
    pool = [item for item in design.items_of(design.definition) if item.id not in seen]
    return _least_covered(study, kind, pool, rng)


def annotators_wanted(study: Study) -> dict[int, int]:
    """For each pattern of an annotation project's pool."""
    design = design_of(study.version)
    assert design.definition.annotation is not None
    usual = design.definition.annotation.annotators_per_pattern
    more = select(StoredStimulus.id, StoredStimulus.extra_annotators).filter_by(study_id=study.id)
    extra = dict(db.session.execute(more.where(StoredStimulus.extra_annotators > 0)).all())
    return {item.id: usual + extra.get(item.id, 0) for item in design.items_of(design.definition)}


def handed_out(study: Study, kind: ParticipantKind) -> Counter[int]:
    """By pattern: its answers, and the annotators at work who are still to give one."""
    return _cover(study, kind, _holds_place())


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


def _least(
    held: Iterable[tuple[Any, int]], options: Sequence[Any], rng: np.random.Generator
) -> int:
    """The place in `options` of one that the fewest people hold."""
    totals: Counter[Any] = Counter()
    for option, count in held:
        totals[option] += count
    counts = [totals[option] for option in options]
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
    cover, needed = handed_out(study, kind), annotators_wanted(study)
    wanted = [item for item in pool if cover[item.id] < needed[item.id]]
    if not wanted:
        certain = _cover(study, kind, _closes(study))
        wanted = [item for item in pool if certain[item.id] < needed[item.id]]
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
