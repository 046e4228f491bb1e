"""The JSON interface that the study page, and any script, takes a study through."""

from dataclasses import asdict
from typing import Any, Literal

import msgspec
from flask import Blueprint, Response, request
from sqlalchemy import select

from webapp.access import cookieless
from webapp.errors import Refusal
from webapp.participation import entry, leaving, wording
from webapp.participation.bodies import Line, read_body
from webapp.participation.display import describe_step
from webapp.participation.endings import farewell
from webapp.participation.plans import Step, decode_plan
from webapp.participation.questionnaire import Answer, save_answers, unanswered
from webapp.participation.saving import BAD_TOKEN, save_trial
from webapp.security import bearer_token, limiter
from webapp.storage import db
from webapp.storage.models import Participant, Study
from webapp.studies import design_of

blueprint = Blueprint("participant_api", __name__, url_prefix="/api")

ENTRY_RATE = "3000 per minute"  # from one address: far above any lecture hall
DOTS_PER_PAGE = 60_000


class TurnawayBody(msgspec.Struct):
    reason: Literal["no_consent", "incompatible_device"]
    participant_id: Line = ""
    preview: Line | None = None


class AnswersBody(msgspec.Struct):
    answers: dict[Line, Answer]


class WithdrawalBody(msgspec.Struct):
    secret: Line


@blueprint.post("/studies/<slug>/participants")
@cookieless
@limiter.limit(ENTRY_RATE)
def enter(slug: str) -> Response:
    study = _study(slug)
    participant, secret = entry.enter(study, read_body(request.get_data(), entry.EntryBody))
    design = design_of(participant.version)
    settings = design.definition.in_condition(participant.condition)
    missing = leaving.missing_trials(participant)
    practice = [item for item in design.items.values() if item.purpose == "practice"]
    return _json(
        token=participant.token,
        participant_id=participant.recruiter_id,
        withdrawal_secret=secret,
        kind=participant.kind,
        task=participant.task,
        group_every_dot=participant.group_every_dot,
        exposure_ms=settings.exposure_ms,
        break_every=settings.break_every,
        zoomable=settings.annotation is not None,
        calibrate_mm=settings.device.calibrate_mm,
        instructions=wording.instructions_html(settings),
        questions=[each.model_dump(exclude={"screen_out"}) for each in unanswered(participant)],
        screened_out=participant.outcome == "screened_out",
        trial_count=participant.trial_count,
        next_trial=missing[0] if missing else participant.trial_count,
        missing_trials=missing,
        practice=[describe_step(design, Step(item.id, item.dots)) for item in practice],
    )


@blueprint.get("/participant/trials")
@cookieless
def list_trials() -> Response:
    """The stimuli from `start` on, as many as fit one page."""
    participant = _participant()
    design, start = design_of(participant.version), max(request.args.get("start", 0, int), 0)
    trials, dots = [], 0
    for step in decode_plan(participant.plan)[start : start + 200]:
        if dots >= DOTS_PER_PAGE:
            break
        dots += step.dots
        trials.append(describe_step(design, step))
    return _json(start=start, trials=trials)


@blueprint.put("/participant/trials/<int(signed=True):index>")
@cookieless
def put_trial(index: int) -> Response:
    is_new = save_trial(bearer_token() or "", index, request.get_data())
    return _json(201 if is_new else 200, stored=index)


@blueprint.post("/participant/answers")
@cookieless
def answer() -> Response:
    participant = _participant()
    save_answers(participant, read_body(request.get_data(), AnswersBody).answers)
    return _json(screened_out=participant.outcome == "screened_out")


@blueprint.post("/participant/finish")
@cookieless
def finish() -> Response:
    participant = _participant()
    debriefing = wording.debriefing_html(design_of(participant.version).definition)
    return _json(200, debriefing=debriefing, **asdict(leaving.finish(participant)))


@blueprint.post("/participant/withdrawal")
@cookieless
def withdraw() -> Response:
    leaving.withdraw(_participant(), read_body(request.get_data(), WithdrawalBody).secret)
    return _json(withdrawn=True)


@blueprint.post("/studies/<slug>/turnaways")
@cookieless
@limiter.limit(ENTRY_RATE)
def turn_away(slug: str) -> Response:
    study, body = _study(slug), read_body(request.get_data(), TurnawayBody)
    if study.state == "open" and body.preview is None:
        entry.count_turnaway(study, body.reason)
    recruitment = design_of(study.version).definition.recruitment
    return _json(200, **asdict(farewell(recruitment, body.reason, body.participant_id)))


def _json(status: int = 200, /, **fields: Any) -> Response:
    return Response(msgspec.json.encode(fields), status, mimetype="application/json")


def _study(slug: str) -> Study:
    study = db.session.scalar(select(Study).filter_by(slug=slug))
    if study is None:
        raise Refusal(404, "unknown_study", "There is no study at this link.")
    return study


def _participant() -> Participant:
    participant = db.session.scalar(select(Participant).filter_by(token=bearer_token() or ""))
    if participant is None:
        raise Refusal(*BAD_TOKEN)
    return participant
