"""All that the study page is told at entry: the study as this person's version has it."""

from dataclasses import asdict
from itertools import cycle, groupby, islice
from operator import attrgetter
from typing import Any

from analysis.tasks import task_named
from webapp.definition import Definition
from webapp.participation import wording
from webapp.participation.display import MARGIN, describe_step
from webapp.participation.drafts import drafts_for
from webapp.participation.finishing import missing_trials
from webapp.participation.plans import Step, decode_plan
from webapp.participation.questionnaire import unanswered
from webapp.storage.models import Participant
from webapp.studies.designs import Design, Item, design_of

# Those of the first block also stand at the top, where a script for a plain study finds them.
FOR_SCRIPTS = ("task", "group_every_dot", "exposure_ms", "instructions", "practice")


def briefing(participant: Participant, secret: str | None) -> dict[str, Any]:
    design = design_of(participant.version)
    settings, plan = design.definition, decode_plan(participant.plan)
    missing, start, blocks = missing_trials(participant), 0, []
    for name, steps in groupby(plan, attrgetter("block")):
        blocks.append(
            _block(design, design.settings(participant.condition, name), name, start, list(steps))
        )
        start = blocks[-1]["end"]
    is_current = participant.version.number == participant.study.version_number
    return {
        "token": participant.token,
        "participant_id": participant.recruiter_id,
        "attempt": participant.attempt,
        "withdrawal_secret": secret,
        "kind": participant.kind,
        **{name: blocks[0][name] for name in FOR_SCRIPTS},
        "blocks": blocks,
        "break_every": settings.break_every,
        "zoomable": settings.annotation is not None,
        "calibrate_mm": settings.device.calibrate_mm,
        "own_page": None if is_current else wording.page_wording(settings),
        "device": settings.device.model_dump(),
        "questions": [each.model_dump(exclude={"screen_out"}) for each in unanswered(participant)],
        "screened_out": participant.outcome == "screened_out",
        "trial_count": participant.trial_count,
        "next_trial": missing[0] if missing else participant.trial_count,
        "missing_trials": missing,
        "drafts": drafts_for(participant, missing, bool(secret)) if participant.resumes else {},
    }


def _block(
    design: Design, settings: Definition, name: str, start: int, steps: list[Step]
) -> dict[str, Any]:
    practice, exposures = _practice(design, settings), settings.exposures
    # Practice begins with the longest exposure.
    times = cycle(sorted(exposures, reverse=True) or [0])
    practice_steps = [
        Step(item.id, item.dots, exposure_ms=next(times) or None) for item in practice
    ]
    return {
        "name": name,
        "start": start,
        "end": start + len(steps),
        "task": settings.task,
        **asdict(settings.rules),
        "exposure_ms": max(exposures, default=None),
        "shortest_exposure_ms": min(exposures, default=None),
        "mask_ms": settings.mask_ms,
        "instructions": wording.instructions_html(settings),
        "trial_questions": [
            each.model_dump(exclude={"correct"}) for each in settings.trial_questions
        ],
        "practice": [describe_step(design, step) for step in practice_steps],
        "right_answers": [_right_answers(settings, item) for item in practice if settings.feedback],
        "largest": settings.device.calibrate_mm and _largest(design, steps + practice_steps),
    }


def _practice(design: Design, settings: Definition) -> list[Item]:
    return list(islice(cycle(design.items_of(settings, "practice")), settings.practice_trials))


def _right_answers(settings: Definition, item: Item) -> dict[str, Any]:
    """The task's, under its field, and the questions' under `replies`."""
    task, replies = (
        task_named(settings.task),
        {q.name: item.level(q.correct) for q in settings.trial_questions if not q.lines},
    )
    return {"field": task.field, "answer": item.level(settings.task_correct), "replies": replies}


def _largest(design: Design, steps: list[Step]) -> dict[str, float]:
    """The room that any of these needs, with its margin, in lengths of the field's longer side."""
    sides = {design.items[step.stimulus_id].box[2:] for step in steps}
    return {
        "width": max(width / max(width, height) for width, height in sides) + 2 * MARGIN,
        "height": max(height / max(width, height) for width, height in sides) + 2 * MARGIN,
        "dots": max(step.dots for step in steps),
    }
