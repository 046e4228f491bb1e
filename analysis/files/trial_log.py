"""An export's trials.csv and replies.csv, as far as the report needs them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.dataset import TrialLog
from analysis.files.numbers import to_number
from analysis.files.packages import Package
from analysis.files.tables import Table, read_table

_NUMBERS = (
    "trial",
    "presentation",
    "rotation",
    "duration_ms",
    "planned_exposure_ms",
    "scale",
    "ms",
)


def read_log(package: Package) -> TrialLog:
    """Columns that an earlier release did not write are empty."""
    trials = _table(package, "trials", [*TrialLog.TRIALS, "spoilt", "is_check", "check_passed"])
    counts = [
        spoilt is None and passed is None and not is_check
        for spoilt, passed, is_check in zip(
            trials["spoilt"], trials["check_passed"], trials["is_check"], strict=True
        )
    ]
    kept = {name: np.array(trials[name], object)[counts].tolist() for name in TrialLog.TRIALS}
    return TrialLog(kept, _table(package, "replies", TrialLog.REPLIES))


def _table(package: Package, name: str, columns: Sequence[str]) -> dict[str, list[Any]]:
    file = package.table(name)
    table = file and read_table(file, columns[:2], columns[2:])
    return {column: _cells(table, column) if table else [] for column in columns}


def _cells(table: Table, name: str) -> list[Any]:
    if name not in table:
        return [None] * len(table)
    cells = table.names(name, False) if name in ("participant", "stimulus") else table.columns[name]
    values = [_value(name, text) if text else None for text in cells.values]
    return [values[code] for code in cells.codes.tolist()]


def _value(column: str, text: str) -> Any:
    if column in ("mirrored", "is_check"):
        return text.strip().lower() == "true"
    return to_number(text.strip()) if column in _NUMBERS else text
