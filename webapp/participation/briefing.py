"""All that the study page is told at entry: the study as this person's version has it."""

from typing import Any

from webapp.participation import wording
from webapp.participation.display import MARGIN, describe_step
from webapp.participation.drafts import drafts_for
from webapp.participation.finishing import missing_trials
from webapp.participation.plans import Step, decode_plan
from webapp.participation.questionnaire import unanswered
from webapp.storage.models import Participant
from webapp.studies.designs import Design, design_of


def briefing(participant: Participant, secret: str | None) -> dict[str, Any]:
    design = design_of(participant.version)
    settings = design.definition.in_condition(participant.condition)
    missing = missing_trials(participant)
    practice = [item for item in design.items.values() if item.purpose == "practice"]
    practice_steps = [Step(item.id, item.dots) for item in practice]
    is_current = participant.version.number == participant.study.version_number
    calibrate_mm = settings.device.calibrate_mm
    return {
        "token": participant.token,
        "participant_id": participant.recruiter_id,
        "attempt": participant.attempt,
        "withdrawal_secret": secret,
        "kind": participant.kind,
        "task": participant.task,
        "group_every_dot": participant.group_every_dot,
        "exposure_ms": settings.exposure_ms,
        "break_every": settings.break_every,
        "zoomable": settings.annotation is not None,
        "calibrate_mm": calibrate_mm,
        "largest": calibrate_mm
        and _largest(design, decode_plan(participant.plan) + practice_steps),
        "own_page": None if is_current else wording.page_wording(settings),
        "device": settings.device.model_dump(),
        "instructions": wording.instructions_html(settings),
        "questions": [each.model_dump(exclude={"screen_out"}) for each in unanswered(participant)],
        "screened_out": participant.outcome == "screened_out",
        "trial_count": participant.trial_count,
        "next_trial": missing[0] if missing else participant.trial_count,
        "missing_trials": missing,
        "drafts": drafts_for(participant, missing, bool(secret)) if participant.resumes else {},
        "practice": [describe_step(design, step) for step in practice_steps],
    }


def _largest(design: Design, steps: list[Step]) -> dict[str, float]:
    """The room that any of these needs, with its margin, in lengths of the field's longer side."""
    sides = {design.items[step.stimulus_id].box[2:] for step in steps}
    return {
        "width": max(width / max(width, height) for width, height in sides) + 2 * MARGIN,
        "height": max(height / max(width, height) for width, height in sides) + 2 * MARGIN,
        "dots": max(step.dots for step in steps),
    }
