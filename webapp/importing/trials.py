"""One imported person's trials, as the rows to store."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec

from analysis.files.numbers import is_number, to_number
from analysis.tasks import NO_TASK, Rules, Task, task_named, tasks
from webapp.exporting import codebook
from webapp.importing.answers import Given
from webapp.importing.records import Drawing, Record, checked_body
from webapp.participation.answers import (
    TrialBody,
    answer_values,
    body_columns,
    check_replies,
    pack_answer,
)
from webapp.participation.plans import Step
from webapp.storage.models import Purpose
from webapp.studies.designs import Design

MAX_POSITION = 100_000
NO_BODY = dict.fromkeys(body_columns(TrialBody()))
# By purpose and name: a stimulus's id and its number of dots.
Stimuli = dict[tuple[Purpose, str], tuple[int, int]]


@dataclass(frozen=True)
class Target:
    """A stored version, as far as the rows of its participants depend on it."""

    id: int
    stimuli: Stimuli
    numeric_questions: set[str]
    design: Design


class Trials:
    """`task` is the person's first, and that of any trial that names none."""

    def __init__(self, task: Task, version: Target, condition: str, started: float) -> None:
        self.task, self._stimuli, self._started = task, version.stimuli, started
        self._settings = partial(version.design.settings, condition)
        self.rows: list[Record] = []
        self.steps: dict[int, Step] = {}

    def add_recorded(
        self,
        records: list[Record],
        given: Given,
        drawings: dict[int, Drawing],
        replies: list[Record],
    ) -> None:
        """Take the recorded trials' answers out of `given`."""
        by_trial: dict[int, dict[str, Any]] = defaultdict(dict)
        for each in replies:
            by_trial[each["trial"]][each["question"]] = _trial_reply(each)
        for record in records:
            position, name, place = record["trial"], record["stimulus"], record["place"]
            task = task_named(record["task"]) if record["task"] else self.task
            is_check = bool(record["is_check"]) or record["check_passed"] is not None
            is_scored = not (is_check or record["spoilt"] or task is NO_TASK)
            answer = given.pop((task, name, record["presentation"]), None) if is_scored else None
            if is_scored and not answer:
                continue  # it was taken out of the responses
            if position is None or position > MAX_POSITION or position in self.steps:
                raise ValueError(f"{place}: the trial's number is missing, too high or used twice")
            stimulus = self._stimuli.get(("check" if is_check else "trial", name))
            if stimulus is None:
                what = "attention check" if is_check else "stimulus"
                raise ValueError(f"{place}: this version of the study has no {what} {name!r}")
            recorded, body = self._body(
                record | {"replies": by_trial[position]}, task, drawings.get(position), stimulus[1]
            )
            if answer not in (None, recorded):
                raise ValueError(f"{place}: the answer differs from the responses: delete this row")
            rotation, mirrored = record["rotation"] or 0, bool(record["mirrored"])
            step = Step(
                *stimulus, record["presentation"] or 1, rotation, mirrored, is_check,
                record["block"] or "", record["planned_exposure_ms"], record["scale"] or 1,
            )  # fmt: skip
            self._add(position, step, task, recorded, body, record["saved_at"])

    def add_rest(self, given: Given) -> None:
        in_order = sorted(given, key=lambda key: (tasks().index(key[0]), key[2], key[1]))
        for position, key in enumerate(in_order, start=max(self.steps, default=-1) + 1):
            self._add(position, Step(*self._stimuli["trial", key[1]], key[2]), key[0], given[key])

    def plan(self) -> list[Step]:
        return [self.steps.get(at, Step(0, 0)) for at in range(max(self.steps, default=-1) + 1)]

    def _body(
        self, record: Record, task: Task, drawing: Drawing | None, dots: int
    ) -> tuple[bytes, Record]:
        fields = {field.name: record[field.name] for field in codebook.MEASURES}
        fields |= {
            task.field: msgspec.Raw(record["answer"] or "null"),
            "replies": record["replies"],
        }
        if drawing:
            fields |= {"strokes": drawing.strokes, "actions": drawing.actions}
        body = checked_body(fields, record["place"])
        try:
            asked = self._settings(record["block"] or "").trial_questions if body.replies else []
            check_replies(body, [each for each in asked if each.name in body.replies])
            return pack_answer(answer_values(body, task, dots, Rules())), body_columns(body)
        except ValueError as error:
            raise ValueError(f"{record['place']}: {error}") from None

    def _add(
        self,
        position: int,
        step: Step,
        task: Task,
        answer: bytes,
        body: Record = NO_BODY,
        saved_at: float | None = None,
    ) -> None:
        self.steps[position] = step
        self.rows.append(
            {
                "position": position,
                "stimulus_id": step.stimulus_id,
                "presentation": step.presentation,
                "task": task.name,
                "saved_at": saved_at or self._started,
                "answer": answer,
                **body,
            }
        )


def _trial_reply(record: Record) -> dict[str, Any]:
    reply = record["reply"] or ""
    is_numeric = record["question_kind"] != "choice" and is_number(reply)
    return {"value": to_number(reply) if is_numeric else reply, "ms": record["ms"]}
