"""Adding new trials to each participant's running sums.

A tally lists the trials in it, so any number of workers can write one: whoever writes last leaves
a correct tally, and one that is short is found and topped up.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Row, and_, delete, func, or_, select, update

from analysis.scores import Scorer
from analysis.tasks import Task, task_named
from webapp.participation.answers import passes_check, unpack_answers, unpack_body
from webapp.participation.status import last_trial_at, stored_trials
from webapp.results.predictions import Basis, basis_of, stored_predictions
from webapp.results.quality import repeat_signals, trial_signals
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Participant, StoredStimulus, Study, Tally, Trial, Version
from webapp.studies.designs import design_of


@dataclass
class _Running:
    """`sums` has (models, scores + 1) for each task. The last column counts the judgments."""

    person: Row[Any]
    sums: dict[Task, NDArray[np.float64]] = field(default_factory=dict)
    positions: set[int] = field(default_factory=set)
    signals: Counter[str] = field(default_factory=Counter)
    repeated: bool = False


def unpack_sums(
    stored: Sequence[bytes], tasks: str, basis: Basis
) -> dict[Task, NDArray[np.float64]]:
    """The total of tallies that all have these `tasks`."""
    total = np.frombuffer(b"".join(stored), "<f8").reshape(len(stored), -1).sum(axis=0)
    sums = {}
    for task in map(task_named, tasks.split()):
        own, total = np.split(total, [len(basis.models) * (len(task.scores) + 1)])
        sums[task] = own.reshape(len(basis.models), -1)
    return sums


def behind(study: Study) -> list[int]:
    """The participants who have trials that their tally lacks."""
    tallied = func.coalesce(Tally.trials, 0)
    people = (
        select(Participant.id)
        .outerjoin(Tally, _is_current(basis_of(study)))
        .where(Participant.study_id == study.id, tallied < Participant.trial_count)
        .where(tallied < stored_trials())
    )
    return list(db.session.scalars(people))


def update_tallies(study: Study, participant_ids: list[int]) -> bool:
    """Add these people's trials whose predictions are ready. Return whether there were any."""
    basis = basis_of(study)
    running = _load(participant_ids, basis)
    batches: dict[tuple[int, Task], list[tuple[_Running, bytes]]] = defaultdict(list)
    changed = {}
    for trial in _new_trials(participant_ids, basis):
        tally = running.get(trial.participant_id)
        if tally is None or trial.position in tally.positions:
            continue
        changed[trial.participant_id] = tally
        tally.positions.add(trial.position)
        if trial.spoilt:
            tally.signals.update(spoilt=1)
        elif trial.purpose == "check":
            _add_check(tally, trial)
        else:
            task = task_named(trial.task)
            tally.sums.setdefault(task, np.zeros((len(basis.models), len(task.scores) + 1)))
            answer = (
                unpack_answers([trial.answer], task)[0] if trial.answer else np.zeros(0, np.int32)
            )
            tally.signals.update(trial_signals(unpack_body(trial.body), answer, task))
            tally.repeated |= trial.presentation > 1 and task.is_grouping
            if task.scores:
                batches[trial.stimulus_id, task].append((tally, trial.answer))
    for (stimulus_id, task), batch in batches.items():
        _add_scores(_scorer(stimulus_id, basis), task, batch)
    if changed:
        _store(list(changed.values()), basis)
    return bool(changed)


def _is_current(basis: Basis) -> Any:
    return and_(Tally.participant_id == Participant.id, Tally.basis == basis.key)


def _load(participant_ids: list[int], basis: Basis) -> dict[int, _Running]:
    rows = db.session.execute(
        select(Participant.id, Participant.trial_count, Participant.version_id)
        .add_columns(Tally.tasks, Tally.sums, Tally.positions, Tally.signals)
        .outerjoin(Tally, _is_current(basis))
        .where(Participant.id.in_(participant_ids))
    )
    running = {}
    for row in rows:
        tally = _Running(row)
        if row.sums is not None:
            tally.sums = unpack_sums([row.sums], row.tasks, basis)
            tally.positions, tally.signals = set(row.positions), Counter(row.signals)
        running[row.id] = tally
    return running


def _new_trials(participant_ids: list[int], basis: Basis) -> Sequence[Row[Any]]:
    trials = (
        select(Trial.participant_id, Trial.position, Trial.stimulus_id, Trial.presentation)
        .add_columns(Trial.answer, Trial.body, Trial.spoilt, Trial.task, StoredStimulus.purpose)
        .select_from(Participant)
        .outerjoin(Tally, _is_current(basis))
        .join(Trial, Trial.participant_id == Participant.id)
        .join(StoredStimulus, StoredStimulus.id == Trial.stimulus_id)
        .where(Participant.id.in_(participant_ids))
        .where(Trial.position >= func.coalesce(Tally.frontier, 0))
        .where(or_(StoredStimulus.predicted == basis.key, StoredStimulus.purpose == "check"))
    )
    return db.session.execute(trials).all()


def _add_check(tally: _Running, trial: Row[Any]) -> None:
    design = design_of(db.session.get_one(Version, tally.person.version_id))
    passed = passes_check(
        trial.answer, task_named(trial.task), design.items[trial.stimulus_id].expected
    )
    tally.signals.update(checks=1, checks_failed=int(not passed))


def _add_scores(scorer: Scorer, task: Task, batch: list[tuple[_Running, bytes]]) -> None:
    scores = task.score(scorer, unpack_answers([answer for _, answer in batch], task))
    scored = ~np.isnan(scores[:, :, :1])
    added = np.concatenate([np.where(scored, scores, 0), scored], axis=2)
    for (tally, _), each in zip(batch, added, strict=True):
        tally.sums[task] += each


@lru_cache(maxsize=512)
def _scorer(stimulus_id: int, basis: Basis) -> Scorer:
    found = stored_predictions(
        db.session.get_one(StoredStimulus, stimulus_id).stimulus, basis.options
    )
    in_order = [found[name] for name in basis.models]
    return Scorer([None if isinstance(each, str) else each for each in in_order])


def _store(tallies: list[_Running], basis: Basis) -> None:
    rows = [_row(tally, basis) for tally in sorted(tallies, key=lambda each: each.person.id)]
    insert = upsert(Tally)
    replace = {name: insert.excluded[name] for name in rows[0] if name != "participant_id"}
    connection = db.session.connection()
    connection.execute(
        insert.on_conflict_do_update(index_elements=["participant_id"], set_=replace), rows
    )
    done = [each.person.id for each in tallies if len(each.positions) >= each.person.trial_count]
    if done:
        unmarked = and_(Participant.id.in_(done), Participant.completed_at.is_(None))
        connection.execute(update(Participant).where(unmarked).values(completed_at=last_trial_at()))
    withdrawn = select(Participant.id).where(
        Participant.id.in_([tally.person.id for tally in tallies]),
        Participant.withdrawn_at.is_not(None),
    )
    connection.execute(delete(Tally).where(Tally.participant_id.in_(withdrawn)))
    db.session.commit()


def _row(tally: _Running, basis: Basis) -> dict[str, Any]:
    signals: dict[str, float] = dict(tally.signals)
    signals["whole"] = int(len(tally.positions) >= tally.person.trial_count)
    for task in tally.sums:
        if tally.repeated and task.is_grouping:
            signals |= repeat_signals(tally.person.id, task)
    return {
        "participant_id": tally.person.id,
        "basis": basis.key,
        "trials": len(tally.positions),
        "frontier": next(position for position in count() if position not in tally.positions),
        "signals": signals,
        "positions": sorted(tally.positions),
        "tasks": " ".join(task.name for task in tally.sums),
        "sums": b"".join(each.astype("<f8").tobytes() for each in tally.sums.values()),
    }
