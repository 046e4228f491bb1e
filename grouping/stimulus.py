"""A pattern of dots as a study shows it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike

from grouping.points import Points, as_points

Box = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True, eq=False)
class Stimulus:
    """`attributes` say how the dots look, with a value for each dot.

    `factors` are what the design varies between patterns, such as their `set`.
    """

    name: str
    points: Points
    _: KW_ONLY
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    factors: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        """Of all that a person or a model can see."""
        look = json.dumps(self.attributes, sort_keys=True).encode()
        return hashlib.sha256(look + self.points.astype("<f8").tobytes()).hexdigest()


def as_stimulus(dots: Stimulus | ArrayLike) -> Stimulus:
    return dots if isinstance(dots, Stimulus) else Stimulus("", as_points(dots))
