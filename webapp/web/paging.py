"""Long lists, a page at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from flask import request

from webapp.storage.models import Version
from webapp.studies.designs import design_of

Row = TypeVar("Row")
DOTS_PER_PAGE = 14_000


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
