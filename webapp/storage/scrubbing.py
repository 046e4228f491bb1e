"""Getting erased data out of SQLite's files, and everything else into the main one.

`secure_delete` overwrites a deleted row, but copies stay in two places: the write-ahead log, until
it is emptied, and the unused part of pages that the row was once moved from, until a VACUUM.
"""

import logging
from contextlib import suppress

from sqlalchemy import event, select, text
from sqlalchemy.exc import OperationalError

from webapp.storage import db
from webapp.storage.connections import is_sqlite
from webapp.storage.marks import mark, marked_at
from webapp.storage.models import Participant, Trial, now

# The last two hold the time of the latest erasure that they have dealt with.
ERASED, LOG_EMPTIED, REBUILT = "erased_at", "log_emptied_for", "rebuilt_for"
# Saves wait meanwhile, so a long reader, such as an export, is not waited for.
WAIT_FOR_READERS_MS = 100
# They wait for a VACUUM too. So a running server does one only when it is brief, and in a lull.
BRIEF_VACUUM_BYTES = 256 << 20
LULL_SECONDS = 300

log = logging.getLogger(__name__)


def scrub_after_commit() -> None:
    """Call this in a transaction that erases. `scrub` does later what cannot be done at once."""
    if is_sqlite():
        mark(ERASED, now())
        event.listen(db.session(), "after_commit", _try_emptying_log, once=True)


def scrub() -> None:
    """What can be done while others save. The main file then lacks only the last few seconds."""
    if not is_sqlite():
        return
    erased = marked_at(ERASED)
    if erased != marked_at(REBUILT) and _may_rebuild(erased):
        _rebuild(erased)
    if erased != marked_at(LOG_EMPTIED) and _empty_log():
        mark(LOG_EMPTIED, erased)
        db.session.commit()
    db.session.execute(text("PRAGMA wal_checkpoint(PASSIVE)"))


def scrub_at_stop() -> None:
    """Leave all data, and nothing erased, in the main file."""
    if not is_sqlite():
        return
    with suppress(OperationalError):
        if (erased := marked_at(ERASED)) != marked_at(REBUILT):
            _rebuild(erased)
        if _empty_log():
            return
    log.warning("the disk is full or the database in use: keep its -wal file, which holds data")


def _may_rebuild(erased: float) -> bool:
    moments = (
        select(Trial.saved_at).order_by(Trial.id.desc()),
        select(Participant.entered_at).order_by(Participant.id.desc()),
    )
    latest = max(erased, *(db.session.scalar(each.limit(1)) or 0 for each in moments))
    used = text(
        "SELECT (page_count - freelist_count) * page_size"
        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    return now() - latest > LULL_SECONDS and db.session.scalar(used) <= BRIEF_VACUUM_BYTES


def _rebuild(erased: float) -> None:
    log.info("rebuilding the database file, to leave no trace of what was erased")
    try:
        db.session.execute(text("VACUUM"))
    except OperationalError as error:
        log.error("could not rebuild it, and will try again: %s", error.orig)
        mark(ERASED, now())  # so that the next attempt waits
    else:
        mark(REBUILT, erased)
        mark(LOG_EMPTIED, 0)
    db.session.commit()


def _try_emptying_log(_session: object) -> None:
    with suppress(OperationalError):  # the erasure itself is committed, so it has not failed
        _empty_log()


def _empty_log() -> bool:
    with db.engine.connect() as connection:
        connection.detach()  # no other user of the pool should get this timeout
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {WAIT_FOR_READERS_MS}")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")  # the bulk, blocking nobody
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
