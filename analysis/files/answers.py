"""Tables of answers, checked against their stimuli: groupings, counts and roles."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from analysis.dataset import Answers
from analysis.files.numbers import is_missing, to_number
from analysis.files.points import Stimuli
from analysis.files.tables import Source, Table, read_table
from grouping import ROLES, canonical

Kind = Literal["groupings", "counts", "roles"]
Integers = NDArray[np.int32]

MAX_COUNT = 9_999
_VALUE_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "groupings": ("dot", "group"),
    "counts": ("count",),
    "roles": ("dot", "role"),
}


@dataclass(frozen=True, eq=False)
class AnswerFile:
    """Answers by stimulus. Their `person` indexes `people`, which is sorted."""

    people: list[str]
    conditions: dict[str, str]
    answers: dict[str, Answers]


@dataclass(frozen=True, eq=False)
class _Keys:
    """Whose answer to what each row belongs to."""

    table: Table
    people: list[str]
    person: Integers
    presentation: Integers

    def describe(self, row: int, stimulus: str) -> str:
        again = f", presentation {self.presentation[row]}" if "presentation" in self.table else ""
        return f"participant {self.people[self.person[row]]!r}, stimulus {stimulus!r}{again}"


def read_answers(source: Source, kind: Kind, stimuli: Stimuli) -> AnswerFile:
    columns = ("participant", "stimulus", *_VALUE_COLUMNS[kind])
    table = read_table(source, columns, ("presentation", "condition"))
    keys = _keys(table)
    shown = table.names("stimulus")
    for code, name in enumerate(shown.values):
        if name not in stimuli.points:
            table.fail(
                (shown.codes == code).argmax(), f"stimulus {name!r} is not among the stimuli"
            )
    values = _values(table, kind)
    dots = np.zeros(len(table), np.int32) if kind == "counts" else table.integers("dot")
    by_stimulus = np.argsort(shown.codes, kind="stable")
    answers = {}
    for name, rows in zip(
        shown.values, np.split(by_stimulus, np.cumsum(np.bincount(shown.codes))), strict=False
    ):
        rows = rows[np.lexsort((dots[rows], keys.presentation[rows], keys.person[rows]))]
        first = stimuli.first_dot
        expected = range(1) if kind == "counts" else range(first, first + len(stimuli.points[name]))
        starts = _whole_answers(keys, name, rows, dots[rows], expected)
        found = values[rows] if kind == "counts" else values[rows].reshape(len(starts), -1)
        found = canonical(found) if kind == "groupings" else found
        answers[name] = Answers(found, keys.person[starts], keys.presentation[starts])
    return AnswerFile(keys.people, _conditions(keys), answers)


def _keys(table: Table) -> _Keys:
    names = table.names("participant")
    people = sorted(names.values)
    rank = {name: index for index, name in enumerate(people)}
    person = np.array([rank[name] for name in names.values], np.int32)[names.codes]
    if "presentation" in table:
        return _Keys(table, people, person, table.integers("presentation", lowest=1))
    return _Keys(table, people, person, np.ones(len(table), np.int32))


def _values(table: Table, kind: Kind) -> Integers:
    if kind == "counts":
        return table.integers("count", highest=MAX_COUNT)
    if kind == "roles":
        table.refuse(
            "role", lambda text: text.lower() not in ROLES, f"is not one of {', '.join(ROLES)}"
        )
        roles = table.names("role")
        return np.array([ROLES.index(each.lower()) for each in roles.values], np.int32)[roles.codes]
    table.refuse("group", is_missing, "marks a missing value: write 0 for a dot in no group")
    labels = table.names("group")
    numbers: dict[float | str, int] = {0: 0}
    codes = [numbers.setdefault(_label(text), len(numbers)) for text in labels.values]
    return np.array(codes, np.int32)[labels.codes]


def _label(text: str) -> float | str:
    """2 and 2.0 are one label."""
    number = to_number(text)
    return number if number.is_integer() and abs(number) < 2**53 else text


def _whole_answers(
    keys: _Keys, stimulus: str, rows: NDArray[np.intp], dots: Integers, expected: range
) -> NDArray[np.intp]:
    """The first of each answer's sorted `rows`. Each answer must have each dot once."""
    if (unknown := (dots < expected[0]) | (dots > expected[-1])).any():
        keys.table.fail(
            rows[unknown].min(),
            f"stimulus {stimulus!r} has no dot {dots[unknown][rows[unknown].argmin()]}:"
            f" its dots are {expected[0]} to {expected[-1]}",
        )
    begins = np.ones(len(rows), bool)
    begins[1:] = (np.diff(keys.person[rows]) != 0) | (np.diff(keys.presentation[rows]) != 0)
    if (doubled := ~begins[1:] & (np.diff(dots) == 0)).any():
        at = doubled.argmax()
        what = f"dot {dots[at]}" if "dot" in keys.table else "a count"
        hint = "" if "presentation" in keys.table else "; number repeats in a presentation column"
        keys.table.fail(
            rows[at + 1],
            f"{keys.describe(rows[at], stimulus)} has {what} already, in row"
            f" {keys.table.rows[rows[at]]}{hint}",
        )
    starts = np.flatnonzero(begins)
    sizes = np.diff(starts, append=len(rows))
    if (short := sizes < len(expected)).any():
        start, size = starts[short.argmax()], sizes[short.argmax()]
        missing = min(set(expected).difference(dots[start : start + size].tolist()))
        keys.table.fail(
            rows[start],
            f"{keys.describe(rows[start], stimulus)} has no row for dot {missing}",
        )
    return rows[starts]


def _conditions(keys: _Keys) -> dict[str, str]:
    """Each person's condition. A column that varies within people describes something else."""
    if "condition" not in keys.table:
        return {}
    conditions = keys.table.names("condition", required=False)
    own = np.zeros(len(keys.people), np.int32)
    own[keys.person] = conditions.codes
    if (own[keys.person] != conditions.codes).any():
        return {}
    return {name: conditions.values[code] for name, code in zip(keys.people, own, strict=True)}
