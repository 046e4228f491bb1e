"""Whole data sets: a table of stimuli with tables of answers, or an export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike

import numpy as np

from analysis.dataset import Answers, Dataset, Pattern
from analysis.files.answers import AnswerFile, read_answers
from analysis.files.conditions import read_conditions
from analysis.files.packages import Package, as_exported, open_package
from analysis.files.points import ANY_DOTS, DotLimit, Stimuli, read_numbered_stimuli
from analysis.files.sources import Notify, Source, Upload, log_notice
from analysis.files.strays import Strays
from analysis.files.tables import TableFile, read_table
from analysis.files.trial_log import read_log
from analysis.tasks import Task, tasks
from grouping import Options
from grouping.attributes import WHITE, as_colour
from grouping.stimulus import RESERVED_NAMES

NO_OPTIONS = Options()
_NOT_REAL = ("simulated", "preview")


@dataclass(frozen=True)
class Reading:
    """How to read a data set, and whom to tell what was passed over."""

    strays: Strays = Strays()  # noqa: RUF009
    dots: DotLimit = ANY_DOTS
    notify: Notify = log_notice


USUAL = Reading()


def read_dataset(
    stimuli: Source,
    responses: Source | Sequence[Source],
    options: Options = NO_OPTIONS,
    reading: Reading = USUAL,
) -> Dataset:
    """`responses` holds groupings, counts or roles, or is a list with a table for each task.

    Raise ValueError, with the file, the row and the cause, unless the files fit together.
    """
    patterns = read_numbered_stimuli(as_exported(stimuli), reading.dots, reading.notify)
    tables = [responses] if isinstance(responses, str | PathLike | Upload) else responses
    files = [
        read_answers(as_exported(each), patterns, reading.strays, reading.notify) for each in tables
    ]
    if not any(file.people for file in files):
        raise ValueError(f"{files[0].name} has a header but no responses")
    return replace(_combined(patterns, files), options=options)


def read_export(source: Source, reading: Reading = USUAL) -> Dataset:
    """An export's folder or zip file, with the study's title and settings."""
    return read_package(open_package(source), reading)


def read_package(package: Package, reading: Reading = USUAL) -> Dataset:
    stimuli = package.path_of("stimuli")
    paths = [path for task in tasks() if (path := package.path_of(task.table))]
    if not (stimuli and paths):
        missing = "responses" if stimuli else "stimuli"
        raise ValueError(f"{package.name} is not an export: it has no {missing}.csv")
    dots = package.read(stimuli, reading.dots.of_table.bytes)
    patterns = read_numbered_stimuli(dots, reading.dots, reading.notify)
    files = [
        read_answers(package.read(path), patterns, reading.strays, reading.notify) for path in paths
    ]
    replies = package.is_export and package.table("replies")
    repliers = read_table(replies, ["participant"]).names("participant").values if replies else []
    dataset = replace(
        _combined(patterns, files, repliers),
        options=package.options,
        title=package.descriptor.title,
        models=package.descriptor.dotlab.planned_models,
        log=partial(read_log, package) if package.is_export else None,
    )
    if package.is_export and (described := package.table("patterns")):
        dataset = _with_factors(dataset, described)
    listing = package.table("participants")
    return dataset if listing is None else _with_participants(dataset, listing, reading.notify)


def _with_factors(dataset: Dataset, described: Upload) -> Dataset:
    file = TableFile(described, ("stimulus", "set"))
    factors = [name for name in file.names if name == "set" or name not in ("", *RESERVED_NAMES)]
    table = file.read(["stimulus", "background", *factors])
    cells = {name: table.names(name, False).tolist() for name in table.columns}
    rows = {name: row for row, name in enumerate(cells["stimulus"])}

    def with_own(pattern: Pattern, row: int) -> Pattern:
        own = {name: cells[name][row] for name in factors if cells[name][row]}
        background = as_colour(cells["background"][row]) if "background" in cells else WHITE
        return replace(pattern, factors={**pattern.factors, **own}, background=background)

    patterns = [
        with_own(each, rows[each.name]) if each.name in rows else each for each in dataset.patterns
    ]
    return replace(dataset, patterns=patterns)


def _with_participants(dataset: Dataset, listing: Upload, notify: Notify) -> Dataset:
    file = TableFile(listing, ("participant",), notify=notify)
    table = file.read(("participant", "condition", "kind", "version", "excluded"))
    if not listing.is_exported:
        file.mention_unused(table.columns)
    people = table.names("participant")
    kinds = table.names("kind", required=False).tolist() if "kind" in table else []
    unreal = {n for n, kind in zip(people.tolist(), kinds, strict=False) if kind in _NOT_REAL}
    conditions = _agreed(
        dict(zip(dataset.people, dataset.conditions, strict=False)),
        read_conditions(table, people, people.codes),
        table.name,
    )
    marks = table.texts("excluded") if "excluded" in table else []
    excluded = {
        n for n, mark in zip(people.tolist(), marks, strict=False) if mark.lower() == "true"
    }
    versions = table.names("version", False).tolist() if "version" in table else []
    return replace(
        dataset,
        excluded=len(excluded.difference(dataset.people)),
        versions=_listed(dataset.people, dict(zip(people.tolist(), versions, strict=False))),
        conditions=_listed(dataset.people, conditions),
        simulated=len(unreal.intersection(dataset.people)),
    )


def _agreed(known: Mapping[str, str], more: Mapping[str, str], file_name: str) -> dict[str, str]:
    for person, condition in more.items():
        if known.get(person) not in (None, "", condition):
            raise ValueError(
                f"{file_name}: participant {person!r} has the condition {condition!r} here, but"
                f" {known[person]!r} in another table"
            )
    return {**known, **more}


def _listed(people: list[str], conditions: Mapping[str, str]) -> list[str]:
    listed = [conditions.get(name, "") for name in people]
    return listed if any(listed) else []


def _combined(
    stimuli: Stimuli, tables: Sequence[AnswerFile], repliers: Sequence[str] = ()
) -> Dataset:
    files: dict[Task, AnswerFile] = {}
    conditions: dict[str, str] = {}
    for file in tables:
        if (other := files.setdefault(file.task, file)) is not file:
            raise ValueError(f"{other.name} and {file.name} both hold {file.task.noun}: join them")
        conditions = _agreed(conditions, file.conditions, file.name)
    people = sorted({name for file in tables for name in file.people}.union(repliers))
    index = {name: number for number, name in enumerate(people)}
    answers: dict[str, dict[str, Answers]] = {name: {} for name in stimuli.patterns}
    for task in filter(files.__contains__, tasks()):
        renumbered = np.array([index[name] for name in files[task].people], np.int32)
        for name, found in files[task].answers.items():
            answers[name][task.name] = replace(found, person=renumbered[found.person])
    patterns = [Pattern.of(stimuli.patterns[name], answers[name], {}) for name in sorted(answers)]
    return Dataset(patterns, people, _listed(people, conditions))
