"""The validator's errors, in a researcher's words and with a remedy."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from typing import Any, get_args

from pydantic import BaseModel

from webapp.definition.parts import Place, Problem

_WHOLE, _NUMBER = "give a whole number", "give a number, such as 2 or 0.5"
_LIST, _GROUP = "give a list, such as [a, b]", "give settings here, each as `name: value`"
WORDING = {
    "missing": "this is required: add it",
    "string_type": "give a text here",
    "string_unicode": "this text has a broken character: type it again",
    "string_too_short": "this is empty: fill it in",
    "string_too_long": "shorten this to {max_length} characters",
    "int_type": _WHOLE,
    "int_parsing": _WHOLE,
    "int_from_float": _WHOLE,
    "int_parsing_size": "this number is too large",
    "float_type": _NUMBER,
    "float_parsing": _NUMBER,
    "finite_number": _NUMBER,
    "bool_type": "give true or false",
    "bool_parsing": "give true or false",
    "literal_error": "choose {expected}",
    "greater_than": "give a number above {gt}",
    "greater_than_equal": "give {ge} or more",
    "less_than": "give a number below {lt}",
    "less_than_equal": "give {le} or less",
    "too_short": "add at least {min_length}",
    "too_long": "this list has too many entries: keep at most {max_length}",
    "list_type": _LIST,
    "tuple_type": "give two numbers, such as [80, 60]",
    "dict_type": _GROUP,
    "model_type": _GROUP,
    "invalid_key": "a setting's name must be a text",
    "value_error": "{error}",
}


def plain_message(error: Mapping[str, Any]) -> str:
    """For one of a `ValidationError`'s errors."""
    if error["type"] == "missing" and isinstance(error["loc"][-1], int):
        return WORDING["tuple_type"]
    facts = {
        name: f"{value:,}".removesuffix(".0") if isinstance(value, int | float) else value
        for name, value in error.get("ctx", {}).items()
    }
    return WORDING.get(error["type"], "this value cannot be used here").format_map(facts)


def explain(error: Mapping[str, Any], whole: type[BaseModel]) -> Problem:
    place = tuple(_short(key) if isinstance(key, str) else key for key in error["loc"])
    if error["type"] == "extra_forbidden":
        return Problem(place, _unknown_setting(place, whole))
    if place[-1:] == ("[key]",):
        return Problem(place[:-1], f"as a name, {place[-2]!r} will not do: {plain_message(error)}")
    return Problem(place, plain_message(error))


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """Suggests only what a slip of the fingers explains: `task` is no remedy for `mask`."""
    meant = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.8) or [
        each
        for each in sorted(known)
        if sorted(each) == sorted(name) or each.lower().split("_")[0] == name.lower()
    ]
    return f"there is no {what} {name!r} here: " + (f"use {meant[0]!r}" if meant else "remove it")


def _short(key: str) -> str:
    return key if len(key) <= 200 else key[:60] + "…"


def _unknown_setting(place: Place, whole: type[BaseModel]) -> str:
    name, part = str(place[-1]), whole
    for key in place[:-1]:
        if field := part.model_fields.get(str(key)):
            part = next(_models(field.annotation))
    homes = sorted(dict.fromkeys(_homes(name, whole, "")), key=lambda home: home.count("."))
    if homes:
        return f"there is no setting {name!r} here: it belongs {' or '.join(homes)}"
    return unknown("setting", name, part.model_fields)


def _homes(name: str, part: type[BaseModel], path: str) -> Iterator[str]:
    if name in part.model_fields:
        yield f"under {path.lstrip('.')}" if path else "at the top, with no indent"
    for key, field in part.model_fields.items():
        for inner in _models(field.annotation):
            yield from _homes(name, inner, f"{path}.{key}")


def _models(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models(inner)
