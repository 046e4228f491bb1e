"""Storing one trial: checked, committed once, and only then acknowledged."""

from functools import lru_cache

from sqlalchemy import Engine, bindparam, or_, select

from analysis.tasks import Rules, task_named
from webapp.participation.answers import (
    TrialBody,
    answer_values,
    body_columns,
    check_replies,
    pack_answer,
    unpack_body,
)
from webapp.participation.bodies import read_body
from webapp.participation.plans import decode_plan
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.batches import BatchWriter
from webapp.storage.connections import upsert
from webapp.storage.models import Participant, Study, Trial, Version, now
from webapp.studies.designs import Design, load_design

BAD_TOKEN = (401, "invalid_token", "The token is missing or not valid. Enter the study again.")
CLOSED = (403, "study_closed", "This study is closed.")
GIVEN_COLUMNS = (
    "position", "stimulus_id", "presentation", "task", "saved_at", "answer",
    "body", "spoilt", "duration_ms", "replies",
)  # fmt: skip


def save_trial(token: str, position: int, raw: bytes) -> bool:
    """Return whether the trial is new: False if the same body is already stored."""
    engine = db.engine
    packed_plan, design, condition = _fixed_facts(engine, token)
    plan = decode_plan(packed_plan)
    if not 0 <= position < len(plan):
        message = f"There is no trial {position}: they run from 0 to {len(plan) - 1}."
        raise Refusal(404, "unknown_trial", message)
    step, body = plan[position], read_body(raw, TrialBody)
    settings = design.settings(condition, step.block)
    # A check has its own number of groups, and is asked no questions.
    rules = Rules(settings.group_every_dot) if step.is_check else settings.rules
    try:
        values = answer_values(body, task_named(settings.task), step.dots, rules)
        check_replies(body, () if step.is_check else settings.trial_questions)
    except ValueError as error:
        raise Refusal(422, "invalid_answer", str(error)) from None
    row = body_columns(body) | {
        "token": token,
        "position": position,
        "stimulus_id": step.stimulus_id,
        "presentation": step.presentation,
        "task": settings.task,
        "saved_at": now(),
        "answer": pack_answer(values),
    }
    if _writer(engine).write(row):
        return True
    _refuse_unless_repeated(token, position, body)
    return False


@lru_cache(maxsize=8_192)
def _fixed_facts(engine: Engine, token: str) -> tuple[bytes, Design, str]:
    """What is settled at entry. Whatever can change is checked by the insert itself."""
    facts = (
        select(Participant.plan, Version.uid, Participant.condition)
        .select_from(Participant)
        .join(Version)
    )
    with engine.connect() as connection:
        found = connection.execute(facts.where(Participant.token == token)).first()
    if found is None:
        raise Refusal(*BAD_TOKEN)
    design = load_design(found.uid)
    db.session.close()  # or it would keep its connection while the trial waits for its commit
    return found.plan, design, found.condition


@lru_cache(maxsize=4)
def _writer(engine: Engine) -> BatchWriter:
    given = (bindparam(name, type_=Trial.__table__.c[name].type) for name in GIVEN_COLUMNS)
    allowed = (
        select(Participant.id, *given)
        .join(Study)
        .where(Participant.token == bindparam("token"), Participant.outcome.is_(None))
        .where(or_(Study.state != "closed", Participant.kind == "preview"))
        .with_for_update(read=True, key_share=True, of=Participant)  # waits for a withdrawal
    )
    insert = upsert(Trial).from_select(["participant_id", *GIVEN_COLUMNS], allowed)
    return BatchWriter(
        engine, insert.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
    )


def _refuse_unless_repeated(token: str, position: int, body: TrialBody) -> None:
    person = db.session.execute(
        select(Participant.id, Participant.outcome).filter_by(token=token)
    ).first()
    if person is None:
        raise Refusal(*BAD_TOKEN)
    stored = db.session.execute(
        select(Trial.body).filter_by(participant_id=person.id, position=position)
    ).first()
    if stored is None and person.outcome == "screened_out":
        raise Refusal(403, "screened_out", "The study has ended for this participant.")
    if stored is None:
        raise Refusal(*CLOSED)
    if unpack_body(stored.body) != body:
        raise Refusal(409, "already_stored", f"A different answer to trial {position} is stored.")
