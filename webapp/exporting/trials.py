"""The table of trials and the file of strokes, made in one pass over the stored trials."""

import zlib
from collections.abc import Iterator
from operator import attrgetter
from typing import IO, Any

import msgspec
from sqlalchemy import select

from analysis.tasks import Task, task_named
from webapp.exporting import codebook
from webapp.exporting.scope import Scope
from webapp.exporting.spool import Spool, milliseconds
from webapp.participation.answers import TrialBody, passes_check, unpack_answers
from webapp.results.trial_log import courses, stimulus_names
from webapp.storage import db
from webapp.storage.models import Participant, Study, Trial


class RawBody(TrialBody):
    """Strokes stay JSON text: parsing their numbers would take most of an export's time."""

    strokes: list[msgspec.Raw] = []  # type: ignore[assignment]  # noqa: RUF012


_decode = msgspec.json.Decoder(RawBody).decode
_encode = msgspec.json.Encoder().encode
_measures = attrgetter(*(field.name for field in codebook.MEASURES))


def trials_table(study: Study, scope: Scope, strokes: IO[bytes]) -> Spool:
    """Also write the lines of strokes.jsonl to `strokes`."""
    return Spool.of_rows(codebook.TRIALS, _rows(study, scope, strokes))


def replies_table(study: Study, scope: Scope) -> Spool:
    asked = (
        select(Trial.id).join(Participant).where(scope.counted(study), Trial.replies.is_not(None))
    )
    everyone = courses(study, scope) if db.session.scalar(asked.limit(1)) else ()
    return Spool.of_rows(codebook.REPLIES, (row for each in everyone for row in each.replies()))


def _rows(study: Study, scope: Scope, strokes: IO[bytes]) -> Iterator[tuple[Any, ...]]:
    names = stimulus_names(study)
    for course in courses(study, scope, Trial.saved_at, Trial.answer, Trial.body):
        lines = []
        for trial, step in course.trials:
            position, stimulus_id, presentation, name, _, _, saved_at, answer, stored = trial
            body, task = _unpacked(stored), task_named(name)
            if body.strokes or body.actions:
                lines.append(_strokes_line(course.pseudonym, position, body))
            given = _given(body, answer, task)
            expected = step.is_check and answer and course.design.items[stimulus_id].expected
            yield (
                course.pseudonym,
                position,
                names[stimulus_id],
                presentation,
                passes_check(answer, task, expected) if expected else None,
                step.mirrored,
                step.rotation,
                None if given is None else _encode(given),
                len(body.strokes),
                milliseconds(saved_at),
                *_measures(body),
                step.is_check,
                name,
                *course.as_designed(step),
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


def _given(body: RawBody, answer: bytes, task: Task) -> Any:
    """The answer as it was sent, if any. Imported trials have only the stored one."""
    if (sent := getattr(body, task.field, None)) is not None or not answer:
        return sent
    return task.answer(unpack_answers([answer], task)[0])
