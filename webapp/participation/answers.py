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

from analysis.tasks import NO_TASK, Rules, Task, tasks
from webapp.definition.questions import TrialQuestion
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


class Reply(msgspec.Struct, gc=False, omit_defaults=True):
    """To one of the trial's questions, `ms` after it could first be answered."""

    value: Number | Line
    ms: Amount | None = None


_Answers: Any = msgspec.defstruct(
    "_Answers", [(task.field, task.answer_type | None, None) for task in tasks()], gc=False
)


class TrialBody(_Answers, gc=False, omit_defaults=True):  # type: ignore[misc, call-arg]
    """Each task's field, and how it went. Strokes are [x, y, ms] in the stimulus's coordinates."""

    strokes: Annotated[list[Stroke], msgspec.Meta(max_length=MAX_STROKES)] = []  # noqa: RUF012
    actions: list[Action] = []  # noqa: RUF012
    replies: Annotated[dict[Line, Reply], msgspec.Meta(max_length=20)] = {}  # noqa: RUF012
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
    mask_ms: Amount | None = None
    hidden_ms: Amount | None = None
    untrusted_events: Count | None = None
    reloads: Count | None = None
    spoilt: Spoilt | None = None


decode_replies = msgspec.json.Decoder(dict[str, Reply]).decode
_decode_body = msgspec.json.Decoder(TrialBody).decode


def answer_values(body: TrialBody, task: Task, dot_count: int, rules: Rules) -> list[int]:
    """Raise ValueError where the body breaks the task's rules. A spoilt trial has no values."""
    if body.spoilt or task is NO_TASK:
        return []
    if (answer := getattr(body, task.field)) is None:
        raise ValueError(f"this trial needs `{task.field}`")
    return task.values(answer, dot_count, rules)


def check_replies(body: TrialBody, questions: Sequence[TrialQuestion]) -> None:
    """Raise ValueError unless each is answered, and no other. A spoilt trial may lack some."""
    asked = {question.name: question for question in questions}
    for name, reply in body.replies.items():
        if fault := asked[name].fault(reply.value) if name in asked else "belongs to no question":
            raise ValueError(f"the reply to {name!r} {fault}")
    for name in () if body.spoilt else asked.keys() - body.replies.keys():
        raise ValueError(f"this trial needs a reply to {name!r}")


def body_columns(body: TrialBody) -> dict[str, Any]:
    """The columns of `Trial` that come from its body."""
    return {
        "body": pack_body(msgspec.json.encode(body)),
        "spoilt": body.spoilt,
        "duration_ms": body.duration_ms,
        "replies": msgspec.json.encode(body.replies) if body.replies else None,
    }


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
