"""Running one job, with a heartbeat that shows its worker is alive."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from sqlalchemy import update
from sqlalchemy.exc import OperationalError

from webapp.storage import db
from webapp.storage.models import Job, now

HEARTBEAT_SECONDS = 2
MAX_ATTEMPTS = 4
LOG_FROM_SECONDS = 10

log = logging.getLogger(__name__)


class RetryLater(Exception):
    """Raise this from a handler to run it again after `seconds`, as often as it takes."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


@dataclass
class _Progress:
    fraction: float = 0


_progress: ContextVar[_Progress] = ContextVar("progress")


def report_progress(fraction: float) -> None:
    """Set the running job's `progress`, from 0 to 1. Outside a job this does nothing."""
    _progress.get(_Progress()).fraction = fraction


def run_job(key: str) -> None:
    """A ValueError fails the job at once, with its message. Other errors are tried again."""
    started = now()
    claim = update(Job).filter_by(key=key, state="queued").returning(Job)
    claim = claim.values(
        state="running", attempts=Job.attempts + 1, touched_at=started, started_at=started
    )
    job = db.session.scalar(claim.execution_options(populate_existing=True))
    db.session.commit()
    if job is None:
        return
    handler = job.handler
    with _heartbeat(key, started):
        outcome = _attempt(handler, job.arguments, job.attempts, started)
    db.session.rollback()
    if now() - started > LOG_FROM_SECONDS:
        log.info("%s: %s after %.1f s", handler, outcome["state"], now() - started)
    # A withdrawal, or a second run, has changed `started_at` if this result is not wanted.
    ours = update(Job).filter_by(key=key, started_at=started)
    db.session.execute(ours.values({"touched_at": now(), **outcome}))
    db.session.commit()


def _attempt(
    handler: str, arguments: dict[str, Any], attempt: int, started: float
) -> dict[str, Any]:
    if attempt > MAX_ATTEMPTS:
        return {"state": "failed", "error": "The job was cut off each time that it ran."}
    try:
        result = resolve_name(handler)(**arguments)
        db.session.commit()
    except RetryLater as later:
        due = now() + later.seconds
        return {"state": "new", "attempts": 0, "touched_at": due, "error": str(later) or None}
    except ValueError as error:
        log.warning("%s failed: %s", handler, error)
        return {"state": "failed", "error": str(error)}
    except Exception as error:
        log.exception("%s failed", handler)
        state = "new" if attempt < MAX_ATTEMPTS else "failed"
        message = f"The job failed ({type(error).__name__}). The server's log has the details."
        return {"state": state, "touched_at": now() + attempt**2, "error": message}
    done = {"state": "done", "error": None, "progress": 1, "seconds": now() - started}
    return {**done, "result": result, "result_at": started}


@contextmanager
def _heartbeat(key: str, started: float) -> Iterator[None]:
    engine, stop, progress = db.engine, threading.Event(), _Progress()

    def beat() -> None:
        while not stop.wait(HEARTBEAT_SECONDS):
            alive = update(Job).filter_by(key=key, state="running", started_at=started)
            with suppress(OperationalError), engine.begin() as connection:
                connection.execute(alive.values(touched_at=now(), progress=progress.fraction))

    threading.Thread(target=beat, daemon=True).start()
    previous = _progress.set(progress)
    try:
        yield
    finally:
        stop.set()
        _progress.reset(previous)
