"""The JSON interface that the study page, and any script, takes a study through."""

from dataclasses import asdict
from typing import Any, Literal

import msgspec
from flask import Blueprint, Response, request
from sqlalchemy import select

from webapp.definition.questions import Answer
from webapp.erasure.withdrawal import withdraw_attempts
from webapp.participation import arrival, entry, finishing, identity, wording
from webapp.participation.answers import TrialBody
from webapp.participation.bodies import Line, read_body
from webapp.participation.briefing import briefing
from webapp.participation.display import describe_step
from webapp.participation.drafts import save_draft
from webapp.participation.plans import decode_plan
from webapp.participation.questionnaire import save_answers
from webapp.participation.saving import BAD_TOKEN, save_trial
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import Participant, Study
from webapp.studies.designs import design_of
from webapp.web.access import cookieless
from webapp.web.security import bearer_token, limiter

blueprint = Blueprint("participant_api", __name__, url_prefix="/api")

ENTRY_RATE = "3000 per minute"  # from one address: far above any lecture hall
DOTS_PER_PAGE = 60_000


class TurnawayBody(identity.Visitor, kw_only=True):
    reason: Literal["no_consent", "incompatible_device"]

    def __post_init__(self) -> None:
        self.participant_id = self.participant_id or None


class AnswersBody(msgspec.Struct):
    answers: dict[Line, Answer]
    secret: Line = ""


class WithdrawalBody(msgspec.Struct):
    secret: Line


@blueprint.post("/studies/<slug>/arrivals")
@cookieless
@limiter.limit(ENTRY_RATE)
def arrive(slug: str) -> Response:
    visitor = read_body(request.get_data(), identity.Visitor)
    return _json(200, **asdict(arrival.standing(_study(slug), visitor)))


@blueprint.post("/studies/<slug>/participants")
@cookieless
@limiter.limit(ENTRY_RATE)
def enter(slug: str) -> Response:
    body = read_body(request.get_data(), entry.EntryBody)
    return _json(200, **briefing(*entry.enter(_study(slug), body)))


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


@blueprint.put("/participant/drafts/<int(max=2147483647):index>")
@cookieless
def put_draft(index: int) -> Response:
    save_draft(_participant(), index, read_body(request.get_data(), TrialBody))
    return _json(kept=index)


@blueprint.post("/participant/answers")
@cookieless
def answer() -> Response:
    participant, body = _participant(), read_body(request.get_data(), AnswersBody)
    earlier = save_answers(participant, body.answers)
    # Without the secret, hearing which answers differ would let a stranger find them out.
    is_own = identity.owns([participant], body.secret)
    differing = [name for name in earlier if not is_own or earlier[name] != body.answers[name]]
    return _json(screened_out=participant.outcome == "screened_out", already_answered=differing)


@blueprint.post("/participant/finish")
@cookieless
def finish() -> Response:
    participant = _participant()
    debriefing = wording.debriefing_html(design_of(participant.version).definition)
    return _json(200, debriefing=debriefing, **asdict(finishing.finish(participant)))


@blueprint.post("/participant/withdrawal")
@cookieless
def withdraw() -> Response:
    secret = read_body(request.get_data(), WithdrawalBody).secret
    withdraw_attempts(identity.all_attempts(_participant()), secret)
    return _json(withdrawn=True)


@blueprint.post("/studies/<slug>/withdrawals")
@cookieless
@limiter.limit(ENTRY_RATE)
def withdraw_by_key(slug: str) -> Response:
    """Needs no entry, so it works whatever has become of the study or the token."""
    visitor = read_body(request.get_data(), identity.Visitor)
    attempts = identity.attempts_of(_study(slug), visitor)
    withdraw_attempts(attempts, identity.withdrawal_secret(visitor.entry_key))
    return _json(withdrawn=True)


@blueprint.post("/studies/<slug>/turnaways")
@cookieless
@limiter.limit(ENTRY_RATE)
def turn_away(slug: str) -> Response:
    body = read_body(request.get_data(), TurnawayBody)
    return _json(200, **asdict(arrival.turn_away(_study(slug), body, body.reason)))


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
