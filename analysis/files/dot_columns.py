"""What a table of dots says in its other columns, none of which is passed over in silence."""

import re

import numpy as np
from numpy.typing import NDArray

from analysis.files.numbers import to_number
from analysis.files.sources import Limit, Notify, Source
from analysis.files.tables import Table, TableFile
from grouping.attributes import ATTRIBUTES

COLUMNS = ("x", "y", "stimulus", "dot")
LOOK_COLUMNS = {name: name for name in ATTRIBUTES} | {"color": "colour"}
# Each one is held in memory.
MOST_OTHER_COLUMNS = 24


def _named(words: str) -> re.Pattern[str]:
    """Also `patterns`, `pattern_id` and `Pattern No`."""
    return re.compile(rf"({words})s?[ _.-]?(id|name|no|nr|num|number|index|idx)?")


_PATTERN = _named("stimulus|stimuli|stim|pattern|data ?set|data_set")
_PERHAPS_PATTERN = _named("image|picture|figure|display|item|trial|frame|file|scene|set|version")
_LABEL = _named("group|label|cluster|class|role|truth|target|note|comment")
_DOT = _named("dot|point|id|index|number")


def read_dots(source: Source, limit: Limit, notify: Notify) -> tuple[Table, str | None]:
    """The table, and the column that names its patterns, if it has one."""
    file = TableFile(source, ("x", "y"), bare=True, limit=limit, notify=notify)
    others = [name for name in file.names if name and name not in (*COLUMNS, *LOOK_COLUMNS)]
    naming = next(filter(_PATTERN.fullmatch, sorted(others, key=lambda name: "data" in name)), None)
    naming = "stimulus" if "stimulus" in file.names else naming
    single = [name for name in others if file.names.count(name) == 1]
    single.sort(key=lambda name: not _may_divide(file, name))
    table = file.read(
        [*COLUMNS, *filter(None, [naming]), *LOOK_COLUMNS, *single[:MOST_OTHER_COLUMNS]]
    )
    if not len(table):
        raise ValueError(f"{table.name} has a header but no dots")
    if not file.names[-1]:
        notify(f"{file.name} has no header: only its first two columns are used, as x and y.")
    return table, naming


def refuse_other_patterns(table: Table, naming: str | None, owner: NDArray[np.int32]) -> None:
    """Fail if another column divides what would be read as one pattern.

    Of an unknown column, that is assumed if it cuts the rows into runs, and nothing names patterns.
    """
    for name, cells in table.columns.items():
        if name in (*COLUMNS, *LOOK_COLUMNS, naming) or not _may_divide(table.file, name):
            continue
        first = np.zeros(owner.max() + 1, np.int32)
        first[owner[::-1]] = cells.codes[::-1]
        runs = np.count_nonzero(np.diff(cells.codes)) + 1
        has_runs = not naming and runs == len(cells.values) <= len(table) / 2
        if (_names_patterns(name) or has_runs) and (differs := cells.codes != first[owner]).any():
            remedy = f"join it with {naming!r}" if naming else "rename it 'stimulus'"
            table.fail(
                differs.argmax(),
                f"the column {name!r} changes here: if it tells patterns apart, {remedy};"
                " else delete it",
            )


def refuse_other_numbering(table: Table, owner: NDArray[np.int32], order: NDArray[np.intp]) -> None:
    """Without a `dot` column, dots are numbered by their rows. Fail if another column disagrees."""
    for name in filter(_DOT.fullmatch, table.columns):
        cells = table.columns[name]
        numbers = np.array([to_number(text.strip()) for text in cells.values])[cells.codes]
        if (falls := (np.diff(numbers[order]) < 0) & (np.diff(owner[order]) == 0)).any():
            table.fail(
                order[falls.argmax() + 1],
                f"the column {name!r} is out of order: if it numbers the dots, rename it 'dot';"
                " else delete it",
            )


def _names_patterns(name: str) -> bool:
    return bool(_PATTERN.fullmatch(name) or _PERHAPS_PATTERN.fullmatch(name))


def _may_divide(file: TableFile, name: str) -> bool:
    is_leading = name in file.names[: file.names.index("x")]
    is_suspect = _names_patterns(name) or _DOT.fullmatch(name) or is_leading
    return bool(is_suspect and not _LABEL.fullmatch(name))
