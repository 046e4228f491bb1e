"""A definition as a YAML file.

Every value is read as text, and the schema converts it. So the code 0123 and the choice "no" stay
as they were typed, where YAML itself would make 83 and false of them.
"""

from pathlib import Path
from typing import Any

import yaml

from analysis.files.points import read_stimuli
from analysis.files.sources import Source, load
from webapp.definition.parts import DefinitionError, Problem
from webapp.definition.study import Definition, parse_definition

MAX_FILE_BYTES = 64 * 2**20
MAX_DEPTH = 16
MAX_VALUES = 4_000_000
NULLS = ("", "~", "null", "Null", "NULL")
Place = tuple[str | int, ...]


def read_definition(source: Source) -> Definition:
    """Raise ValueError with the line, the place and the remedy of each problem."""
    file = load(source)
    if len(file.data) > MAX_FILE_BYTES:
        raise ValueError(f"{file.name} is larger than {MAX_FILE_BYTES // 2**20} MiB")
    try:
        data, lines = _Reader(file.data).read()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"{file.name}, line {line}: {error.problem}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"{file.name} is not UTF-8 text: save it as UTF-8. {error}") from None
    if not isinstance(data, dict):
        raise ValueError(f"{file.name} holds no study: it needs at least `title:` and `stimuli:`")
    try:
        _load_stimulus_files(data, Path(source).parent if isinstance(source, str | Path) else None)
        return parse_definition(data)
    except DefinitionError as error:
        found = (f"{file.name}, line {_line(lines, each.place)}: {each}" for each in error.problems)
        raise ValueError("\n".join(found)) from None


def write_definition(definition: Definition) -> str:
    """Values that equal their default are left out."""
    data = definition.model_dump(mode="json", exclude_defaults=True)
    return yaml.dump(data, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=100)


class _Writer(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Writer.add_representer(
    str,
    lambda writer, text: writer.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)
_Writer.add_representer(
    list,
    lambda writer, items: writer.represent_sequence(
        "tag:yaml.org,2002:seq", items, flow_style=not any(isinstance(each, dict) for each in items)
    ),
)


class _Reader:
    """Builds plain data from the parser's events, and stops as soon as it passes a limit."""

    def __init__(self, content: bytes) -> None:
        self.events = yaml.parse(content, yaml.CBaseLoader)
        self.lines: dict[Place, int] = {(): 1}
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def read(self) -> tuple[Any, dict[Place, int]]:
        data = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                if data is not None and getattr(event, "value", None) != "":
                    raise _fault(event, "a second document starts here: keep one study to a file")
                data = self._node(event, ()) or data
        return data, self.lines

    def _node(self, event: Any, place: Place) -> Any:
        if len(place) > MAX_DEPTH:
            raise _fault(event, f"this is nested more than {MAX_DEPTH} levels deep")
        before = self.values
        value = self._value(event, place)
        if self.values > MAX_VALUES:
            raise _fault(event, f"the file holds more than {MAX_VALUES:,} values")
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before
        return value

    def _value(self, event: Any, place: Place) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _fault(event, f"there is no anchor &{event.anchor} above")
            value, size = self.anchors[event.anchor]
            self.values += size
            return value
        self.values += 1
        if len(place) <= 4:
            self.lines.setdefault(place, event.start_mark.line + 1)
        if isinstance(event, yaml.ScalarEvent):
            return None if not event.style and event.value in NULLS else event.value
        if isinstance(event, yaml.MappingStartEvent):
            return self._mapping(place)
        items: list[Any] = []
        while not isinstance(inner := next(self.events), yaml.SequenceEndEvent):
            items.append(self._node(inner, (*place, len(items))))
        return items

    def _mapping(self, place: Place) -> dict[str, Any]:
        found: dict[str, Any] = {}
        while not isinstance(key := next(self.events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise _fault(
                    key, "a key must be plain text: put a value that starts with { in quotes"
                )
            if key.value in found:
                raise _fault(key, f"{key.value!r} is given twice: remove one")
            self.lines[*place, key.value] = key.start_mark.line + 1 if key.start_mark else 1
            found[key.value] = self._node(next(self.events), (*place, key.value))
        merged = found.pop("<<") if isinstance(found.get("<<"), dict) else {}
        return {name: value for name, value in (merged | found).items() if value is not None}


def _fault(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def _line(lines: dict[Place, int], place: Place) -> int:
    return lines[place] if place in lines else _line(lines, place[:-1])


def _load_stimulus_files(data: dict[str, Any], folder: Path | None) -> None:
    """`file:` in a set names a table beside the YAML file. An upload has no such folder."""
    sets = data.get("stimuli")
    for index, each in enumerate(sets if isinstance(sets, list) else ()):
        if not (isinstance(each, dict) and isinstance(each.get("file"), str)):
            continue
        try:
            if folder is None:
                raise ValueError("use `dotlab study apply`, or upload the table in the designer")
            patterns = read_stimuli(folder / each.pop("file"))
        except (ValueError, OSError) as error:
            raise DefinitionError([Problem(("stimuli", index, "file"), str(error))]) from None
        each["patterns"] = {name: points.tolist() for name, points in patterns.items()}
