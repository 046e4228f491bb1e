"""What a visitor is told before consent: that they can enter, go on, or must turn back."""

from dataclasses import dataclass

from webapp.definition.people import Outcome
from webapp.participation import identity
from webapp.participation.assignment import FULL, is_full
from webapp.participation.endings import Farewell, farewell, without_code
from webapp.participation.entry import require_open
from webapp.participation.finishing import missing_trials, recruitment_of
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.connections import upsert
from webapp.storage.models import Participant, Study, Turnaway, now
from webapp.studies.designs import design_of

NO_PLACE = ("study_full", "study_closed", "study_not_open", "closed_midway")


@dataclass(frozen=True)
class Standing:
    """`known`: they have consented before. `refusal` says why they cannot go on, if so."""

    known: bool
    can_withdraw: bool
    refusal: str | None = None
    ending: Farewell | None = None


def standing(study: Study, visitor: identity.Visitor) -> Standing:
    """Changes nothing, and holds no place."""
    attempts = identity.attempts_of(study, visitor)
    present = [each for each in attempts if each.withdrawn_at is None]
    can_withdraw = identity.owns(present, identity.withdrawal_secret(visitor.entry_key))
    try:
        participant = identity.continued(study, visitor, attempts)
        if participant is None:
            require_open(study, kind := identity.kind_of(study, visitor))
            if is_full(study, kind, [each for each in attempts if not each.replaced]):
                raise Refusal(*FULL)
        elif _is_cut_off(participant):
            raise Refusal(403, "closed_midway", "The study was closed before they finished.")
    except Refusal as refusal:
        own = attempts[-1] if attempts else None
        recruitment = (
            recruitment_of(own) if own else design_of(study.version).definition.recruitment
        )
        ending = (
            farewell(recruitment, "turned_away", identity.id_of(visitor) or "")
            if refusal.code in NO_PLACE
            else without_code(recruitment, "turned_away")
        )
        return Standing(bool(attempts), can_withdraw, refusal.code, ending)
    return Standing(participant is not None, can_withdraw)


def turn_away(study: Study, visitor: identity.Visitor, reason: Outcome) -> Farewell:
    """Someone who has entered cannot decline any more, but may leave for want of a device."""
    participant = identity.continued(study, visitor, identity.attempts_of(study, visitor))
    recruitment = design_of(study.version).definition.recruitment
    if participant is not None:
        if reason == "no_consent" or participant.outcome is not None:
            raise Refusal(409, "already_entered", "This participant has entered already.")
        recruitment = recruitment_of(participant)
        participant.seen_at = now() - participant.patience  # which frees their place
    elif study.state == "open" and identity.kind_of(study, visitor) == "real":
        _count(study, reason)
    db.session.commit()
    return farewell(recruitment, reason, identity.id_of(visitor) or "")


def _is_cut_off(participant: Participant) -> bool:
    closed = participant.study.state == "closed" and participant.kind != "preview"
    return closed and participant.outcome is None and bool(missing_trials(participant))


def _count(study: Study, reason: str) -> None:
    row = upsert(Turnaway).values(study_id=study.id, reason=reason, count=1)
    db.session.execute(
        row.on_conflict_do_update(
            index_elements=["study_id", "reason"], set_={"count": Turnaway.count + 1}
        )
    )
