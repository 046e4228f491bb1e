"""The payment list: the only file that links pseudonyms to recruiters' IDs."""

from contextlib import closing
from typing import IO, Any

from sqlalchemy import Row, select

from analysis.files.writing import write_batches
from webapp import audit
from webapp.exporting.codebook import Field, Schema
from webapp.exporting.people import by_pseudonym
from webapp.exporting.spool import Spool, milliseconds
from webapp.participation.status import last_trial_at, status, trials_done
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.models import Participant, Study

_FIELDS = (
    Field("recruiter_id", "string", "The ID in their link."),
    Field("participant", "string", "Their pseudonym."),
    Field("status", "string", "Where they stand now."),
    Field("outcome", "string", "The ending that they were shown."),
    Field("completion_code", "string", "The code that they were given."),
    Field("trials_stored", "integer", "The trials that they did."),
    Field("trials_planned", "integer", "The trials that they were given."),
    Field("entered_at", "datetime", "When they entered."),
    Field("minutes", "number", "From entry to their last trial."),
    Field("exclusion_reason", "string", "Why they are excluded, if they are."),
    Field("details", "string", "What else the recruiter sent, and SONA's answer."),
)


def write_payment_list(study: Study, file: IO[bytes]) -> None:
    """Every real participant with an ID, also the excluded and the withdrawn."""
    audit.record(study, "downloaded the payment list")
    db.session.commit()
    people = (
        select(Participant.recruiter_id, Participant.pseudonym, status(), Participant.outcome)
        .add_columns(Participant.completion_code, trials_done(), Participant.trial_count)
        .add_columns(Participant.entered_at, last_trial_at(), Participant.exclusion_reason)
        .add_columns(Participant.recruiter_details)
        .where(Selection().listed(study), Participant.recruiter_id.is_not(None))
    )
    schema = Schema("payments", "Who took part.", 1, _FIELDS)
    with closing(Spool.of_rows(schema, map(_row, by_pseudonym(people)))) as table:
        write_batches(file, schema.names, (batch.columns for batch in table.batches()))


def _row(person: Row[*tuple[Any, ...]]) -> tuple[Any, ...]:
    *plain, entered_at, ended_at, reason, details = person
    minutes = None if ended_at is None else round((ended_at - entered_at) / 60, 1)
    listed = " ".join(f"{name}={value}" for name, value in sorted(details.items()))
    return (*plain, milliseconds(entered_at), minutes, reason, listed)
