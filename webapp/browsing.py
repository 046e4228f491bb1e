"""What the dashboard's pages read from the query: whose data to show, and which page of a list."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from flask import flash, g, request
from sqlalchemy import select

from webapp import demo
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.models import Participant, Study, Version
from webapp.studies import design_of

Row = TypeVar("Row")
DOTS_PER_PAGE = 14_000


def chosen_selection(study: Study) -> Selection:
    """Also sets `g.selection` and `g.kinds`, for the filter bar.

    `--demo` asks for simulated participants, so that study shows them until a real one arrives.
    """
    kinds = select(Participant.kind).filter_by(study_id=study.id).distinct()
    g.kinds = set(db.session.scalars(kinds))
    showcase = study.slug == demo.SLUG and "real" not in g.kinds
    selection = Selection.from_query(request.args, "simulated" if showcase else "real")
    g.selection = selection
    return selection


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: Sequence[Row]
    number: int
    count: int


def paged(rows: Sequence[Row], size: int) -> Page[Row]:
    count = max(math.ceil(len(rows) / size), 1)
    number = min(max(request.args.get("page", 1, int), 1), count)
    return Page(rows[(number - 1) * size : number * size], number, count)


def gallery_size(version: Version) -> int:
    """How many patterns one page draws: fewer if they are dense, so that it stays quick."""
    densest = max(item.dots for item in design_of(version).items.values())
    return min(max(DOTS_PER_PAGE // densest, 7), 70)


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
