"""The tables about participants. They hold nothing that a recruiter knows a person by."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, Select, select

from webapp.exporting import codebook
from webapp.exporting.scope import Scope
from webapp.exporting.spool import Spool, milliseconds
from webapp.participation.status import status, trials_done
from webapp.storage import db
from webapp.storage.models import Participant, Study, Version
from webapp.studies.redaction import Redactor

# Whether someone is still at work depends on the clock, and an export depends on the data alone.
_TIMELESS = {"active": "unfinished", "abandoned": "unfinished"}


def participants_table(study: Study, scope: Scope) -> Spool:
    columns = [Participant.__table__.c[name] for name in _PLAIN]
    people = (
        select(*columns, status().label("status"), trials_done().label("stored"))
        .add_columns(scope.counted(study).label("included"), Version.number.label("version"))
        .join(Version, Version.id == Participant.version_id)
        .where(scope.listed(study))
    )
    redactor = Redactor(study.id)
    rows = (_participant_row(person, redactor) for person in by_pseudonym(people))
    return Spool.of_rows(codebook.PARTICIPANTS, rows)


def questionnaire_table(study: Study, scope: Scope) -> Spool:
    return Spool.of_rows(codebook.QUESTIONNAIRE, _replies(study, scope))


def by_pseudonym(people: Select[*tuple[Any, ...]]) -> list[Any]:
    """Sorted here, since databases differ in how they order text."""
    return sorted(db.session.execute(people), key=lambda person: person.pseudonym)


_PLAIN = (
    "pseudonym", "kind", "exclusion_reason", "condition", "task", "sequence", "trial_count",
    "outcome", "entered_at", "resumes", "device",
)  # fmt: skip


def _participant_row(person: Row[Any], redactor: Redactor) -> tuple[Any, ...]:
    return (
        person.pseudonym,
        person.kind,
        _TIMELESS.get(person.status, person.status),
        person.exclusion_reason is not None,
        redactor.note(person.exclusion_reason),
        bool(person.included),
        person.condition or None,
        person.task,
        person.version,
        person.sequence,
        person.trial_count,
        person.stored,
        person.outcome,
        milliseconds(person.entered_at),
        person.resumes,
        *(person.device.get(field.name) for field in codebook.DEVICE),
    )


def _replies(study: Study, scope: Scope) -> Iterator[tuple[str, str, str | None]]:
    people = select(Participant.pseudonym, Participant.recruiter_id, Participant.answers)
    redactor = Redactor(study.id)
    for person in by_pseudonym(people.where(scope.counted(study))):
        for question, reply in sorted(person.answers.items()):
            yield person.pseudonym, question, redactor.reply(reply, person.recruiter_id)
