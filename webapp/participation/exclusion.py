"""Leaving a participant out of the results, reversibly. Callers commit."""

from webapp.participation.identity import all_attempts
from webapp.storage.models import Participant
from webapp.studies import audit
from webapp.studies.lifecycle import mark_changed

MAX_REASON_LENGTH = 500


def exclude(participant: Participant, reason: str) -> None:
    """Their rows stay, and their place is given out again."""
    reason = " ".join(reason.replace("\0", "").split())
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        raise ValueError(
            f"Give a reason for the exclusion, of up to {MAX_REASON_LENGTH} characters."
        )
    mark_changed(participant.study_id)
    participant.exclusion_reason = reason
    audit.record(participant.study, "excluded a participant", f"{participant.pseudonym}: {reason}")


def restore(participant: Participant) -> None:
    mark_changed(participant.study_id)
    participant.exclusion_reason = None
    audit.record(participant.study, "restored a participant", participant.pseudonym)


def let_start_over(participant: Participant) -> None:
    """Their ID's next visit begins a new attempt. This one stays, excluded."""
    if participant.withdrawn_at is not None or participant.token is None:
        raise ValueError("this participant withdrew, was imported or has started over already.")
    if participant is not all_attempts(participant)[-1]:
        raise ValueError("only a person's latest attempt can be started over.")
    mark_changed(participant.study_id)
    participant.exclusion_reason = participant.exclusion_reason or "started over"
    participant.replaced, participant.token = True, None
    audit.record(participant.study, "let a participant start over", participant.pseudonym)
