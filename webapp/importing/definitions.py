"""The definition of an imported study: the exported one if there is one, with given patterns."""

from collections import defaultdict
from typing import Any

import msgspec

from analysis.dataset import Dataset, Pattern
from analysis.files.packages import Package
from analysis.files.tables import read_table
from webapp.definition import Definition, parse_definition
from webapp.definition.stimuli import MAX_DOTS
from webapp.definition.study import MAX_TRIALS
from webapp.exporting.metadata import STUDY_FILE

MOST_CONDITIONS = 50
Field = tuple[float, float] | None


class _Version(msgspec.Struct):
    definition: dict[str, Any]


class _StudyFile(msgspec.Struct):
    versions: list[_Version]


def exported_definitions(package: Package | None) -> list[Definition]:
    """Oldest first. Each has a stand-in for its stimuli, which the tables hold."""
    if package is None or not package.descriptor.dotlab.version or not package.has(STUDY_FILE):
        return []
    try:
        versions = msgspec.json.decode(package.read(STUDY_FILE).data, type=_StudyFile).versions
        stand_in = {"stimuli": [{"name": "none", "patterns": {"none": [(0, 0)]}}]}
        return [Definition.model_validate(each.definition | stand_in) for each in versions]
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"{STUDY_FILE}: {error}") from None


def imported_definition(
    title: str, dataset: Dataset, exported: list[Definition], package: Package | None
) -> Definition:
    """All versions become one, with the settings of the last."""
    sets = _stimulus_sets(dataset.patterns, _sets_and_fields(package))
    settings: dict[str, Any] = exported[-1].to_public_dict() if exported else {"practice_trials": 0}
    settings |= {"title": title, "stimuli": sets, "grid": dataset.options.grid, "target": None}
    settings["conditions"] = _conditions(settings.get("conditions", []), dataset, sets)
    if exported:
        settings["attention"]["checks"] = max(each.attention.checks for each in exported)
    presentations = exported[-1].repeats.presentations if exported else 1
    if len(dataset.patterns) * presentations > MAX_TRIALS and not settings.get("annotation"):
        settings |= {"annotation": {}, "conditions": [], "order": "random"}
    if settings.get("annotation"):
        settings["conditions"] = []
    return parse_definition(settings, any_grid=True)


def _sets_and_fields(package: Package | None) -> dict[str, tuple[str, Field]]:
    file = package.table("patterns") if package and package.descriptor.dotlab.version else None
    if file is None:
        return {}
    table = read_table(file, ("stimulus", "set", "left", "top", "width", "height"))
    boxes = table.numbers("left", "top", "width", "height").tolist()
    return {
        name: (set_name, (width, height) if left == top == 0 else None)
        for name, set_name, (left, top, width, height) in zip(
            table.names("stimulus").tolist(), table.names("set").tolist(), boxes, strict=True
        )
    }


def _stimulus_sets(patterns: list[Pattern], known: dict[str, tuple[str, Field]]) -> list[Any]:
    members: dict[str, list[Pattern]] = defaultdict(list)
    for pattern in patterns:
        if len(pattern.points) > MAX_DOTS:
            size = f"{len(pattern.points):,} dots, and a study takes up to {MAX_DOTS:,}"
            raise ValueError(f"stimulus {pattern.name!r} has {size}")
        members[known.get(pattern.name, ("imported",))[0]].append(pattern)
    return [
        {
            "name": name,
            "field": _shared_field(own, {known.get(each.name, ("", None))[1] for each in own}),
            "patterns": {each.name: each.points.tolist() for each in own},
        }
        for name, own in members.items()
    ]


def _shared_field(patterns: list[Pattern], fields: set[Field]) -> Field:
    field = fields.pop()
    if fields or field is None or not 1 <= min(field) <= max(field) <= 100_000:
        return None
    inside = all(((each.points >= 0) & (each.points <= field)).all() for each in patterns)
    return field if inside else None


def _conditions(listed: list[Any], dataset: Dataset, sets: list[Any]) -> list[Any]:
    names = {each["name"] for each in sets}
    conditions = {
        each["name"]: each | {"stimuli": [name for name in each["stimuli"] if name in names]}
        for each in listed
    }
    for name in sorted(set(dataset.conditions) - {""}):
        conditions.setdefault(name, {"name": name})
    return list(conditions.values())[:MOST_CONDITIONS]
