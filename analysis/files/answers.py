"""Tables of answers, checked against their stimuli."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.dataset import Answers
from analysis.files.cells import Column
from analysis.files.conditions import read_conditions
from analysis.files.points import Stimuli
from analysis.files.sources import MAX_ROWS, Notify
from analysis.files.strays import FEWEST_TO_DOUBT, Strays, group_numbers
from analysis.files.tables import Source, Table, TableFile
from analysis.tasks import Task, tasks

Integers = NDArray[np.int32]

MAX_VALUE = 9_999
_OPTIONAL = ("presentation", "condition")
# A booklet's blank table has this, to help the typist.
_FOR_TYPING = "figure"


@dataclass(frozen=True, eq=False)
class AnswerFile:
    """Answers by stimulus. Their `person` indexes `people`, which is sorted."""

    name: str
    task: Task
    people: list[str]
    conditions: dict[str, str]
    answers: dict[str, Answers]


class _Keys:
    """Whose answer to what each row belongs to.

    `order` sorts the rows by stimulus, person, presentation and dot. In that order, each answer
    begins at one of `starts`, and `answer` gives each row the number of its own.
    """

    def __init__(self, table: Table) -> None:
        self.table, self.shown = table, table.names("stimulus")
        names = table.names("participant")
        people = sorted(names.values)
        table.mention_lookalikes("participant", people)
        rank = {name: index for index, name in enumerate(people)}
        self.people = Column(
            people, np.array([rank[n] for n in names.values], np.int32)[names.codes]
        )
        self.presentation = self._numbers("presentation", 1)
        self.dot = self._numbers("dot", 0)
        owners = (self.presentation, self.people.codes, self.shown.codes)
        self.order = np.lexsort((self.dot, *owners)).astype(np.int32)
        self.begins = np.arange(len(table), dtype=np.int32) == 0
        for owner in owners:
            self.begins[1:] |= np.diff(owner[self.order]) != 0
        self.starts = np.flatnonzero(self.begins)
        self.answer = np.empty(len(table), np.int32)
        self.answer[self.order] = np.cumsum(self.begins, dtype=np.int32) - 1

    def describe(self, row: int) -> str:
        person, stimulus = (each.values[each.codes[row]] for each in (self.people, self.shown))
        again = f", presentation {self.presentation[row]}" if "presentation" in self.table else ""
        return f"participant {person!r}, stimulus {stimulus!r}{again}"

    def _numbers(self, column: str, lowest: int) -> Integers:
        if column in self.table:
            return self.table.integers(column, lowest)
        return np.full(len(self.table), lowest, np.int32)


def answer_columns(task: Task) -> tuple[str, ...]:
    """Those that a table must have. Layers beyond the first may be left out."""
    return ("dot", task.columns[0]) if task.per_dot else (task.column,)


def read_answers(source: Source, stimuli: Stimuli, strays: Strays, notify: Notify) -> AnswerFile:
    """The table's columns tell which task was done."""
    shapes = {task: ("participant", "stimulus", *answer_columns(task)) for task in tasks()}
    file = TableFile(source, *shapes.values(), notify=notify)
    fitting = [task for task, shape in shapes.items() if set(shape) <= set(file.names)]
    task = max(fitting, key=lambda each: len(shapes[each]))
    table = file.read([*shapes[task], *task.columns, *_OPTIONAL])
    file.mention_unused([*table.columns, _FOR_TYPING])
    keys = _Keys(table)
    for code, name in enumerate(keys.shown.values):
        if name not in stimuli.patterns:
            row = (keys.shown.codes == code).argmax()
            table.fail(row, f"stimulus {name!r} is not among the stimuli")
    first = stimuli.first_dot if task.per_dot else 0
    widths = [
        len(stimuli.patterns[name].points) if task.per_dot else 1 for name in keys.shown.values
    ]
    _check_dots(keys, first, np.array(widths, np.int32))
    if task.is_grouping and strays.missing_rows:
        _check_first_dot(keys, first)
    else:
        _check_whole(keys, first, np.array(widths, np.int32), task)
    layers = [_values(keys, task, column, strays) for column in task.columns]
    answers = _by_stimulus(keys, task, layers, first, widths)
    conditions = read_conditions(table, keys.people, keys.answer)
    return AnswerFile(table.name, task, keys.people.values, conditions, answers)


def _values(keys: _Keys, task: Task, column: str, strays: Strays) -> Integers:
    table = keys.table
    if column not in table:
        return np.zeros(len(table), np.int32)
    if task.is_grouping:
        return group_numbers(table, keys.answer, strays)
    if not (words := list(task.legend)):
        return table.integers(column, highest=MAX_VALUE)
    table.refuse(
        column, lambda text: text.lower() not in words, f"is not one of {', '.join(words)}"
    )
    given = table.names(column)
    return np.array([words.index(each.lower()) for each in given.values], np.int32)[given.codes]


def _by_stimulus(
    keys: _Keys, task: Task, layers: list[Integers], first: int, widths: list[int]
) -> dict[str, Answers]:
    """A dot without a row stays 0."""
    leads = keys.order[keys.starts]
    counts = np.bincount(keys.shown.codes[leads], minlength=len(widths))
    if counts @ widths > MAX_ROWS:
        raise ValueError(f"{keys.table.name} stands for more than {MAX_ROWS:,} rows, the limit")
    runs = np.split(keys.order, np.cumsum(np.bincount(keys.shown.codes)))
    answers = {}
    for name, width, count, rows in zip(keys.shown.values, widths, counts, runs, strict=False):
        start = keys.answer[rows[0]]
        found = np.zeros((count, width * task.layers), np.int32)
        for at, values in enumerate(layers):
            found[keys.answer[rows] - start, keys.dot[rows] + (at * width - first)] = values[rows]
        try:
            found = task.tidied(found)
        except ValueError as error:
            raise ValueError(f"{keys.table.name}, stimulus {name!r}: {error}") from None
        own = leads[start : start + count]
        answers[name] = Answers(
            found if task.per_dot else found[:, 0],
            keys.people.codes[own],
            keys.presentation[own],
        )
    return answers


def _check_dots(keys: _Keys, first: int, widths: Integers) -> None:
    """An answer may only have its pattern's dots, and each of them once."""
    table, last = keys.table, (widths + (first - 1))[keys.shown.codes]
    if (unknown := (keys.dot < first) | (keys.dot > last)).any():
        row = unknown.argmax()
        table.fail(
            row,
            f"stimulus {keys.shown.values[keys.shown.codes[row]]!r} has no dot {keys.dot[row]}:"
            f" its dots are {first} to {last[row]}",
        )
    if (doubled := ~keys.begins[1:] & (np.diff(keys.dot[keys.order]) == 0)).any():
        earlier, row = keys.order[doubled.argmax() :][:2]
        what = f"dot {keys.dot[row]}" if "dot" in table else "an answer"
        hint = "" if "presentation" in table else "; number repeats in a presentation column"
        table.fail(
            row, f"{keys.describe(row)} has {what} already, in row {table.rows[earlier]}{hint}"
        )


def _check_first_dot(keys: _Keys, first: int) -> None:
    """Where rows may be left out, dots that count from 1 could pass for dots that count from 0."""
    if first == 0 and len(keys.shown.values) >= FEWEST_TO_DOUBT and keys.dot.min() > 0:
        raise ValueError(
            f"{keys.table.name} has no dot 0 in any answer: number the dots as the stimuli do."
            " If they are numbered alike, add one row for a dot 0"
        )


def _check_whole(keys: _Keys, first: int, widths: Integers, task: Task) -> None:
    leads = keys.order[keys.starts]
    expected = widths[keys.shown.codes[leads]]
    if (short := np.diff(keys.starts, append=len(keys.table)) < expected).any():
        answer = short.argmax()
        given = keys.dot[keys.answer == answer].tolist()
        missing = min(set(range(first, first + expected[answer])).difference(given))
        hint = ": add it, or count a dot without a row as a stray (--missing-as-stray)"
        keys.table.fail(
            leads[answer],
            f"{keys.describe(leads[answer])} has no row for dot {missing}"
            + (hint if task.is_grouping else ""),
        )
