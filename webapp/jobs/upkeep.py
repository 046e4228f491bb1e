"""The loop that keeps scores current. It works from what is stored, so a restart loses nothing."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from webapp.jobs.queue import Queue, take_due_jobs
from webapp.jobs.requests import request_job
from webapp.jobs.running import run_job
from webapp.results.predictions import request_predictions
from webapp.results.tallies import behind, update_tallies
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Participant, Setting, Study, Trial, now
from webapp.studies import ABANDONED_AFTER, HIDDEN, all_studies

PAUSE_SECONDS = 0.25
SWEEP_SECONDS = 3
SIGN_OF_LIFE_SECONDS = 20
BATCH = 200

log = logging.getLogger(__name__)


def keep_up(app: Flask) -> None:
    """Score new trials at once; every few seconds, look for anything that was missed."""
    queue, next_sweep = Queue(app), 0.0
    # PostgreSQL may commit ids out of order, so each pass looks back over the one before.
    latest: deque[int] = deque(maxlen=2)
    while True:
        try:
            with app.app_context():
                queue.dispatch()
                newest = db.session.scalar(select(func.max(Trial.id))) or 0
                if latest and newest > latest[0]:
                    _score_trials_after(latest[0])
                latest.append(newest)
                if time.monotonic() >= next_sweep:
                    queue.recover()
                    _show_life()
                    next_sweep = 0 if sweep() else time.monotonic() + SWEEP_SECONDS
        except OperationalError as error:
            log.error("the database is not available; trying again: %s", error.orig)
            time.sleep(1)
        time.sleep(PAUSE_SECONDS)


def sweep() -> bool:
    """Request missing predictions and score a batch in each study. Return whether any was."""
    progressed = False
    cut_off = Study.slug.startswith(HIDDEN) & (Study.created_at < now() - ABANDONED_AFTER)
    if study_id := db.session.scalar(select(Study.id).where(cut_off).limit(1)):
        request_job("webapp.importing.storing:remove_abandoned", {}, stamp=str(study_id))
    for study in db.session.scalars(all_studies()).all():
        with _kept_apart():
            request_predictions(study)
            progressed |= any(update_tallies(study, batch) for batch in _batches(behind(study)))
    return progressed


def catch_up() -> None:
    """Do all waiting work in this process, for scripts and tests that run no worker."""
    while True:
        progressed, jobs = sweep(), take_due_jobs()
        for key, _ in jobs:
            run_job(key)
        if not (progressed or jobs):
            return


def worker_is_alive() -> bool:
    return now() - _last_seen() < 3 * SIGN_OF_LIFE_SECONDS


def _last_seen() -> float:
    return float(db.session.scalar(select(Setting.value).filter_by(name="worker_seen")) or 0)


def _show_life() -> None:
    if now() - _last_seen() > SIGN_OF_LIFE_SECONDS:
        row = upsert(Setting).values(name="worker_seen", value=str(now()))
        db.session.execute(
            row.on_conflict_do_update(index_elements=["name"], set_={"value": str(now())})
        )
        db.session.commit()


def _score_trials_after(trial_id: int) -> None:
    active = select(Trial.participant_id).where(Trial.id > trial_id)
    people = select(Participant.study_id, Participant.id).where(Participant.id.in_(active))
    by_study: dict[int, list[int]] = {}
    for study_id, person in db.session.execute(people):
        by_study.setdefault(study_id, []).append(person)
    for study in db.session.scalars(select(Study).where(Study.id.in_(by_study))).all():
        with _kept_apart():
            for batch in _batches(by_study[study.id]):
                update_tallies(study, batch)


def _batches(people: list[int]) -> list[list[int]]:
    return [people[start : start + BATCH] for start in range(0, len(people), BATCH)]


@contextmanager
def _kept_apart() -> Iterator[None]:
    """A fault in one study, or its deletion midway, must not hold up the others."""
    try:
        yield
    except OperationalError:
        raise
    except Exception:
        log.exception("could not score a study")
        db.session.rollback()
