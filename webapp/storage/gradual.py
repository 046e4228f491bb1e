"""Large changes as many short transactions, between which waiting trials are saved."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import InstrumentedAttribute

from webapp.storage import db
from webapp.storage.connections import is_sqlite

SHORT_SECONDS = 0.05
FIRST_ROWS, MOST_ROWS = 16, 4_096


@contextmanager
def short_transaction() -> Iterator[None]:
    """Commit at the end, and leave SQLite's one write lock free for as long as it was held."""
    started = time.monotonic()
    yield
    db.session.commit()
    if is_sqlite():
        time.sleep(min(time.monotonic() - started, 2 * SHORT_SECONDS))


def delete_gradually(key: InstrumentedAttribute[Any], condition: ColumnElement[bool]) -> None:
    """Rows differ greatly in size, so the number in a transaction follows the time they take."""
    rows = FIRST_ROWS
    while some := db.session.scalars(select(key).where(condition).limit(rows)).all():
        with short_transaction():
            started = time.monotonic()
            db.session.connection().execute(delete(key.class_).where(key.in_(some)))
            quick = time.monotonic() - started < SHORT_SECONDS / 2
        rows = min(2 * rows, MOST_ROWS) if quick else max(rows // 2, FIRST_ROWS)
