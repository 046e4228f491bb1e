"""Each person's condition, from a column that repeats it in their rows."""

import numpy as np
from numpy.typing import NDArray

from analysis.files.cells import Column
from analysis.files.tables import Table


def read_conditions(table: Table, people: Column, answer: NDArray[np.int32]) -> dict[str, str]:
    """A blank cell takes the person's condition. `answer` numbers the answer that a row is in."""
    if "condition" not in table:
        return {}
    conditions = table.names("condition", required=False)
    rows = np.flatnonzero(
        np.array([bool(each) for each in conditions.values], bool)[conditions.codes]
    )
    codes, person = conditions.codes[rows], people.codes[rows]
    first = _first_of_each(person)
    if (differs := codes != codes[first]).any():
        is_per_answer = (codes == codes[_first_of_each(answer[rows])]).all()
        if is_per_answer and len(np.unique(person[differs])) > len(people.values) / 2:
            table.file.notify(
                f"{table.name}: the column 'condition' is not used, as it varies within people."
            )
            return {}
        at = differs.argmax()
        table.fail(
            rows[at],
            f"participant {people.values[person[at]]!r} has the condition"
            f" {conditions.values[codes[at]]!r} here, but {conditions.values[codes[first[at]]]!r}"
            f" in row {table.rows[rows[first[at]]]}: correct it, or rename a column that is meant"
            " to vary within people",
        )
    found = {people.values[person[at]]: conditions.values[codes[at]] for at in np.unique(first)}
    table.mention_lookalikes("condition", conditions.values)
    without = [name for name in people.values if name not in found]
    if found and without and not table.file.is_exported:
        others = f" and {len(without) - 1:,} more" if without[1:] else ""
        table.file.notify(f"{table.name} gives no condition for {without[0]!r}{others}.")
    return found


def _first_of_each(owner: NDArray[np.int32]) -> NDArray[np.intp]:
    """For each row, the first that has the same owner."""
    first = np.full(owner.max(initial=0) + 1, len(owner))
    np.minimum.at(first, owner, np.arange(len(owner)))
    return first[owner]
