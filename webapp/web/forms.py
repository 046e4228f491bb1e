"""Carrying out what a dashboard's form asks for."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import flash

from webapp.storage import db


@contextmanager
def change(success: str = "") -> Iterator[None]:
    """Commit a form's change and say so, or show why it was refused and undo it."""
    try:
        yield
        db.session.commit()
    except ValueError as error:
        db.session.rollback()
        flash(str(error)[:1].upper() + str(error)[1:], "error")
    else:
        if success:
            flash(success)
