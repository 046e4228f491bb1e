"""The payment list: the only file that links pseudonyms to recruiters' IDs."""

from contextlib import closing
from typing import IO, Any

from analysis.files.writing import write_batches
from webapp.exporting.codebook import Field, Schema
from webapp.exporting.spool import Spool, milliseconds
from webapp.participation.submissions import Submission, submissions
from webapp.storage import db
from webapp.storage.models import Study
from webapp.studies import audit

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
    Field("other_attempts", "string", "Their other pseudonyms, if they started over."),
)


def write_payment_list(study: Study, file: IO[bytes]) -> None:
    """A row for each submission, so that nobody who started over is paid twice."""
    audit.record(study, "downloaded the payment list")
    db.session.commit()
    schema = Schema("payments", "Who took part.", 1, _FIELDS)
    with closing(Spool.of_rows(schema, map(_row, submissions(study)))) as table:
        write_batches(file, schema.names, (batch.columns for batch in table.batches()))


def _row(submission: Submission) -> tuple[Any, ...]:
    attempt, ended_at = submission.attempt, submission.attempt.last_trial_at
    return (
        attempt.recruiter_id,
        attempt.pseudonym,
        attempt.status,
        attempt.outcome,
        attempt.completion_code,
        attempt.trials,
        attempt.trial_count,
        milliseconds(attempt.entered_at),
        None if ended_at is None else round((ended_at - attempt.entered_at) / 60, 1),
        attempt.exclusion_reason,
        " ".join(f"{name}={value}" for name, value in sorted(attempt.recruiter_details.items())),
        " ".join(submission.others),
    )
