"""The loop that keeps scores current, and tidies up. A restart loses nothing."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from webapp.erasure.deletion import abandoned_studies
from webapp.jobs.queue import LANES
from webapp.jobs.requests import forget_loose_jobs, request_job
from webapp.jobs.running import huey_for, run_next
from webapp.results.predictions import request_predictions
from webapp.results.tallies import behind, update_tallies
from webapp.storage import db
from webapp.storage.marks import marked_at, renew_mark
from webapp.storage.models import Participant, Study, Trial, now
from webapp.storage.scrubbing import scrub
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import all_studies

SCORE_PAUSE_SECONDS = 0.25
SWEEP_SECONDS = 3
SIGN_OF_LIFE_SECONDS = 20
SEEN, FAILED = "worker_seen", "scoring_failed"
# Scoring takes time by the dot. After a turn this long, the next study has its own.
BATCH_PEOPLE, BATCH_DOTS, TURN_SECONDS = 200, 200_000, 0.5

log = logging.getLogger(__name__)


def keep_up(app: Flask) -> None:
    """Score new trials at once; every few seconds, look for anything that was missed."""
    next_sweep = next_scrub = 0.0
    # PostgreSQL may commit ids out of order, so each pass looks back over the one before.
    latest: deque[int] = deque(maxlen=2)
    while True:
        try:
            with app.app_context():
                newest = db.session.scalar(select(func.max(Trial.id))) or 0
                if latest and newest > latest[0]:
                    _score_trials_after(latest[0])
                latest.append(newest)
                if time.monotonic() >= next_sweep:
                    next_sweep = 0 if sweep() else time.monotonic() + SWEEP_SECONDS
                    renew_mark(SEEN, SIGN_OF_LIFE_SECONDS)
                if time.monotonic() >= next_scrub:
                    next_scrub = time.monotonic() + SWEEP_SECONDS
                    forget_loose_jobs()
                    scrub()
        except OperationalError as error:
            log.error("the database is not available; trying again: %s", error.orig)
            time.sleep(1)
        time.sleep(SCORE_PAUSE_SECONDS)


def sweep() -> bool:
    """Request missing predictions and give each study a turn. Return whether any was scored."""
    progressed = False
    if abandoned := abandoned_studies():
        request_job("webapp.erasure.deletion:remove_abandoned", {}, stamp=str(abandoned[0]))
    for study in db.session.scalars(all_studies()).all():
        with _kept_apart():
            request_predictions(study)
            progressed |= _score_for_a_turn(study, behind(study))
    return progressed


def catch_up(app: Flask) -> None:
    """Do all waiting work in this process, for scripts and tests that run no worker."""
    queues = [huey_for(app, lane) for lane in LANES]
    with app.app_context():
        while any([sweep(), *map(run_next, queues)]):
            db.session.close()
        scrub()


def worker_is_alive() -> bool:
    return now() - marked_at(SEEN) < 3 * SIGN_OF_LIFE_SECONDS


def scoring_fails() -> bool:
    return now() - marked_at(FAILED) < SIGN_OF_LIFE_SECONDS


def _score_trials_after(trial_id: int) -> None:
    active = select(Trial.participant_id).where(Trial.id > trial_id)
    people = select(Participant.study_id, Participant.id).where(Participant.id.in_(active))
    by_study: dict[int, list[int]] = {}
    for study_id, person in db.session.execute(people):
        by_study.setdefault(study_id, []).append(person)
    for study in db.session.scalars(all_studies().where(Study.id.in_(by_study))).all():
        with _kept_apart():
            _score_for_a_turn(study, by_study[study.id])


def _score_for_a_turn(study: Study, people: list[int]) -> bool:
    """Return whether anything was scored. The next sweep finds whoever is left."""
    if not people:
        return False
    dots = sum(item.dots for item in design_of(study.version).items.values())
    size = min(max(BATCH_DOTS // dots, 1), BATCH_PEOPLE)
    progressed, deadline = False, time.monotonic() + TURN_SECONDS
    for start in range(0, len(people), size):
        progressed |= update_tallies(study, people[start : start + size])
        if progressed and time.monotonic() > deadline:
            break
    return progressed


@contextmanager
def _kept_apart() -> Iterator[None]:
    """A fault in one study, or its deletion midway, must not hold up the others."""
    try:
        yield
    except Exception:
        db.session.rollback()
        renew_mark(FAILED, SWEEP_SECONDS)  # if the database itself has failed, so does this
        log.exception("could not score a study")
