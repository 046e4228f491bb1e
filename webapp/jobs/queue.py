"""Handing jobs to Huey in a fair order, and again if their worker died.

Each priority is a lane, with a queue and processes of its own, so a fit never holds up scores or
the explorer. Within a lane, a study has one job under way at a time.
"""

from collections import Counter

from flask import Flask
from huey import Huey, PostgresHuey, SqliteHuey
from sqlalchemy import delete, or_, select, update

from webapp.jobs.requests import BACKGROUND, INTERACTIVE, NORMAL
from webapp.jobs.running import HEARTBEAT_SECONDS, run_job
from webapp.settings import Settings
from webapp.storage import db
from webapp.storage.connections import take_turns
from webapp.storage.models import Job, now

LANES = {INTERACTIVE: "explorer", NORMAL: "jobs", BACKGROUND: "analyses"}
# How many jobs of one user, over all their studies, may be under way in each lane.
USER_SHARE = {INTERACTIVE: 1, NORMAL: 2, BACKGROUND: 2}
SILENCE_SECONDS = 6 * HEARTBEAT_SECONDS
STUCK_SECONDS = 60
KEEP_LOOSE_RESULTS_SECONDS = 900


class Queue:
    """One lane."""

    def __init__(self, app: Flask, priority: int = NORMAL) -> None:
        self.priority = priority
        with app.app_context():
            self.huey = _huey(LANES[priority], app.config["DOTLAB"])

        def run(key: str) -> None:
            with app.app_context():
                run_job(key)

        self._enqueue = self.huey.task(name="job")(run)

    def dispatch(self) -> None:
        for key in take_due_jobs(self.priority):
            self._enqueue(key)

    def recover(self) -> None:
        """Renew jobs whose heartbeat stopped, or whose message was lost on its way."""
        lost = ["running"] if self.huey.pending_count() else ["running", "queued"]
        silent = Job.state.in_(lost) & (Job.touched_at < now() - SILENCE_SECONDS)
        silent &= Job.priority == self.priority
        stale = Job.study_id.is_(None) & (Job.touched_at < now() - KEEP_LOOSE_RESULTS_SECONDS)
        if db.session.scalar(select(Job.key).where(or_(silent, stale)).limit(1)):
            db.session.execute(delete(Job).where(stale))
            db.session.execute(update(Job).where(silent).values(state="new"))
            db.session.commit()


def take_due_jobs(priority: int) -> list[str]:
    """Mark as queued the jobs of a lane whose turn it is, and return their keys, oldest first."""
    chosen = _whose_turn(priority)
    if not chosen:
        return []  # reading first keeps an idle server from taking the write lock
    queued = update(Job).where(Job.key.in_(chosen), Job.state == "new").returning(Job.key)
    taken = set(db.session.scalars(queued.values(state="queued", touched_at=now())))
    db.session.commit()
    return [key for key in chosen if key in taken]


def stuck_lanes() -> set[int]:
    """Those in which a job has long been waiting, while none has run."""
    lanes, recent = select(Job.priority).distinct(), Job.touched_at > now() - STUCK_SECONDS
    waiting = Job.state.in_(["new", "queued"])
    overdue = set(db.session.scalars(lanes.where(waiting, ~recent)))
    return overdue - set(db.session.scalars(lanes.where(~waiting, recent)))


def _whose_turn(priority: int) -> list[str]:
    lane = select(Job.key, Job.study_id, Job.user_id).filter_by(priority=priority)
    waiting = lane.where(Job.state == "new", Job.touched_at <= now()).order_by(Job.touched_at)
    if not (due := db.session.execute(waiting).all()):
        return []
    under_way = db.session.execute(lane.where(Job.state.in_(["queued", "running"]))).all()
    studies, users = {job.study_id for job in under_way}, Counter(job.user_id for job in under_way)
    chosen = []
    for key, study, user in due:
        if not ((study and study in studies) or (user and users[user] >= USER_SHARE[priority])):
            chosen.append(key)
            studies.add(study)
            users[user] += 1
    return chosen


def _huey(name: str, settings: Settings) -> Huey:
    if settings.database_url:
        dsn = settings.url.set(drivername="postgresql").render_as_string(hide_password=False)
        with db.engine.begin() as connection:
            take_turns(connection)  # workers that start together would race to make Huey's tables
            return PostgresHuey(name, results=False, dsn=dsn)
    filename = str(settings.data / "queue.sqlite3")
    return SqliteHuey(name, results=False, filename=filename, fsync=False)
