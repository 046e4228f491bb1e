"""A trial's body as the browser sends it, and its two stored forms.

`Trial.answer` holds little-endian 16-bit integers: canonical labels, one count, or each dot's
role. `Trial.body` is the fields that were validated, as JSON compressed with zlib.
"""

import zlib
from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from grouping import ROLES
from grouping.labels import from_groups
from webapp.participation.bodies import Amount
from webapp.storage.models import Task

MAX_STROKES = 10_000
MAX_STROKE_POINTS = 50_000
MAX_COUNT = 9_999

_BOUNDED = msgspec.Meta(ge=-(10**15), le=10**15)
Number = Annotated[int, _BOUNDED] | Annotated[float, _BOUNDED]
Count = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]
Role = Literal["interior", "border", "curve", "isolated"]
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
    role: Role | None = None
    joins: Count | msgspec.UnsetType = msgspec.UNSET


class TrialBody(msgspec.Struct, gc=False, omit_defaults=True):
    """Strokes are [x, y, ms] in the stimulus's own coordinates, however it was turned."""

    groups: list[list[int]] | None = None
    count: Annotated[int, msgspec.Meta(ge=0, le=MAX_COUNT)] | None = None
    roles: list[Role] | None = None
    strokes: Annotated[list[Stroke], msgspec.Meta(max_length=MAX_STROKES)] = []
    actions: list[Action] = []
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
    if task == "count":
        if body.count is None:
            raise ValueError("this trial needs `count`, the number of groups")
        return [body.count]
    if task == "roles":
        if body.roles is None or len(body.roles) != dot_count:
            raise ValueError(f"this trial needs `roles`, one for each of its {dot_count} dots")
        return [ROLES.index(role) for role in body.roles]
    if body.groups is None:
        raise ValueError("this trial needs `groups`; send an empty list for none")
    labels = from_groups(body.groups, dot_count)
    if group_every_dot and (left := dot_count - sum(map(len, body.groups))):
        raise ValueError(f"every dot must be circled in this study, but {left} are not")
    return labels


def pack_answer(values: ArrayLike) -> bytes:
    return np.asarray(values, "<i2").tobytes()


def unpack_answers(answers: Sequence[bytes], task: Task) -> NDArray[np.int32]:
    """One or more answers to one stimulus: (m,) for counts, else (m, n)."""
    values = np.frombuffer(b"".join(answers), "<i2").astype(np.int32)
    return values if task == "count" else values.reshape(len(answers), -1)


def pack_body(raw: bytes) -> bytes:
    return zlib.compress(raw, 1)


def unpack_body(stored: bytes | None) -> TrialBody:
    """An imported trial may have no body, and release 0.1.0 kept unknown fields of any depth."""
    try:
        return TrialBody() if stored is None else _decode_body(zlib.decompress(stored))
    except (msgspec.DecodeError, RecursionError, zlib.error):
        return TrialBody()
