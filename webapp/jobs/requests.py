"""Asking for a job's result, and taking that back."""

import hashlib
import json
from typing import Any

from flask import has_request_context
from flask_login import current_user
from sqlalchemy import ColumnElement, delete, func, select, update

from webapp.jobs.queue import NORMAL, Lane
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Job, Membership, QueueEntry, now

RETRY_FAILED_AFTER = 60
# Between refreshes a job rests this many times as long as it ran, so it cannot hog the machine.
REST = 2
KEEP_LOOSE_JOBS_SECONDS = 900


def job_key(handler: str, arguments: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps([handler, arguments], sort_keys=True).encode()).hexdigest()


def request_job(
    handler: str,
    arguments: dict[str, Any],
    study_id: int | None = None,
    stamp: str = "",
    lane: Lane = NORMAL,
) -> Job:
    """Have `handler` ("module:function") called with `arguments`, unless that is done or under way.

    Call it each time the result is wanted. `stamp` describes the data that the result depends
    on: when it changes the job runs again, and `result` keeps the last value meanwhile.
    """
    key = job_key(handler, arguments)
    job = db.session.get(Job, key, populate_existing=True)
    if job and not _is_due(job, stamp):
        job.wanted_stamp = stamp
        return job
    fresh = {"stamp": stamp, "progress": 0, "touched_at": now()}
    row = upsert(Job).values(key=key, study_id=study_id, handler=handler, arguments=arguments)
    # Of two who ask at once, the second finds the row changed.
    unchanged = Job.touched_at == (job.touched_at if job else None)
    row = row.values(fresh).on_conflict_do_update(
        index_elements=["key"], set_=fresh, where=unchanged
    )
    if db.session.scalar(row.returning(Job.key)):
        entry = upsert(QueueEntry).values(key=key, lane=lane.name, study_id=study_id)
        db.session.execute(entry.values(user_id=_user_id(study_id)).on_conflict_do_nothing())
    job = db.session.get_one(Job, key, populate_existing=True)  # before anything can delete it
    db.session.commit()
    job.wanted_stamp = stamp
    return job


def discard_results(chosen: ColumnElement[bool]) -> None:
    """A job that is running starts again, and what its present run finds is thrown away."""
    entries = update(QueueEntry).where(QueueEntry.key.in_(select(Job.key).where(chosen)))
    db.session.execute(entries.values(receipt=None, due_at=now(), takings=0))
    db.session.execute(update(Job).where(chosen).values(result=None, result_at=None, seconds=0))


def forget_loose_jobs() -> None:
    """Those of no study, such as the explorer's scenes, once they are old."""
    old = Job.study_id.is_(None) & (Job.touched_at < now() - KEEP_LOOSE_JOBS_SECONDS)
    if db.session.scalar(select(Job.key).where(old).limit(1)):
        db.session.execute(delete(Job).where(old))
        db.session.commit()


def _user_id(study_id: int | None) -> int | None:
    """Whose share of the workers a job uses: that of the study's owner, or else the asker's."""
    if study_id is None:
        return getattr(current_user, "id", None) if has_request_context() else None
    owner = select(func.min(Membership.user_id)).filter_by(study_id=study_id, role="owner")
    return db.session.scalar(owner)


def _is_due(job: Job, stamp: str) -> bool:
    rested = now() - job.touched_at
    if job.failed:
        return job.stamp != stamp or rested > RETRY_FAILED_AFTER
    return not job.pending and job.stamp != stamp and rested >= REST * job.seconds
