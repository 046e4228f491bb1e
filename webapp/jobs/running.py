"""The Huey task that runs a job and stores what comes of it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from flask import Flask
from huey import CancelExecution, Huey, RetryTask
from huey.api import Task
from huey.serializer import JSONSerializer
from sqlalchemy import delete, update
from sqlalchemy.exc import OperationalError

from webapp.jobs.queue import Lane, LaneStorage
from webapp.storage import db
from webapp.storage.models import Job, QueueEntry, now

HEARTBEAT_SECONDS = 2
LOG_FROM_SECONDS = 10
UNEXPECTED = "The job failed ({}). The server's log has the details."

log = logging.getLogger(__name__)


@dataclass
class _Run:
    progress: float = 0
    is_wanted: bool = True


_current: ContextVar[_Run] = ContextVar("run")


def report_progress(fraction: float) -> None:
    """Set the running job's `progress`, from 0 to 1, and end the job if it is no longer wanted."""
    run = _current.get(_Run())
    run.progress = fraction
    if not run.is_wanted:
        raise CancelExecution(retry=False)


def huey_for(app: Flask, lane: Lane) -> Huey:
    """Each worker needs its own."""
    with app.app_context():
        huey: Huey = Huey(
            lane.name,
            results=False,
            serializer=JSONSerializer(),
            storage_class=LaneStorage,
            lane=lane,
            engine=db.engine,
            first_message=lambda key: huey.serialize_task(job.s(key)),
        )

    @huey.task(retries=lane.retries, retry_delay=1, retry_backoff=3, context=True)  # type: ignore[untyped-decorator]
    def job(key: str, task: Task) -> None:
        with app.app_context():
            if huey.storage.takings > lane.retries + 1:
                _finish(key, task, error="The job was cut off each time that it ran.")
            elif wanted := db.session.get(Job, key):
                _run(huey, wanted, task)

    return huey


def run_next(huey: Huey) -> bool:
    """Do one waiting job in this thread. Return whether there was one."""
    if task := huey.dequeue():
        huey.execute(task, task.eta)  # the queue has found it due
        huey.ack(task)
    return task is not None


def _run(huey: Huey, job: Job, task: Task) -> None:
    """A ValueError fails the job at once, with its message. Huey tries again after others."""
    key, handler, started = job.key, job.handler, now()
    try:
        with _heartbeat(huey, key, task):
            result = resolve_name(handler)(**job.arguments)
            db.session.commit()
    except ValueError as error:
        log.warning("%s failed: %s", handler, error)
        _finish(key, task, error=str(error))
    except Exception as error:
        db.session.rollback()
        is_fault = not isinstance(error, RetryTask | CancelExecution)
        message = UNEXPECTED.format(type(error).__name__) if is_fault else None
        db.session.execute(update(Job).filter_by(key=key).values(error=message, touched_at=now()))
        db.session.commit()
        raise
    else:
        seconds = now() - started
        if seconds > LOG_FROM_SECONDS:
            log.info("%s took %.1f s", handler, seconds)
        _finish(
            key, task, error=None, progress=1, result=result, result_at=started, seconds=seconds
        )


def _finish(key: str, task: Task, **outcome: Any) -> None:
    """After a withdrawal the receipt is void, and what this run found is thrown away."""
    db.session.rollback()
    held = delete(QueueEntry).filter_by(receipt=task.receipt).returning(QueueEntry.key)
    if db.session.scalar(held):
        db.session.execute(update(Job).filter_by(key=key).values(touched_at=now(), **outcome))
    db.session.commit()


@contextmanager
def _heartbeat(huey: Huey, key: str, task: Task) -> Iterator[None]:
    engine, stop, run = db.engine, threading.Event(), _Run()

    def beat() -> None:
        while run.is_wanted and not stop.wait(HEARTBEAT_SECONDS):
            with suppress(OperationalError):
                run.is_wanted = huey.touch(task)
                with engine.begin() as connection:
                    alive = update(Job).filter_by(key=key)
                    connection.execute(alive.values(progress=run.progress, touched_at=now()))

    threading.Thread(target=beat, daemon=True).start()
    previous = _current.set(run)
    try:
        yield
    finally:
        stop.set()
        _current.reset(previous)
