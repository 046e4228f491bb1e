"""What the tables' columns share."""

import time
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

# Without this, SQLite gives a deleted row's id to the next one.
NO_REUSE = {"sqlite_autoincrement": True}


def now() -> float:
    return time.time()


def owned_by(table: str, **options: Any) -> Mapped[Any]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)
