"""A queue for SQLite's one write lock.

Left to itself, a writer that finds the lock taken sleeps for longer and longer, and in a surge it
can miss its turn for seconds. Here writers first wait for a lock on the database's folder, which
the kernel hands on the moment it is free. SQLite's own locking still decides what is safe.
"""

import fcntl
import os
import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, event

WRITES = ("INSERT", "UPDATE", "DELETE", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)")


class QueuedConnection(sqlite3.Connection):
    _folder: int | None = None

    def __init__(self, database: str, *arguments: Any, **options: Any) -> None:
        super().__init__(database, *arguments, **options)
        self._path = Path(database).parent

    def wait_for_turn(self) -> None:
        if self._folder is None and not self.in_transaction:
            self._folder = os.open(self._path, os.O_RDONLY)
            fcntl.flock(self._folder, fcntl.LOCK_EX)

    def commit(self) -> None:
        try:
            super().commit()
        finally:
            self._end_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._end_turn()

    def close(self) -> None:
        self._end_turn()
        super().close()

    def _end_turn(self) -> None:
        if self._folder is not None:
            os.close(self._folder)
            self._folder = None


def queue_writers(engine: Engine) -> None:
    """`engine` must make `QueuedConnection`s."""

    @event.listens_for(engine, "before_cursor_execute")
    def before_writing(_connection: Any, cursor: Any, statement: str, *_rest: Any) -> None:
        if statement.startswith(WRITES):
            cursor.connection.wait_for_turn()
