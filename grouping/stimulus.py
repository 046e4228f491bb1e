"""A pattern of dots as a study shows it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grouping.points import Points

Box = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True, eq=False)
class Stimulus:
    """`factors` are what the design varies between patterns, such as their `set`."""

    name: str
    points: Points
    factors: Mapping[str, str] = field(default_factory=dict, kw_only=True)
