"""Leaving a participant out of the results, reversibly. Callers commit."""

from webapp import audit
from webapp.storage.models import Participant
from webapp.studies import mark_changed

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
