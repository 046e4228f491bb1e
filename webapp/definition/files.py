"""A definition as a YAML file.

Every value is read as text, and the schema converts it. So the code 0123 and the choice "no" stay
as they were typed, where YAML itself would make 83 and false of them.
"""

from pathlib import Path
from typing import Any

import yaml

from analysis.files.points import DotLimit, read_patterns
from analysis.files.sources import Source, load
from webapp.definition.checks import parse_definition
from webapp.definition.limits import MAX_FILE_BYTES, MAX_SETTINGS, TOO_MANY_SETTINGS, check_bulk
from webapp.definition.looks import MAX_DOTS, as_given
from webapp.definition.parts import DefinitionError, Place, Problem
from webapp.definition.stimuli import MAX_STUDY_DOTS
from webapp.definition.study import Definition

MAX_DEPTH = 16
MAX_VALUES = 4_000_000
NULLS = ("", "~", "null", "Null", "NULL")
_QUOTE = "put a text in quotes if it starts with a symbol, or holds a colon and a space"
# By words in the parser's own message.
REMEDIES = {
    "tab character": "indent with spaces, not tabs",
    "cannot start any token": f"indent with spaces, not tabs, and {_QUOTE}",
    "nest": f"this is nested more than {MAX_DEPTH} levels deep",
    "escape": "put a text with a backslash in single quotes",
    "end of stream": "a quotation mark is not closed",
    "expected ','": "a bracket is not closed, or a comma is missing, here or above",
    "": f"this cannot be read: check the indent, and {_QUOTE}",
}


def read_definition(source: Source) -> Definition:
    """Raise ValueError with the line, the place and the remedy of each problem."""
    file = load(source)
    if len(file.data) > MAX_FILE_BYTES:
        raise ValueError(f"{file.name} is larger than {MAX_FILE_BYTES // 2**20} MiB")
    try:
        check_bulk(file.data)
        data, lines = _Reader(file.data).read()
    except DefinitionError as error:
        raise ValueError(f"{file.name}: {error.problems[0].message}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"{file.name}, line {line}: {_reworded(error)}") from None
    except yaml.YAMLError:
        advice = "save it as UTF-8, with no control characters"
        raise ValueError(f"{file.name} is not plain UTF-8 text: {advice}") from None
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
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = self.characters = 0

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
        if len(place) <= 4:
            self.lines.setdefault(place, event.start_mark.line + 1)
        values, characters = self.values, self.characters
        value = self._value(event, place)
        if self.values > MAX_VALUES:
            raise _fault(event, f"the file holds more than {MAX_VALUES:,} values")
        if self.characters > MAX_FILE_BYTES:
            raise _fault(event, f"its aliases make the file over {MAX_FILE_BYTES // 2**20} MiB")
        if len(self.lines) > MAX_SETTINGS:
            raise _fault(event, TOO_MANY_SETTINGS)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - values, self.characters - characters
        return value

    def _value(self, event: Any, place: Place) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _fault(event, f"there is no anchor &{event.anchor} above")
            value, values, characters = self.anchors[event.anchor]
            self.values += values
            self.characters += characters
            return value
        self.values += 1
        if isinstance(event, yaml.ScalarEvent):
            self.characters += len(event.value)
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
            self.characters += len(key.value)
            self.lines[*place, key.value] = key.start_mark.line + 1 if key.start_mark else 1
            found[key.value] = self._node(next(self.events), (*place, key.value))
        merged = found.pop("<<") if isinstance(found.get("<<"), dict) else {}
        return {name: value for name, value in (merged | found).items() if value is not None}


def _fault(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def _reworded(error: yaml.MarkedYAMLError) -> str:
    problem = str(error.problem)
    if type(error) is yaml.MarkedYAMLError:  # a `_fault`
        return problem
    return next(remedy for words, remedy in REMEDIES.items() if words in problem)


def _line(lines: dict[Place, int], place: Place) -> int:
    return lines[place] if place in lines else _line(lines, place[:-1])


def _load_stimulus_files(data: dict[str, Any], folder: Path | None) -> None:
    """`file:` in a set names a table beside the YAML file. An upload has no such folder."""
    sets, room = data.get("stimuli"), MAX_STUDY_DOTS
    for index, each in enumerate(sets if isinstance(sets, list) else ()):
        if not (isinstance(each, dict) and isinstance(each.get("file"), str)):
            continue
        try:
            if folder is None:
                raise ValueError("use `dotlab study apply`, or upload the table in the designer")
            patterns = read_patterns(folder / each.pop("file"), limit=DotLimit(room, MAX_DOTS))
        except (ValueError, OSError) as error:
            raise DefinitionError([Problem(("stimuli", index, "file"), str(error))]) from None
        room -= sum(len(pattern.points) for pattern in patterns.values())
        each |= as_given(patterns)
