"""Asking for a job's result."""

import hashlib
import json
from typing import Any

from flask import has_request_context
from flask_login import current_user
from sqlalchemy import func, select, update

from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Job, Membership, now

INTERACTIVE, NORMAL, BACKGROUND = 20, 10, 0
RETRY_FAILED_AFTER = 60
# Between refreshes a job rests this many times as long as it ran, so it cannot hog the machine.
REST = 2


def job_key(handler: str, arguments: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps([handler, arguments], sort_keys=True).encode()).hexdigest()


def request_job(
    handler: str,
    arguments: dict[str, Any],
    study_id: int | None = None,
    stamp: str = "",
    priority: int = NORMAL,
) -> Job:
    """Have `handler` ("module:function") called with `arguments`, unless that is done or under way.

    Call it each time the result is wanted. `stamp` describes the data that the result depends
    on: when it changes the job runs again, and `result` keeps the last value meanwhile.
    """
    key = job_key(handler, arguments)
    job = db.session.get(Job, key, populate_existing=True)
    fresh = {"state": "new", "stamp": stamp, "attempts": 0, "progress": 0, "touched_at": now()}
    if job is None:
        row = upsert(Job).values(
            key=key, study_id=study_id, handler=handler, arguments=arguments, priority=priority
        )
        db.session.execute(row.values(**fresh, user_id=_user_id(study_id)).on_conflict_do_nothing())
    elif _is_due(job, stamp):
        db.session.execute(update(Job).filter_by(key=key, state=job.state).values(fresh))
    else:
        return job
    job = db.session.get_one(Job, key, populate_existing=True)  # before anything can delete it
    db.session.commit()
    return job


def _user_id(study_id: int | None) -> int | None:
    """Whose share of the workers a job uses: that of the study's owner, or else the asker's."""
    if study_id is None:
        return getattr(current_user, "id", None) if has_request_context() else None
    owner = select(func.min(Membership.user_id)).filter_by(study_id=study_id, role="owner")
    return db.session.scalar(owner)


def _is_due(job: Job, stamp: str) -> bool:
    rested = now() - job.touched_at
    if job.state == "failed":
        return job.stamp != stamp or rested > RETRY_FAILED_AFTER
    return job.state == "done" and job.stamp != stamp and rested >= REST * job.seconds
