"""The table of trials and the file of strokes, made in one pass over the stored trials."""

import zlib
from collections.abc import Iterator
from operator import attrgetter
from typing import IO, Any

import msgspec
from sqlalchemy import Row, bindparam, select

from analysis.tasks import Task, task_named
from webapp.exporting import codebook
from webapp.exporting.people import by_pseudonym
from webapp.exporting.scope import Scope
from webapp.exporting.spool import Spool, milliseconds
from webapp.participation.answers import TrialBody, passes_check, unpack_answers
from webapp.participation.plans import Step, decode_plan
from webapp.storage import db
from webapp.storage.models import Participant, StoredStimulus, Study, Trial, Version
from webapp.studies.designs import design_of


class RawBody(TrialBody):
    """Strokes stay JSON text: parsing their numbers would take most of an export's time."""

    strokes: list[msgspec.Raw] = []  # type: ignore[assignment]  # noqa: RUF012


_decode = msgspec.json.Decoder(RawBody).decode
_encode = msgspec.json.Encoder().encode
_measures = attrgetter(*(field.name for field in codebook.MEASURES))


def trials_table(study: Study, scope: Scope, strokes: IO[bytes]) -> Spool:
    """Also write the lines of strokes.jsonl to `strokes`."""
    return Spool.of_rows(codebook.TRIALS, _rows(study, scope, strokes))


def _rows(study: Study, scope: Scope, strokes: IO[bytes]) -> Iterator[tuple[Any, ...]]:
    stimuli = select(StoredStimulus.id, StoredStimulus.name).filter_by(study_id=study.id)
    names = {key: name for key, name in db.session.execute(stimuli)}  # noqa: C416
    people = select(Participant.id, Participant.pseudonym, Participant.task, Participant.version_id)
    plan_of = select(Participant.plan).filter_by(id=bindparam("person"))
    trials_of = (
        select(Trial.position, Trial.stimulus_id, Trial.presentation)
        .add_columns(Trial.saved_at, Trial.answer, Trial.body)
        .filter_by(participant_id=bindparam("person"))
        .order_by(Trial.position)
    )
    connection = db.session.connection()
    for person in by_pseudonym(people.where(scope.counted(study))):
        key, pseudonym, task = person.id, person.pseudonym, task_named(person.task)
        plan, lines = decode_plan(connection.scalars(plan_of, {"person": key}).one()), []
        for position, stimulus_id, presentation, saved_at, answer, stored in connection.execute(
            trials_of, {"person": key}
        ).all():
            step = plan[position] if position < len(plan) else Step(stimulus_id, 0)
            body = _unpacked(stored)
            if body.strokes or body.actions:
                lines.append(_strokes_line(pseudonym, position, body))
            given = _given(body, answer, task)
            yield (
                pseudonym,
                position,
                names[stimulus_id],
                presentation,
                _passed(person, stimulus_id, answer) if step.is_check and answer else None,
                step.mirrored,
                step.rotation,
                None if given is None else _encode(given),
                len(body.strokes),
                milliseconds(saved_at),
                *_measures(body),
                step.is_check,
            )
        strokes.write(b"".join(lines))


def _unpacked(stored: bytes | None) -> RawBody:
    """A body that cannot be decoded costs the trial its details, but not its answer."""
    try:
        return RawBody() if stored is None else _decode(zlib.decompress(stored))
    except (ValueError, msgspec.DecodeError, RecursionError, zlib.error):
        return RawBody()


def _strokes_line(pseudonym: str, position: int, body: RawBody) -> bytes:
    drawn = b",".join(body.strokes).translate(None, b" \t\r\n")
    line = {
        "participant": pseudonym,
        "trial": position,
        "strokes": msgspec.Raw(b"[%b]" % drawn),
        "actions": body.actions,
    }
    return _encode(line) + b"\n"


def _passed(person: Row[Any], stimulus_id: int, answer: bytes) -> bool:
    design = design_of(db.session.get_one(Version, person.version_id))
    return passes_check(answer, task_named(person.task), design.items[stimulus_id].expected)


def _given(body: RawBody, answer: bytes, task: Task) -> Any:
    """The answer as it was sent, if any. Imported trials have only the stored one."""
    if (sent := getattr(body, task.field)) is not None or not answer:
        return sent
    return task.answer(unpack_answers([answer], task)[0])
