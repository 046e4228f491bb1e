"""Whole data sets: a stimuli and a responses file, or an export."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from analysis.dataset import Answers, Dataset, Pattern
from analysis.files.answers import AnswerFile, Kind, read_answers
from analysis.files.packages import Package, open_package
from analysis.files.points import Stimuli, read_numbered_stimuli
from analysis.files.sources import Source, Upload, name_of
from analysis.files.tables import read_table
from grouping import Options

NO_OPTIONS = Options()
ANSWER_TABLES: dict[Kind, str] = {"groupings": "responses", "counts": "counts", "roles": "roles"}


def read_dataset(stimuli: Source, responses: Source, options: Options = NO_OPTIONS) -> Dataset:
    """Raise ValueError, with the file, the row and the cause, unless the two files fit together."""
    patterns = read_numbered_stimuli(stimuli)
    groupings = read_answers(responses, "groupings", patterns)
    if not groupings.people:
        raise ValueError(f"{name_of(responses)} has a header but no responses")
    dataset = _combined(patterns, {"groupings": groupings})
    return replace(dataset, options=options)


def read_export(source: Source) -> Dataset:
    """An export's folder or zip file, with the study's title and settings."""
    return read_package(open_package(source))


def read_package(package: Package) -> Dataset:
    for name in ("stimuli", "responses"):
        if package.path_of(name) is None:
            raise ValueError(f"{package.name} is not an export: it has no {name}.csv")
    patterns = read_numbered_stimuli(package.read(str(package.path_of("stimuli"))))
    files = {
        kind: read_answers(package.read(path), kind, patterns)
        for kind, name in ANSWER_TABLES.items()
        if (path := package.path_of(name))
    }
    dataset = replace(
        _combined(patterns, files), options=package.options, title=package.descriptor.title
    )
    listing = package.table("participants")
    return dataset if listing is None else _with_participants(dataset, listing)


def _with_participants(dataset: Dataset, listing: Upload) -> Dataset:
    table = read_table(listing, ("participant",), ("condition", "kind"))

    def by_person(column: str) -> dict[str, str]:
        names, cells = table.names("participant"), table.names(column, required=False)
        return dict(zip(names.tolist(), cells.tolist(), strict=True))

    kinds = by_person("kind") if "kind" in table else {}
    simulated = sum(kinds.get(name) in ("simulated", "preview") for name in dataset.people)
    conditions = _listed(dataset.people, by_person("condition")) if "condition" in table else []
    return replace(dataset, conditions=conditions or dataset.conditions, simulated=simulated)


def _listed(people: list[str], conditions: Mapping[str, str]) -> list[str]:
    listed = [conditions.get(name, "") for name in people]
    return listed if any(listed) else []


def _combined(stimuli: Stimuli, files: Mapping[Kind, AnswerFile]) -> Dataset:
    people = sorted({name for file in files.values() for name in file.people})
    index = {name: number for number, name in enumerate(people)}
    renumbered = {
        kind: np.array([index[name] for name in file.people], np.int32)
        for kind, file in files.items()
    }

    def answers(kind: Kind, stimulus: str, *shape: int) -> Answers:
        if kind not in files or (found := files[kind].answers.get(stimulus)) is None:
            return Answers.none(*shape)
        return replace(found, person=renumbered[kind][found.person])

    patterns = [
        Pattern(
            name,
            points,
            groupings=answers("groupings", name, len(points)),
            counts=answers("counts", name),
            roles=answers("roles", name, len(points)),
        )
        for name, points in sorted(stimuli.points.items())
    ]
    conditions = {name: each for file in files.values() for name, each in file.conditions.items()}
    return Dataset(patterns, people, _listed(people, conditions))
