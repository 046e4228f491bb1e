"""An export's tables about people and trials, as typed records."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

import msgspec
import numpy as np

from analysis.files.numbers import to_number
from analysis.files.packages import Package
from analysis.files.tables import Column, Table, read_table
from webapp.exporting import codebook
from webapp.exporting.codebook import Field, Schema, Type
from webapp.participation.answers import Count, TrialBody

Record = dict[str, Any]
_NAMES = ("participant", "stimulus", "condition", "block")


class Drawing(msgspec.Struct):
    """A line of strokes.jsonl."""

    participant: str
    trial: Count
    strokes: msgspec.Raw
    actions: msgspec.Raw


class Records:
    """A table by participant. It is empty unless the package is an export of ours that has it."""

    def __init__(self, package: Package | None, schema: Schema) -> None:
        self._rows: dict[str, Any] = {}
        self._columns: dict[str, Column] = {}
        file = package.table(schema.name) if package and package.is_export else None
        if file is None:
            return
        required = [name for name in schema.names if name not in codebook.ADDED_LATER]
        self.table = read_table(file, required, codebook.ADDED_LATER)
        self._columns = {field.name: _typed(self.table, field) for field in schema.fields}
        people = self.table.names("participant")
        runs = np.split(
            np.argsort(people.codes, kind="stable"), np.cumsum(np.bincount(people.codes))
        )
        self._rows = dict(zip(people.values, runs, strict=False))

    @property
    def people(self) -> list[str]:
        return list(self._rows)

    def of(self, person: str) -> list[Record]:
        """Each record also has `place`, for messages."""
        rows = self._rows.get(person)
        if rows is None:
            return []
        cells = {
            name: [column.values[code] for code in column.codes[rows].tolist()]
            for name, column in self._columns.items()
        }
        cells["place"] = [f"{self.table.name}, row {row}" for row in self.table.rows[rows].tolist()]
        return [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]


class Drawings:
    """strokes.jsonl, read a participant at a time, in the order of their names."""

    def __init__(self, package: Package | None) -> None:
        path = package.path_of("strokes") if package and package.is_export else None
        lines = package.lines(path) if package and path else iter(())
        self._groups = groupby(_drawings(lines), lambda drawing: drawing.participant)
        self._next = next(self._groups, None)

    def of(self, person: str) -> dict[int, Drawing]:
        found: dict[int, Drawing] = {}
        while self._next and self._next[0] <= person:
            if self._next[0] == person:
                found = {drawing.trial: drawing for drawing in self._next[1]}
            self._next = next(self._groups, None)
        return found


def checked_body(fields: Record, place: str) -> TrialBody:
    """A trial's body, held to the same rules as one that a browser sends."""
    try:
        raw = msgspec.json.encode(
            {name: value for name, value in fields.items() if value is not None}
        )
        return _decode_body(raw)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"{place}: this trial or its strokes are not valid ({error})") from None


_decode_body = msgspec.json.Decoder(TrialBody).decode


def _drawings(lines: Iterator[bytes]) -> Iterator[Drawing]:
    decode, last = msgspec.json.Decoder(Drawing).decode, ""
    for number, line in enumerate(lines, start=1):
        if line.isspace():
            continue
        try:
            drawing = decode(line)
            if drawing.participant < last:
                raise ValueError("the lines must stay sorted by participant")
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise ValueError(
                f"{codebook.STROKES_FILE}, line {number} is damaged ({error})"
            ) from None
        last = drawing.participant
        yield drawing


def _typed(table: Table, field: Field) -> Column:
    """The column's `values` are converted, and None where they are empty."""
    if field.name not in table:
        nothing: list[Any] = [None]
        return Column(nothing, np.zeros(len(table), np.int32))
    is_name = field.name in _NAMES
    cells = table.names(field.name, required=False) if is_name else table.columns[field.name]
    convert = _CONVERTERS[field.type]
    values: list[Any] = []
    for code, text in enumerate(cells.values):
        try:
            values.append(convert(text) if text else None)
        except (ValueError, KeyError, OverflowError):
            row = (cells.codes == code).argmax()
            table.fail(row, f"{field.name} {text[:60]!r} is not a valid {field.type}")
    return Column(values, cells.codes)


def _text(text: str) -> str:
    if "\0" in text:
        raise ValueError(text)
    return text


def _number(text: str) -> float:
    if np.isnan(number := to_number(text.strip())):
        raise ValueError(text)
    return number


def _integer(text: str) -> int:
    number = _number(text)
    if not (number.is_integer() and 0 <= number < 2**31):
        raise ValueError(text)
    return int(number)


def _moment(text: str) -> float:
    moment = datetime.fromisoformat(text.strip())
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).timestamp()


_CONVERTERS: dict[Type, Callable[[str], Any]] = {
    "string": _text,
    "number": _number,
    "integer": _integer,
    "boolean": lambda text: {"true": True, "false": False}[text.strip().lower()],
    "datetime": _moment,
}
