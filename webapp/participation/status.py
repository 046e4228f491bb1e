"""Where a participant stands, as SQL, so that saving a trial need not update anything else."""

from sqlalchemy import ColumnElement, and_, case, func, or_, select

from webapp.storage.models import Participant, Trial, now

STATUSES = ("active", "completed", "abandoned", "screened_out", "withdrawn")


def stored_trials() -> ColumnElement[int]:
    own = select(func.count()).where(Trial.participant_id == Participant.id)
    return own.correlate(Participant).scalar_subquery()


def trials_done() -> ColumnElement[int]:
    """Like `stored_trials`, but quick for those who are known to have done them all here.

    Imported people have no token, and their trials may have been left out of the export.
    """
    all_here = and_(Participant.completed_at.is_not(None), Participant.token.is_not(None))
    return case((all_here, Participant.trial_count), else_=stored_trials())


def last_trial_at() -> ColumnElement[float]:
    own = select(Trial.saved_at).where(Trial.participant_id == Participant.id)
    return own.order_by(Trial.position.desc()).limit(1).correlate(Participant).scalar_subquery()


def is_completed() -> ColumnElement[bool]:
    """All trials and required answers are stored. `completed_at` only saves the counting."""
    all_trials = or_(
        Participant.completed_at.is_not(None),
        and_(Participant.trial_count > 0, stored_trials() >= Participant.trial_count),
    )
    return and_(~Participant.owes_answers, all_trials)


def status() -> ColumnElement[str]:
    """One of `STATUSES`. Exclusion is separate: see `Participant.exclusion_reason`."""
    cutoff = now() - Participant.patience
    return case(
        (Participant.withdrawn_at.is_not(None), "withdrawn"),
        (Participant.outcome == "screened_out", "screened_out"),
        (is_completed(), "completed"),
        (Participant.replaced, "abandoned"),
        (or_(Participant.seen_at >= cutoff, last_trial_at() >= cutoff), "active"),
        else_="abandoned",
    )
