"""A pattern of dots as a study shows it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike

from grouping.attributes import WHITE, ink_on
from grouping.points import Points, as_points

Box = tuple[float, float, float, float]  # left, top, width, height
RESERVED_NAMES = (
    "participant", "stimulus", "presentation", "trial", "task", "model", "set", "dots", "block",
    "exposure", "transform", "condition", "version", "left", "top", "width", "height", "background",
)  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class Stimulus:
    """`attributes` say how the dots look, with a value for each dot.

    A `size` is a multiple of the usual one, and an `orientation` is in degrees, clockwise.
    `factors` are what the design varies between patterns, such as their `set`.
    """

    name: str
    points: Points
    _: KW_ONLY
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    background: str = WHITE
    factors: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {len(self.points):,} dots>"

    @cached_property
    def digest(self) -> str:
        """Of all that a person or a model can see."""
        look = json.dumps([self.attributes, self.background], sort_keys=True).encode()
        return hashlib.sha256(look + self.points.astype("<f8").tobytes()).hexdigest()

    @property
    def varied(self) -> list[str]:
        """The attributes in which its dots differ."""
        return [name for name, values in self.attributes.items() if len(set(values)) > 1]

    @property
    def is_plain(self) -> bool:
        return not self.attributes and self.background == WHITE

    def each(self, attribute: str) -> Sequence[Any]:
        """Every dot's value, or the usual one."""
        usual = {"colour": ink_on(self.background), "size": 1, "shape": "circle", "orientation": 0}
        return self.attributes.get(attribute) or [usual[attribute]] * len(self.points)


def factor_name(name: str) -> str:
    """A factor's column must not be taken for one of those that stand beside it."""
    return f"pattern_{name}" if name in RESERVED_NAMES else name


def as_stimulus(dots: Stimulus | ArrayLike) -> Stimulus:
    return dots if isinstance(dots, Stimulus) else Stimulus("", as_points(dots))
