"""Huey's storage, in dotlab's own database.

Huey's SQL storages forget a task as they hand it out, and serve whoever came first. This one keeps
it until it is acknowledged, so a kill or a restore loses nothing, and it lets studies take turns.
"""

import logging
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from huey.storage import BlackHoleStorage
from sqlalchemy import Engine, bindparam, delete, func, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import aliased

from webapp.storage import db
from webapp.storage.models import QueueEntry, now

STUCK_SECONDS = 60

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lane:
    """A queue with processes of its own, so that a fit never holds up scores or the explorer.

    In it a study runs one job at a time, and a user `user_share` over all their studies.
    """

    name: str
    user_share: int = 2
    retries: int = 3
    # A job whose worker is silent for this long goes to another.
    lease_seconds: float = 12


INTERACTIVE, NORMAL, BACKGROUND = LANES = Lane("explorer", 1), Lane("jobs"), Lane("analyses")


class LaneStorage(BlackHoleStorage):  # type: ignore[misc]
    """For one worker, which holds one entry at a time. `request_job` adds the entries."""

    def __init__(
        self, name: str, lane: Lane, engine: Engine, first_message: Callable[[str], bytes]
    ) -> None:
        super().__init__(name)
        self._lane, self._engine, self._first_message = lane, engine, first_message
        self._receipt, self.takings = "", 0
        is_due = QueueEntry.lane == lane.name, QueueEntry.due_at <= bindparam("now")
        other = aliased(QueueEntry)
        running = select(func.count()).where(
            other.lane == lane.name, other.receipt.is_not(None), other.due_at > bindparam("now")
        )
        has_turn = (
            running.where(other.study_id == QueueEntry.study_id).scalar_subquery() == 0,
            running.where(other.user_id == QueueEntry.user_id).scalar_subquery() < lane.user_share,
        )
        self._next = select(QueueEntry.key).where(*is_due, *has_turn)
        self._next = self._next.order_by(QueueEntry.due_at).limit(1).correlate(None)
        self._take = (
            update(QueueEntry)
            .where(QueueEntry.key == self._next.scalar_subquery(), *is_due)
            .values(takings=QueueEntry.takings + 1)
            .returning(QueueEntry.key, QueueEntry.message, QueueEntry.takings)
        )

    def reserve(self) -> tuple[bytes | None, str | None]:
        try:
            with self._engine.begin() as connection:
                # Reading first keeps an idle server from taking the write lock.
                if connection.scalar(self._next, {"now": now()}) is None:
                    return None, None
                self._receipt = secrets.token_hex(16)
                until = now() + self._lane.lease_seconds
                take = self._take.values(receipt=self._receipt, due_at=until)
                taken = connection.execute(take, {"now": now()}).first()
        except OperationalError as error:
            log.error("the database is not available; trying again: %s", error.orig)
            time.sleep(1)
            return None, None
        if taken is None:
            return None, None
        self.takings = taken.takings
        return taken.message or self._first_message(taken.key), self._receipt

    def touch(self, receipt: str, timeout: float | None = None) -> bool:
        return self._change(receipt, due_at=now() + (timeout or self._lane.lease_seconds))

    def add_to_schedule(self, data: bytes, ts: datetime, priority: float | None = None) -> None:
        due_at = ts.replace(tzinfo=UTC).timestamp()
        self._change(self._receipt, message=data, due_at=due_at, receipt=None, takings=0)

    def ack(self, receipt: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(QueueEntry).filter_by(receipt=receipt))

    def _change(self, held: str, **values: Any) -> bool:
        with self._engine.begin() as connection:
            change = update(QueueEntry).filter_by(receipt=held).values(values)
            return bool(connection.execute(change).rowcount)


def stuck_lanes() -> set[str]:
    """Those in which a job has long been waiting, while none is running."""
    lanes = select(QueueEntry.lane).where(QueueEntry.lane.in_(lane.name for lane in LANES))
    overdue = lanes.where(QueueEntry.due_at < now() - STUCK_SECONDS)
    running = lanes.where(QueueEntry.receipt.is_not(None), QueueEntry.due_at > now())
    return set(db.session.scalars(overdue.except_(running)))
