"""The versions of an imported study: an export's own, or one that is made up for outside data."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec

from analysis.dataset import Dataset
from analysis.files.packages import MAX_DESCRIPTOR_BYTES, Package
from analysis.tasks import tasks
from grouping.stimulus import Stimulus
from webapp.definition import Definition, parse_definition
from webapp.definition.checks import validated
from webapp.definition.looks import as_given
from webapp.definition.patterns import StudyPattern, pattern_names, study_patterns
from webapp.definition.procedure import MAX_TRIALS
from webapp.exporting.metadata import STUDY_FILE

MOST_CONDITIONS = 50
ADDED_SET = "imported"
_STAND_IN = [(0, 0)]


class ExportedVersion(msgspec.Struct):
    """An entry of study.json. Release 0.1.0 wrote neither `counted_with` nor `stimuli`."""

    version: int
    created_at: datetime
    definition: dict[str, Any]
    counted_with: int = 1
    stimuli: list[str] = []


class _StudyFile(msgspec.Struct):
    versions: list[ExportedVersion]


@dataclass(frozen=True)
class NewVersion:
    number: int
    cohort: int
    created_at: datetime | None
    definition: Definition
    patterns: list[StudyPattern]


def exported_versions(package: Package | None) -> list[ExportedVersion]:
    """Oldest first."""
    if package is None or not package.is_export or not package.has(STUDY_FILE):
        return []
    data = package.read(STUDY_FILE, 4 * MAX_DESCRIPTOR_BYTES).data
    try:
        versions = msgspec.json.decode(data, type=_StudyFile).versions
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"{STUDY_FILE} is damaged: export the study again ({error})") from None
    if [each.version for each in versions] != list(range(1, len(versions) + 1)):
        raise ValueError(f"{STUDY_FILE}: the versions must count up from 1")
    return versions


def outside_version(title: str, dataset: Dataset) -> NewVersion:
    done = (t for t in tasks() if any(t.name in each.answers for each in dataset.patterns))
    patterns: dict[str, Stimulus] = {each.name: each for each in dataset.patterns}
    settings: dict[str, Any] = {
        "title": title,
        "task": next(done, tasks()[0]).name,
        "stimuli": [{"name": ADDED_SET, **as_given(patterns)}],
        "practice_trials": 0,
        "grid": dataset.options.grid,
    }
    if len(patterns) > MAX_TRIALS:
        settings["annotation"] = {}
    else:
        names = sorted(set(dataset.conditions) - {""})[:MOST_CONDITIONS]
        settings["conditions"] = [{"name": name} for name in names]
    definition = parse_definition(settings, any_grid=True)
    return NewVersion(1, 1, None, definition, study_patterns(definition))


def restored_versions(
    title: str, dataset: Dataset, exported: list[ExportedVersion], seen: Mapping[int, Set[str]]
) -> Iterator[NewVersion]:
    """Each version with its dots from the tables. `seen` has the stimuli that its people answered.

    Stimuli that were added to the tables by hand join the last version, and any that showed them.
    """
    stimuli: dict[str, Stimulus] = {each.name: each for each in dataset.patterns}
    unplaced = set(stimuli)
    for each in exported:
        is_last = each is exported[-1]
        changes = {"title": title, "grid": dataset.options.grid} if is_last else {}
        try:
            sets = _listed_sets(each.definition)
            known = _StoredNames(stimuli.keys(), each, seen[each.version])
            members = {name: known.of(own) for name, own in sets.items()}
            placed = {stored for own in members.values() for stored in own.values()}
            unplaced -= placed
            added = (seen[each.version] - placed) | (unplaced if is_last else set())
            definition, patterns = _with_dots(each.definition | changes, members, added, stimuli)
        except ValueError as error:
            raise ValueError(f"{STUDY_FILE}, version {each.version}: {error}") from None
        cohort = min(max(each.counted_with, 1), each.version)
        yield NewVersion(each.version, cohort, each.created_at, definition, patterns)


def _listed_sets(settings: dict[str, Any]) -> dict[str, list[str]]:
    """By set, the names that the definition gives its patterns."""
    try:
        sets = [
            each | {"patterns": dict.fromkeys(each["patterns"], _STAND_IN)}
            for each in settings["stimuli"]
            if not each.get("practice")
        ]
    except (AttributeError, KeyError, TypeError):
        raise ValueError("each set under stimuli must list its patterns by name") from None
    return {
        each.name: pattern_names(each) for each in validated(settings | {"stimuli": sets}).stimuli
    }


class _StoredNames:
    """Finds a version's patterns in the tables, where new dots for NAME are called NAME@vN."""

    def __init__(self, stored: Set[str], version: ExportedVersion, seen: Set[str]) -> None:
        self._stored, self._shown = stored, seen | set(version.stimuli)
        self._renamed: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for name in stored:
            found = re.fullmatch(r"(.*?)(@v(\d+))\2*", name, re.DOTALL)
            if found and int(found[3]) <= version.version:
                self._renamed[found[1]].append((int(found[3]), name))

    def of(self, own_names: list[str]) -> dict[str, str]:
        """The one that is known to have been shown, or else the latest."""
        found, own = {}, set(own_names)
        for name in own_names:
            choices = [each for each in self._renamed[name] if each[1] not in own]
            if choices := choices + [(0, name)] * (name in self._stored):
                found[name] = max(choices, key=lambda each: (each[1] in self._shown, each))[1]
        return found


def _with_dots(
    settings: dict[str, Any],
    members: dict[str, dict[str, str]],
    added: Set[str],
    stimuli: Mapping[str, Stimulus],
) -> tuple[Definition, list[StudyPattern]]:
    """`members` maps, by set, the definition's names to those of the tables."""
    sets = [
        each for each in settings["stimuli"] if members.get(each["name"]) or each.get("practice")
    ]
    if added:
        name = ADDED_SET + "+" * sum(each.startswith(ADDED_SET) for each in members)
        members = members | {name: {each: each for each in sorted(added)}}
        sets.append({"name": name})

    def filled(source: dict[str, Any]) -> dict[str, Any]:
        if source.get("practice"):
            return source
        own = {} if source.get("generator") else members[source["name"]]
        return source | as_given({name: stimuli[stored] for name, stored in own.items()})

    definition = validated(settings | {"stimuli": list(map(filled, sets))})
    # The tables are the record: a generator may give other dots in another release.
    shown = {name: [stimuli[stored] for stored in own.values()] for name, own in members.items()}
    return definition, study_patterns(definition, shown)
