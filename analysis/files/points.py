"""Files of dots: one pattern as x,y, or several as stimulus,dot,x,y."""

from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from analysis.files.sources import Source, load
from analysis.files.tables import Table, read_table
from grouping.points import Points


@dataclass(frozen=True, eq=False)
class Stimuli:
    """Patterns in the file's order. `first_dot` is 1 if the file counts dots from 1."""

    points: dict[str, Points]
    first_dot: int = 0


def read_points(source: Source) -> Points:
    """One pattern, in the order of its rows. Other columns are ignored; a header is optional."""
    table = _dots(source)
    if "stimulus" in table and len((names := table.names("stimulus", False)).values) > 1:
        table.fail(
            (names.codes != names.codes[0]).argmax(),
            f"a second stimulus, {names.values[1]!r}, starts here: give one pattern's dots",
        )
    return table.numbers("x", "y")


def read_stimuli(source: Source) -> dict[str, Points]:
    """Patterns by name. A file without a `stimulus` column is one, named after the file."""
    return read_numbered_stimuli(source).points


def read_numbered_stimuli(source: Source) -> Stimuli:
    file = load(source)
    table = _dots(file)
    points = table.numbers("x", "y")
    if "stimulus" in table:
        column = table.names("stimulus")
        names, owner = column.values, column.codes
    else:
        names, owner = [PurePath(file.name).stem or "stimulus"], np.zeros(len(table), np.int32)
    sizes = np.bincount(owner)
    if "dot" not in table:
        order, first = np.argsort(owner, kind="stable"), 0
    else:
        dots = table.integers("dot")
        order, first = np.lexsort((dots, owner)), min(int(dots.min()), 1)
        expected = np.arange(len(table)) - np.repeat(np.cumsum(sizes) - sizes, sizes) + first
        if (wrong := dots[order] != expected).any():
            row, due = order[wrong.argmax()], expected[wrong.argmax()]
            fault = f"has dot {dots[row]} twice" if dots[row] < due else f"has no dot {due}"
            table.fail(row, f"stimulus {names[owner[row]]!r} {fault}")
    return Stimuli(
        dict(zip(names, np.split(points[order], np.cumsum(sizes)[:-1]), strict=True)), first
    )


def _dots(source: Source) -> Table:
    table = read_table(source, ("x", "y"), ("stimulus", "dot"), bare=True)
    if not len(table):
        raise ValueError(f"{table.name} has a header but no dots")
    return table
