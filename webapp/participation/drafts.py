"""Trials that are begun but not finished, so that another browser can take them up."""

import msgspec
from sqlalchemy import delete, select, update

from webapp.participation.answers import TrialBody, pack_body, unpack_body
from webapp.participation.saving import BAD_TOKEN
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Draft, Participant, Trial, now
from webapp.studies.designs import design_of


def save_draft(participant: Participant, position: int, body: TrialBody) -> None:
    if not 0 <= position < participant.trial_count:
        raise Refusal(404, "unknown_trial", f"There is no trial {position}.")
    # The row's lock makes a withdrawal come wholly before this, or after it.
    present = update(Participant).filter_by(id=participant.id, withdrawn_at=None)
    if not db.session.connection().execute(present.values(seen_at=now())).rowcount:
        raise Refusal(*BAD_TOKEN)
    packed = pack_body(msgspec.json.encode(body))
    row = upsert(Draft).values(participant_id=participant.id, position=position, body=packed)
    keys = ["participant_id", "position"]
    db.session.execute(row.on_conflict_do_update(index_elements=keys, set_={"body": packed}))
    drop_finished_drafts(participant)
    db.session.commit()


def drop_finished_drafts(participant: Participant) -> None:
    """Not done with each save, which stays one insert."""
    stored = select(Trial.position).filter_by(participant_id=participant.id)
    own = delete(Draft).filter_by(participant_id=participant.id)
    db.session.execute(own.where(Draft.position.in_(stored)))


def drafts_for(participant: Participant, missing: list[int], has_key: bool) -> dict[int, TrialBody]:
    """SONA's IDs can be guessed, so there the work itself is only for whoever holds the key."""
    guessable = design_of(participant.version).definition.recruitment.service == "sona"
    rows = select(Draft.position, Draft.body).filter_by(participant_id=participant.id)
    return {
        position: unpack_body(body) if has_key or not guessable else TrialBody()
        for position, body in db.session.execute(rows)
        if position in missing
    }
