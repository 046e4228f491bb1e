"""The tables about participants. They hold nothing that a recruiter knows a person by."""

import re
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, Select, select

from webapp.exporting import codebook
from webapp.exporting.scope import Scope
from webapp.exporting.spool import Spool, milliseconds
from webapp.participation.status import status, trials_done
from webapp.storage import db
from webapp.storage.models import Participant, Study, Version

# A shorter ID, such as SONA's few digits, would also match ages and years.
SHORTEST_HIDDEN_ID = 8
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
    return Spool.of_rows(codebook.PARTICIPANTS, map(_participant_row, by_pseudonym(people)))


def questionnaire_table(study: Study, scope: Scope) -> Spool:
    return Spool.of_rows(codebook.QUESTIONNAIRE, _replies(study, scope))


def by_pseudonym(people: Select[*tuple[Any, ...]]) -> list[Any]:
    """Sorted here, since databases differ in how they order text."""
    return sorted(db.session.execute(people), key=lambda person: person.pseudonym)


_PLAIN = (
    "pseudonym", "kind", "exclusion_reason", "condition", "task", "sequence", "trial_count",
    "outcome", "entered_at", "resumes", "device", "recruiter_id",
)  # fmt: skip


def _participant_row(person: Row[Any]) -> tuple[Any, ...]:
    return (
        person.pseudonym,
        person.kind,
        _TIMELESS.get(person.status, person.status),
        person.exclusion_reason is not None,
        person.exclusion_reason and _without_id(person.exclusion_reason, person),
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
    for person in by_pseudonym(people.where(scope.counted(study))):
        for question, reply in sorted(person.answers.items()):
            if isinstance(reply, int | float):
                reply = repr(reply).removesuffix(".0")
            yield person.pseudonym, question, reply and _without_id(reply, person)


def _without_id(text: str, person: Row[Any]) -> str:
    """People type their recruiter's ID into answers, and researchers into reasons."""
    if len(person.recruiter_id or "") < SHORTEST_HIDDEN_ID:
        return text
    return re.sub(re.escape(person.recruiter_id), "[ID]", text, flags=re.IGNORECASE)
