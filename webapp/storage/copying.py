"""Backing up, restoring and moving: one copy of every table, between either kind of database.

A backup is a SQLite file, whatever it was made from.
"""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, delete, func, inspect, select
from sqlalchemy.exc import DatabaseError, OperationalError

from webapp.storage import Base, db
from webapp.storage.connections import is_sqlite, prepare, snapshot, take_turns
from webapp.storage.models import Setting, Study, User

ROWS_AT_ONCE = 500


def back_up(file: Path) -> None:
    """Saving goes on meanwhile. The file appears only once it is whole."""
    if file.exists():
        raise ValueError(f"{file} exists already: choose a new name")
    with tempfile.TemporaryDirectory(prefix=".dotlab-", dir=file.parent) as folder:
        partial = Path(folder) / "backup"
        with _opened(_file_url(partial)) as target, snapshot():
            _copy(db.session.connection(), target)
        partial.chmod(0o600)  # it holds recruiters' IDs and the secret key
        partial.rename(file)


def restore(file: Path) -> None:
    """The backup is left as it is: an older one is migrated in a copy."""
    with tempfile.TemporaryDirectory() as folder:
        copy = _file_url(shutil.copyfile(file, Path(folder) / "backup"))
        with suppress(FileNotFoundError):  # a killed server's latest trials are in its log
            shutil.copyfile(f"{file}-wal", f"{copy.database}-wal")
        _check_backup(copy, file.name)
        with _opened(copy) as source, source.connect() as connection:
            _copy(connection, db.engine)


def move(target_url: URL) -> None:
    """From SQLite. It insists on being alone there, so that no later trial is left behind."""
    if not is_sqlite():
        raise ValueError("this moves data out of SQLite: name its folder with --data")
    db.session.close()
    db.engine.dispose()
    with db.engine.connect() as source:
        try:
            for statement in (
                "PRAGMA busy_timeout = 0",
                "PRAGMA locking_mode = EXCLUSIVE",
                "BEGIN EXCLUSIVE",
            ):
                source.exec_driver_sql(statement)
        except OperationalError:
            raise ValueError("dotlab is still running on this folder: stop it first") from None
        with _opened(target_url) as target:
            _copy(source, target)


def _copy(source: Connection, target: Engine) -> None:
    """In one transaction, so that a failure leaves the target empty."""
    with target.begin() as connection:
        take_turns(connection)
        if any(connection.scalar(select(func.count()).select_from(each)) for each in (Study, User)):
            raise ValueError("the target holds studies or accounts already: use an empty one")
        for table in reversed(Base.metadata.sorted_tables):
            connection.execute(delete(table))
        for table in Base.metadata.sorted_tables:
            rows = source.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE))
            for batch in rows.mappings().partitions():
                connection.execute(table.insert(), [dict(row) for row in batch])
            if target.dialect.name == "postgresql" and "id" in table.c:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                connection.execute(select(func.setval(sequence, func.max(table.c.id))))


def _check_backup(url: URL, name: str) -> None:
    engine = create_engine(url)
    try:
        with engine.connect() as connection:
            intact = connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
            intact = intact and inspect(connection).has_table(Setting.__tablename__)
    except (DatabaseError, sqlite3.DatabaseError):
        intact = False
    engine.dispose()
    if not intact:
        raise ValueError(f"{name} is not a dotlab backup, or it is damaged")


def _file_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


@contextmanager
def _opened(url: URL) -> Iterator[Engine]:
    engine = create_engine(url, hide_parameters=True)
    try:
        prepare(engine)
        yield engine
    finally:
        engine.dispose()
