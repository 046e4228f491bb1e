"""Refusing what is larger than any study, before it is parsed or checked value by value."""

from typing import Any

from grouping.attributes import ATTRIBUTES
from webapp.definition.parts import DefinitionError, Problem
from webapp.definition.stimuli import MAX_PATTERNS, MAX_STUDY_DOTS

MAX_FILE_BYTES = 64 * 2**20
# Values other than dots. With every list at its longest, a study has about 80,000.
MAX_SETTINGS = 100_000
# How often one dot can need each mark in JSON or YAML. Settings and texts get MAX_SETTINGS more.
MARKS_PER_DOT = {b"[": 1, b",": 2, b"- ": 3, b"{": 0, b":": 0}
TOO_MANY_DOTS = (
    f"a study holds at most {MAX_PATTERNS:,} patterns and {MAX_STUDY_DOTS:,} dots: split it"
)
TOO_MANY_SETTINGS = f"a study holds at most {MAX_SETTINGS:,} values besides its dots"


def check_bulk(text: bytes) -> None:
    """Parsed, a few bytes of JSON or YAML take a hundred, so count their marks first."""
    for mark, per_dot in MARKS_PER_DOT.items():
        if text.count(mark) > per_dot * MAX_STUDY_DOTS + MAX_SETTINGS:
            raise DefinitionError([Problem((), TOO_MANY_DOTS if per_dot else TOO_MANY_SETTINGS)])


def check_size(data: object) -> None:
    """Each value can cost an error, and what an alias repeats costs as much each time."""
    settings, dots = 0, 0.0
    waiting: list[tuple[Any, tuple[Any, ...]]] = [(data, ())]
    while waiting:
        value, place = waiting.pop()
        if not isinstance(value, dict | list | tuple):
            continue
        is_look = (
            place[::2][:2] == ("stimuli", "details") and place[-1] in ATTRIBUTES and len(place) == 5
        )
        if is_look or (len(place) == 4 and place[::2] == ("stimuli", "patterns")):
            dots += len(value) / (2 if is_look else 1)  # a dot is two values
            if dots > MAX_STUDY_DOTS:
                raise DefinitionError([Problem(("stimuli",), TOO_MANY_DOTS)])
            continue
        settings += len(value)
        if settings > MAX_SETTINGS:
            raise DefinitionError([Problem((), TOO_MANY_SETTINGS)])
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        waiting.extend((part, (*place[:4], key)) for key, part in parts)
