"""Opening the database, and the few things that SQLite and PostgreSQL do differently."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from sqlalchemy import Connection, Engine, event, inspect, select, text
from sqlalchemy.dialects import postgresql, sqlite

from webapp.folders import MIGRATIONS
from webapp.settings import DATABASE_FILE, Settings
from webapp.storage import Base, db
from webapp.storage.models import Setting
from webapp.storage.write_queue import QueuedConnection, queue_writers

SQLITE_PRAGMAS = (
    "busy_timeout = 30000",
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",  # withdrawn answers are overwritten, not just unlinked
    "journal_size_limit = 67108864",
)
SETUP_LOCK = 0xD071AB


def connect(app: Flask, settings: Settings) -> None:
    """Attach the database to `app`, bring its tables up to date and load its secret key."""
    url = settings.url
    on_sqlite = url.get_backend_name() == "sqlite"
    if on_sqlite:
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (file := settings.data / DATABASE_FILE).exists():
            file.touch(0o600)  # the folder may have been there, and open to all
    app.config["SQLALCHEMY_DATABASE_URI"] = url
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = {
        "hide_parameters": True,  # they would put tokens and IDs in the log
        "pool_pre_ping": not on_sqlite,
        "connect_args": {"factory": QueuedConnection} if on_sqlite else {},
        "pool_size": 8,
        "max_overflow": -1 if on_sqlite else 8,
    }
    db.init_app(app)
    with app.app_context():
        if on_sqlite:
            queue_writers(db.engine)
        prepare(db.engine)
        app.secret_key = _secret_key()


def is_sqlite() -> bool:
    return db.engine.dialect.name == "sqlite"


def upsert(table: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has the `on_conflict_...` methods."""
    return sqlite.insert(table) if is_sqlite() else postgresql.insert(table)


@contextmanager
def snapshot() -> Iterator[None]:
    """Make `db.session` read one unchanging state, while others go on writing. Only read in it."""
    db.session.commit()
    if is_sqlite():
        db.session.execute(text("BEGIN"))
    else:
        db.session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
    db.session.expire_all()
    try:
        yield
    finally:
        db.session.rollback()


def prepare(engine: Engine) -> None:
    """Configure a new engine, and apply missing migrations."""
    on_sqlite = engine.dialect.name == "sqlite"
    event.listen(engine, "connect", _configure_sqlite if on_sqlite else _configure_postgresql)
    if not _is_current(engine):
        _migrate(engine)


def _is_current(engine: Engine) -> bool:
    """Revisions are numbered, and their files are named after them."""
    latest = max(file.name for file in MIGRATIONS.glob("versions/*.py")).partition("_")[0]
    with engine.connect() as connection:
        if not inspect(connection).has_table("alembic_version"):
            return False
        return bool(connection.scalar(text("SELECT version_num FROM alembic_version")) == latest)


def _migrate(engine: Engine) -> None:
    """All or none, and one process at a time."""
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.begin() as connection:
        if connection.dialect.name == "sqlite":
            # Rebuilding a table drops the old one, which would cascade to its dependants.
            connection.detach()  # the pool must not hand this connection out again
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        take_turns(connection)
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise ValueError(f"a newer dotlab wrote this database: upgrade ({error})") from None


def take_turns(connection: Connection) -> None:
    """Wait until no other transaction that called this is open."""
    on_sqlite = connection.dialect.name == "sqlite"
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if on_sqlite else f"SELECT pg_advisory_xact_lock({SETUP_LOCK})"
    )


def _configure_sqlite(connection: Any, _record: object) -> None:
    for pragma in SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _configure_postgresql(connection: Any, _record: object) -> None:
    # It overrates the cost of a participant's status, and would compile that query every time.
    connection.execute("SET jit = off")
    connection.commit()


def _secret_key() -> str:
    stored = select(Setting.value).filter_by(name="secret_key")
    if db.session.scalar(stored) is None:
        fresh = upsert(Setting).values(name="secret_key", value=secrets.token_urlsafe(48))
        db.session.execute(fresh.on_conflict_do_nothing())
        db.session.commit()
    return db.session.scalars(stored).one()
