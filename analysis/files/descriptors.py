"""What a table of dots says beyond positions: how each dot looks, and each pattern's factors."""

from collections.abc import Container
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.files.dot_columns import LOOK_COLUMNS
from analysis.files.numbers import to_number
from analysis.files.tables import MAX_NAME_LENGTH, Table
from grouping.attributes import ATTRIBUTES


def read_attributes(table: Table) -> dict[str, NDArray[Any]]:
    """By attribute, each row's value, or None. A column with no such value means something else."""
    found: dict[str, NDArray[Any]] = {}
    for column in filter(table.__contains__, LOOK_COLUMNS):
        name, cells = LOOK_COLUMNS[column], table.columns[column]
        values, faults = _checked(name, cells.values)
        if faults and not any(each is not None for each in values):
            text, fault = next(iter(faults.items()))
            notice = (
                f"the column {column!r} is not used, as it holds {text[:60]!r}. To use it, {fault}."
            )
            table.file.notify(f"{table.name}: {notice}")
        elif faults:
            table.refuse(
                column, faults.__contains__, f"cannot be shown: {next(iter(faults.values()))}"
            )
        elif name in found:
            raise ValueError(f"{table.name} has both 'colour' and 'color': delete one")
        else:
            found[name] = np.array(values, object)[cells.codes]
    return found


def own_attributes(table: Table, columns: dict[str, NDArray[Any]], rows: NDArray[Any]) -> Any:
    """One pattern's. It may lack an attribute that others have, but not for only some dots."""
    found = {}
    for name, column in columns.items():
        values = column[rows].tolist()
        if None not in values:
            found[name] = values
        elif any(each is not None for each in values):
            table.fail(
                rows[values.index(None)], f"{name} is empty, but not for the pattern's other dots"
            )
    return found


def read_factors(
    table: Table, owner: NDArray[np.int32], known: Container[str | None]
) -> dict[str, list[str]]:
    """The other columns that are constant within each pattern, with a value for each pattern."""
    leads, found = np.unique(owner, return_index=True)[1], {}
    for name, cells in table.columns.items():
        if name in known:
            continue
        texts = [" ".join(each.split()) for each in cells.values]
        codes = np.unique(np.array(texts, object), return_inverse=True)[1][cells.codes]
        is_constant = (codes == codes[leads][owner]).all()
        are_names = all(
            len(each) <= MAX_NAME_LENGTH and each.isprintable() for each in [name, *texts]
        )
        if is_constant and are_names and any(texts):
            found[name] = [texts[code] for code in cells.codes[leads]]
    return found


def _checked(attribute: str, texts: list[str]) -> tuple[list[Any], dict[str, str]]:
    """Each text's value, and what is wrong with those that have none and are not empty."""
    (check, is_number), values, faults = ATTRIBUTES[attribute], [], {}
    for text in map(str.strip, texts):
        try:
            values.append(check(to_number(text) if is_number else text) if text else None)
        except ValueError as error:
            values.append(None)
            faults[text] = str(error)
    return values, faults
