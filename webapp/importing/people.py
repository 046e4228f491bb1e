"""Each imported person as the rows to store: one participant and their trials.

The data set decides what was answered. An export's other tables add order, times and strokes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from analysis.dataset import Dataset
from analysis.files.numbers import is_number, to_number
from analysis.files.packages import Package
from analysis.tasks import settable_tasks, task_named
from analysis.wording import counted
from webapp.exporting import codebook
from webapp.exporting.metadata import STUDY_FILE
from webapp.importing.answers import AnswerIndex
from webapp.importing.records import Drawings, Record, Records
from webapp.importing.trials import Target, Trials
from webapp.participation.plans import encode_plan
from webapp.storage.models import ParticipantKind, now


@dataclass(frozen=True)
class Person:
    participant: Record
    trials: list[Record]


class People:
    def __init__(self, dataset: Dataset, package: Package | None, version_count: int) -> None:
        self._answers, self._package = AnswerIndex(dataset), package
        self._conditions = dict(zip(dataset.people, dataset.conditions, strict=False))
        self._listing = Records(package, codebook.PARTICIPANTS)
        self._trials = Records(package, codebook.TRIALS)
        self._replies = Records(package, codebook.QUESTIONNAIRE)
        self._trial_replies = Records(package, codebook.REPLIES)
        self._version_count = version_count
        self.names = sorted({*dataset.people, *self._listing.people})

    def stimuli_by_version(self) -> Mapping[int, set[str]]:
        seen: dict[int, set[str]] = defaultdict(set)
        for name in self.names:
            seen[self._version(self._facts(name))] |= self._answers.stimuli_of(name)
        return seen

    def left_out(self) -> list[str]:
        """Says so if the export lists people whose answers it does not hold."""
        listed = map(self._facts, self.names)
        count = sum(
            each.get("included") is False and bool(each["trials_stored"]) for each in listed
        )
        notice = (
            f"The export's exclusions or filter left out the answers of"
            f" {counted(count, 'participant')}. They are listed, with no trials."
        )
        return [notice] if count else []

    def rows(self, versions: Mapping[int, Target]) -> Iterator[Person]:
        drawings, started = Drawings(self._package), now()
        for number, name in enumerate(self.names, start=_first_number(self.names)):
            facts = self._facts(name)
            version = versions[self._version(facts)]
            given, names = self._answers.of(name), tuple(each.name for each in settable_tasks())
            done = (task.name for task, _, _ in given if not facts.get("task"))
            task = task_named(next(done, None) or _one_of(facts, "task", names))
            trials = Trials(task, version, facts.get("condition") or "", started)
            trials.add_recorded(
                self._trials.of(name), given, drawings.of(name), self._trial_replies.of(name)
            )
            trials.add_rest(given)
            replies = self._replies.of(name)
            participant = _participant(facts, trials, started) | {
                "version_id": version.id,
                "number": number,
                "pseudonym": name,
                "condition": facts.get("condition") or self._conditions.get(name, ""),
                "answers": {each["question"]: _reply(each, version) for each in replies},
            }
            yield Person(participant, trials.rows)

    def _facts(self, name: str) -> Record:
        return next(iter(self._listing.of(name)), {})

    def _version(self, facts: Record) -> int:
        number: int = facts.get("version") or self._version_count
        if number > self._version_count:
            raise ValueError(f"{facts['place']}: {STUDY_FILE} has no version {number}")
        return number


def _reply(record: Record, version: Target) -> str | float | None:
    reply: str | None = record["reply"]
    if reply and record["question"] in version.numeric_questions and is_number(reply):
        return to_number(reply)
    return reply


def _participant(facts: Record, trials: Trials, started: float) -> Record:
    status = _one_of(facts, "status", ("completed", "unfinished", "screened_out", "withdrawn"))
    entered_at = facts.get("entered_at") or started
    ended_at = max((row["saved_at"] for row in trials.rows), default=entered_at)
    device = {field.name: facts.get(field.name) for field in codebook.DEVICE}
    reason = facts.get("exclusion_reason") or "excluded before the import"
    planned = facts.get("trials_planned") or 0
    return {
        "kind": _one_of(facts, "kind", get_args(ParticipantKind)),
        "task": trials.task.name,
        "sequence": facts.get("sequence") or 0,
        "trial_count": max(planned, len(trials.rows)),
        "owes_answers": status == "unfinished" and len(trials.rows) >= planned,
        "entered_at": entered_at,
        "seen_at": entered_at,
        "resumes": facts.get("resumes") or 0,
        "completed_at": ended_at if status == "completed" else None,
        "withdrawn_at": entered_at if status == "withdrawn" else None,
        "outcome": "screened_out" if status == "screened_out" else facts.get("outcome"),
        "exclusion_reason": reason if facts.get("excluded") else None,
        "device": {name: value for name, value in device.items() if value is not None},
        "plan": encode_plan(trials.plan()),
    }


def _one_of(facts: Record, column: str, choices: tuple[str, ...]) -> Any:
    """The first choice is the default."""
    value = facts.get(column) or choices[0]
    if value not in choices:
        raise ValueError(f"{facts['place']}: {column} {value!r} is not one of {', '.join(choices)}")
    return value


def _first_number(names: list[str]) -> int:
    """If the study is reopened, the next pseudonym must not be one of these names."""
    endings = (re.fullmatch(r"[a-z]+([0-9]{4,9})", name) for name in names)
    return max((int(found[1]) for found in endings if found), default=0) + 1
