"""Files of dots: one pattern as x,y, or several as stimulus,dot,x,y."""

from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from analysis.files.cells import Column
from analysis.files.descriptors import own_attributes, read_attributes, read_factors
from analysis.files.dot_columns import (
    COLUMNS,
    LOOK_COLUMNS,
    read_dots,
    refuse_other_numbering,
    refuse_other_patterns,
)
from analysis.files.sources import ANY_TABLE, MIB, Limit, Notify, Source, log_notice, name_of
from analysis.files.tables import Table
from grouping.points import Points
from grouping.stimulus import Stimulus, factor_name


@dataclass(frozen=True, eq=False)
class Stimuli:
    """Patterns in the file's order. `first_dot` is 1 if the file counts dots from 1."""

    patterns: dict[str, Stimulus]
    first_dot: int = 0


@dataclass(frozen=True)
class DotLimit:
    """The most dots that a file may hold, in all and in one pattern."""

    in_all: int = ANY_TABLE.rows
    in_one: int = ANY_TABLE.rows

    @property
    def of_table(self) -> Limit:
        """128 MiB for each million dots, or part of one."""
        millions = max(-(-self.in_all // 1_000_000), 1)
        return Limit(self.in_all, min(millions * 128 * MIB, ANY_TABLE.bytes))


ANY_DOTS = DotLimit()


def read_points(source: Source, notify: Notify = log_notice) -> Points:
    """One pattern, in the order of its rows. A header is optional."""
    table, naming = read_dots(source, ANY_TABLE, notify)
    if naming and len((names := table.names(naming, False)).values) > 1:
        table.fail(
            (names.codes != names.codes[0]).argmax(),
            f"a second {naming}, {names.values[1]!r}, starts here: give one pattern's dots",
        )
    refuse_other_patterns(table, naming, np.zeros(len(table), np.int32))
    table.file.mention_unused((*COLUMNS, naming))
    return table.numbers("x", "y")


def read_stimuli(
    source: Source, limit: DotLimit = ANY_DOTS, notify: Notify = log_notice
) -> dict[str, Points]:
    """The positions of `read_patterns`."""
    return {name: each.points for name, each in read_patterns(source, limit, notify).items()}


def read_patterns(
    source: Source, limit: DotLimit = ANY_DOTS, notify: Notify = log_notice
) -> dict[str, Stimulus]:
    """Patterns by name. A file without a column that names them is one, named after the file."""
    return read_numbered_stimuli(source, limit, notify, has_answers=False).patterns


def read_numbered_stimuli(
    source: Source, limit: DotLimit, notify: Notify, has_answers: bool = True
) -> Stimuli:
    """With `has_answers`, another table refers to these dots by number."""
    table, naming = read_dots(source, limit.of_table, notify)
    alone = Column([PurePath(name_of(source)).stem or "stimulus"], np.zeros(len(table), np.int32))
    owners = table.names(naming) if naming else alone
    refuse_other_patterns(table, naming, owners.codes)
    sizes = np.bincount(owners.codes)
    if sizes.max() > limit.in_one:
        raise ValueError(
            f"{table.name}: stimulus {owners.values[sizes.argmax()]!r} has {sizes.max():,} dots,"
            f" and the limit is {limit.in_one:,}"
        )
    points = table.numbers("x", "y")
    if "dot" in table:
        order, first = _by_number(table, owners, sizes)
    else:
        order, first = np.argsort(owners.codes, kind="stable"), 0
        if has_answers:
            refuse_other_numbering(table, owners.codes, order)
    known = (*COLUMNS, *LOOK_COLUMNS, naming)
    looks, factors = read_attributes(table), read_factors(table, owners.codes, known)
    table.file.mention_unused((*known, *factors))
    patterns = {}
    for at, rows in enumerate(np.split(order, np.cumsum(sizes)[:-1])):
        patterns[owners.values[at]] = Stimulus(
            owners.values[at],
            points[rows],
            attributes=own_attributes(table, looks, rows),
            factors={factor_name(name): own[at] for name, own in factors.items() if own[at]},
        )
    return Stimuli(patterns, first)


def _by_number(
    table: Table, owners: Column, sizes: NDArray[np.intp]
) -> tuple[NDArray[np.intp], int]:
    """The rows by pattern and dot, and the number of each pattern's first dot."""
    dots = table.integers("dot")
    order, first = np.lexsort((dots, owners.codes)), min(int(dots.min()), 1)
    expected = np.arange(len(table)) - np.repeat(np.cumsum(sizes) - sizes, sizes) + first
    if (wrong := dots[order] != expected).any():
        row, due = order[wrong.argmax()], expected[wrong.argmax()]
        fault = f"has dot {dots[row]} twice" if dots[row] < due else f"has no dot {due}"
        table.fail(row, f"stimulus {owners.values[owners.codes[row]]!r} {fault}")
    return order, first
