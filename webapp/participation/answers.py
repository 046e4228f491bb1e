"""A trial's body as the browser sends it, and its two stored forms.

`Trial.answer` holds little-endian 16-bit integers: the task's `values` of the answer.
`Trial.body` is the fields that were validated, as JSON compressed with zlib.
"""

import zlib
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.tasks import Task, tasks
from webapp.participation.bodies import Amount, Line

MAX_STROKES = 10_000
MAX_STROKE_POINTS = 50_000

_BOUNDED = msgspec.Meta(ge=-(10**15), le=10**15)
Number = Annotated[int, _BOUNDED] | Annotated[float, _BOUNDED]
Count = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]
Spoilt = Literal["reloaded", "hidden", "covered", "resized", "mistimed"]
Stroke = Annotated[list[tuple[Number, Number, Number]], msgspec.Meta(max_length=MAX_STROKE_POINTS)]


class Action(msgspec.Struct, gc=False):
    """Something that the participant did, `ms` after the dots appeared.

    A `stroke` action names its index in `strokes`; `dots` are those that the action took.
    A tap or key that changed a group, rather than started one, `joins` a dot of that group.
    """

    type: Literal["stroke", "tap", "keyboard", "undo", "redo", "remove", "clear", "cancel"]
    ms: Amount
    stroke: Count | None = None
    dots: list[Count] = []
    role: Line | None = None
    joins: Count | msgspec.UnsetType = msgspec.UNSET


_Answers: Any = msgspec.defstruct(
    "_Answers", [(task.field, task.answer_type | None, None) for task in tasks()], gc=False
)


class TrialBody(_Answers, gc=False, omit_defaults=True):  # type: ignore[misc, call-arg]
    """Each task's field, and how it went. Strokes are [x, y, ms] in the stimulus's coordinates."""

    strokes: Annotated[list[Stroke], msgspec.Meta(max_length=MAX_STROKES)] = []  # noqa: RUF012
    actions: list[Action] = []  # noqa: RUF012
    duration_ms: Amount | None = None
    undos: Count | None = None
    method: Literal["lasso", "tap", "keyboard", "mixed", "none"] | None = None
    input_device: Literal["mouse", "touch", "pen", "keyboard", "mixed"] | None = None
    rendered_width: Amount | None = None
    rendered_height: Amount | None = None
    pixel_ratio: Amount | None = None
    pixels_per_mm: Amount | None = None
    exposure_ms: Amount | None = None
    exposure_frames: Count | None = None
    hidden_ms: Amount | None = None
    untrusted_events: Count | None = None
    reloads: Count | None = None
    spoilt: Spoilt | None = None


_decode_body = msgspec.json.Decoder(TrialBody).decode


def answer_values(body: TrialBody, task: Task, dot_count: int, group_every_dot: bool) -> list[int]:
    """Raise ValueError where the body breaks the task's rules. A spoilt trial has no values."""
    if body.spoilt:
        return []
    if (answer := getattr(body, task.field)) is None:
        raise ValueError(f"this trial needs `{task.field}`")
    return task.values(answer, dot_count, group_every_dot)


def pack_answer(values: ArrayLike) -> bytes:
    return np.asarray(values, "<i2").tobytes()


def unpack_answers(answers: Sequence[bytes], task: Task) -> NDArray[np.int32]:
    """One or more answers to one stimulus: (m, n) if they are given dot by dot, else (m,)."""
    values = np.frombuffer(b"".join(answers), "<i2").astype(np.int32)
    return values.reshape(len(answers), -1) if task.per_dot else values


def passes_check(answer: bytes, task: Task, expected: list[int]) -> bool:
    return task.passes_check(unpack_answers([answer], task)[0], np.array(expected, np.int32))


def pack_body(raw: bytes) -> bytes:
    return zlib.compress(raw, 1)


def unpack_body(stored: bytes | None) -> TrialBody:
    """An imported trial may have no body, and release 0.1.0 kept unknown fields of any depth."""
    try:
        return TrialBody() if stored is None else _decode_body(zlib.decompress(stored))
    except (msgspec.DecodeError, RecursionError, zlib.error):
        return TrialBody()
