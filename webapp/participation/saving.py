"""Storing one trial: checked, committed once, and only then acknowledged."""

from sqlalchemy import select

from webapp.errors import Refusal
from webapp.participation.answers import (
    TrialBody,
    answer_values,
    pack_answer,
    pack_body,
    unpack_body,
)
from webapp.participation.bodies import read_body
from webapp.participation.plans import decode_plan
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Participant, Study, Trial, now

BAD_TOKEN = (401, "invalid_token", "The token is missing or not valid. Enter the study again.")
CLOSED = (403, "study_closed", "This study is closed.")


def save_trial(token: str | None, position: int, raw: bytes) -> bool:
    """Return whether the trial is new: False if the same body is already stored."""
    with db.engine.begin() as connection:
        person = connection.execute(
            select(
                Participant.id,
                Participant.plan,
                Participant.task,
                Participant.group_every_dot,
                Participant.outcome,
                Participant.kind,
                Study.state,
            )
            .join(Study)
            .where(Participant.token == (token or ""))
        ).first()
        if person is None:
            raise Refusal(*BAD_TOKEN)
        plan = decode_plan(person.plan)
        if not 0 <= position < len(plan):
            message = f"There is no trial {position}: they run from 0 to {len(plan) - 1}."
            raise Refusal(404, "unknown_trial", message)
        step, body = plan[position], read_body(raw, TrialBody)
        try:
            values = answer_values(body, person.task, step.dots, person.group_every_dot)
        except ValueError as error:
            raise Refusal(422, "invalid_answer", str(error)) from None
        if person.outcome == "screened_out":
            raise Refusal(403, "screened_out", "The study has ended for this participant.")
        closed = person.state == "closed" and person.kind != "preview"
        row = upsert(Trial).values(
            participant_id=person.id,
            position=position,
            stimulus_id=step.stimulus_id,
            presentation=step.presentation,
            saved_at=now(),
            answer=pack_answer(values),
            body=pack_body(raw),
        )
        if not closed and connection.scalar(row.on_conflict_do_nothing().returning(Trial.id)):
            return True
        stored = connection.execute(
            select(Trial.body).filter_by(participant_id=person.id, position=position)
        ).first()
    if stored is None:
        raise Refusal(*CLOSED)
    if unpack_body(stored.body) != body:
        raise Refusal(409, "already_stored", f"A different answer to trial {position} is stored.")
    return False
