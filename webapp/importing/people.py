"""Each imported person as the rows to store: one participant and their trials.

The data set decides what was answered. An export's other tables add order, times and strokes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_args

import msgspec

from analysis.dataset import Dataset
from analysis.files.numbers import is_number, to_number
from analysis.files.packages import Package
from analysis.tasks import Task, task_named, tasks
from analysis.wording import counted
from webapp.exporting import codebook
from webapp.exporting.metadata import STUDY_FILE
from webapp.importing.answers import AnswerIndex, Given
from webapp.importing.records import Drawing, Drawings, Record, Records, checked_body
from webapp.participation.answers import answer_values, pack_answer, pack_body
from webapp.participation.plans import Step, encode_plan
from webapp.storage.models import ParticipantKind, Purpose, now

MAX_POSITION = 100_000
# By purpose and name: a stimulus's id and its number of dots.
Stimuli = dict[tuple[Purpose, str], tuple[int, int]]


@dataclass(frozen=True)
class Target:
    """A stored version, as far as the rows of its participants depend on it."""

    id: int
    stimuli: Stimuli
    numeric_questions: set[str]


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
            task, given = self._answers.of(name)
            task = task or task_named(_one_of(facts, "task", tuple(each.name for each in tasks())))
            trials = _Trials(task, version.stimuli, started)
            trials.add_recorded(self._trials.of(name), given, drawings.of(name))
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


class _Trials:
    def __init__(self, task: Task, stimuli: Stimuli, started: float) -> None:
        self.task, self._stimuli, self._started = task, stimuli, started
        self.rows: list[Record] = []
        self.steps: dict[int, Step] = {}

    def add_recorded(
        self, records: list[Record], given: Given, drawings: dict[int, Drawing]
    ) -> None:
        """Take the recorded trials' answers out of `given`."""
        for record in records:
            position, name, place = record["trial"], record["stimulus"], record["place"]
            is_check = bool(record["is_check"]) or record["check_passed"] is not None
            is_scored = not (is_check or record["spoilt"])
            answer = given.pop((name, record["presentation"]), None) if is_scored else None
            if is_scored and not answer:
                continue  # it was taken out of the responses
            if position is None or position > MAX_POSITION or position in self.steps:
                raise ValueError(f"{place}: the trial's number is missing, too high or used twice")
            stimulus = self._stimuli.get(("check" if is_check else "trial", name))
            if stimulus is None:
                what = "attention check" if is_check else "stimulus"
                raise ValueError(f"{place}: this version of the study has no {what} {name!r}")
            recorded, body = self._body(record, drawings.get(position), stimulus[1])
            if answer not in (None, recorded):
                raise ValueError(f"{place}: the answer differs from the responses: delete this row")
            rotation, mirrored = record["rotation"] or 0, bool(record["mirrored"])
            step = Step(*stimulus, record["presentation"] or 1, rotation, mirrored, is_check)
            self._add(position, step, recorded, body, record["saved_at"], record["spoilt"])

    def add_rest(self, given: Given) -> None:
        in_order = sorted(given, key=lambda key: key[::-1])
        for position, key in enumerate(in_order, start=max(self.steps, default=-1) + 1):
            self._add(position, Step(*self._stimuli["trial", key[0]], key[1]), given[key])

    def plan(self) -> list[Step]:
        return [self.steps.get(at, Step(0, 0)) for at in range(max(self.steps, default=-1) + 1)]

    def _body(self, record: Record, drawing: Drawing | None, dots: int) -> tuple[bytes, bytes]:
        fields = {field.name: record[field.name] for field in codebook.MEASURES}
        fields[self.task.field] = msgspec.Raw(record["answer"] or "null")
        if drawing:
            fields |= {"strokes": drawing.strokes, "actions": drawing.actions}
        body = checked_body(fields, record["place"])
        stored = pack_body(msgspec.json.encode(body))
        try:
            return pack_answer(answer_values(body, self.task, dots, False)), stored
        except ValueError as error:
            raise ValueError(f"{record['place']}: {error}") from None

    def _add(
        self,
        position: int,
        step: Step,
        answer: bytes,
        body: bytes | None = None,
        saved_at: float | None = None,
        spoilt: str | None = None,
    ) -> None:
        self.steps[position] = step
        self.rows.append(
            {
                "position": position,
                "stimulus_id": step.stimulus_id,
                "presentation": step.presentation,
                "saved_at": saved_at or self._started,
                "answer": answer,
                "body": body,
                "spoilt": spoilt,
            }
        )


def _participant(facts: Record, trials: _Trials, started: float) -> Record:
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
