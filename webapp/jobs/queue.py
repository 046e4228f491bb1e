"""Handing jobs to Huey, and again if their worker died."""

from flask import Flask
from huey import Huey, PostgresHuey, SqliteHuey
from sqlalchemy import delete, or_, select, update

from webapp.jobs.running import HEARTBEAT_SECONDS, run_job
from webapp.settings import Settings
from webapp.storage import db
from webapp.storage.connections import take_turns
from webapp.storage.models import Job, now

SILENCE_SECONDS = 6 * HEARTBEAT_SECONDS
KEEP_LOOSE_RESULTS_SECONDS = 86_400


class Queue:
    def __init__(self, app: Flask) -> None:
        with app.app_context():
            self.huey = _huey(app.config["DOTLAB"])

        def run(key: str) -> None:
            with app.app_context():
                run_job(key)

        self._enqueue = self.huey.task(name="job")(run)

    def dispatch(self) -> None:
        for key, priority in take_due_jobs():
            self._enqueue(key, priority=priority)

    def recover(self) -> None:
        """Renew jobs whose heartbeat stopped, or whose message was lost on its way."""
        lost = ["running"] if self.huey.pending_count() else ["running", "queued"]
        silent = Job.state.in_(lost) & (Job.touched_at < now() - SILENCE_SECONDS)
        stale = Job.study_id.is_(None) & (Job.touched_at < now() - KEEP_LOOSE_RESULTS_SECONDS)
        if db.session.scalar(select(Job.key).where(or_(silent, stale)).limit(1)):
            db.session.execute(delete(Job).where(stale))
            db.session.execute(update(Job).where(silent).values(state="new"))
            db.session.commit()


def take_due_jobs() -> list[tuple[str, int]]:
    """Mark the jobs that are due as queued, and return their keys and priorities."""
    due = (Job.state == "new") & (Job.touched_at <= now())
    if db.session.scalar(select(Job.key).where(due).limit(1)) is None:
        return []  # reading first keeps an idle server from taking the write lock
    queued = update(Job).where(due).values(state="queued", touched_at=now())
    taken = db.session.execute(queued.returning(Job.key, Job.priority)).all()
    db.session.commit()
    return sorted(((key, priority) for key, priority in taken), key=lambda job: -job[1])


def _huey(settings: Settings) -> Huey:
    if settings.database_url:
        dsn = settings.url.set(drivername="postgresql").render_as_string(hide_password=False)
        with db.engine.begin() as connection:
            take_turns(connection)  # workers that start together would race to make Huey's tables
            return PostgresHuey("dotlab", results=False, dsn=dsn)
    filename = str(settings.data / "queue.sqlite3")
    return SqliteHuey("dotlab", results=False, filename=filename, fsync=False)
