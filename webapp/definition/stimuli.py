"""Sets of stimuli: generated from a seed, or given dot by dot."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from grouping.patterns.scatter import check_room
from grouping.patterns.structured import KINDS
from webapp.definition.parts import Name, Part, repeated

MAX_DOTS = 5_000
MAX_PATTERNS = 20_000
MAX_STUDY_DOTS = 1_000_000
DEFAULT_FIELD = (80.0, 80.0)

Coordinate = Annotated[float, Field(ge=-1e12, le=1e12)]
Dots = Annotated[
    list[tuple[Coordinate, Coordinate]], Field(min_length=1, max_length=MAX_DOTS, fail_fast=True)
]
Length = Annotated[float, Field(ge=1, le=100_000)]


class StimulusSet(Part):
    name: Name
    """Conditions choose sets by this name. Generated patterns are called NAME-DOTS-NUMBER."""
    generator: str | None = None
    """`random`, or a structured kind such as `ring`. Leave it out to give `patterns`."""
    dots: list[Annotated[int, Field(ge=1, le=MAX_DOTS)]] = Field([], max_length=200)
    """The sizes to generate, in dots."""
    count: int = Field(1, ge=1, le=MAX_PATTERNS)
    """How many patterns to generate at each size."""
    field: tuple[Length, Length] | None = None
    """Width and height of the area shown. Generated sets default to 80 × 80. Given patterns
    default to their own extent, so that each fills the screen."""
    min_distance: float = Field(4, ge=0, le=100_000)
    """For `random`: no two dots are closer than this."""
    clustering: float = Field(0, ge=-1, le=1)
    """For `random`: from -1 (dispersed) through 0 (uniform) to 1 (tightly clustered)."""
    integer: bool = False
    """For `random`: put dots on whole-number positions."""
    seed: int = Field(1, ge=0, lt=2**63)
    """The same name and seed give the same patterns."""
    patterns: dict[Name, Dots] = Field({}, max_length=MAX_PATTERNS)
    """Given patterns: for each name, a list of [x, y], with y pointing down."""

    @property
    def sizes(self) -> list[int]:
        """The number of dots in each pattern."""
        if self.generator is None:
            return [len(dots) for dots in self.patterns.values()]
        return [size for size in self.dots for _ in range(self.count)]

    def lies_within(self, width: float, height: float) -> bool:
        if self.generator is not None:
            own_width, own_height = self.field or DEFAULT_FIELD
            return own_width <= width and own_height <= height
        return all(
            0 <= x < width and 0 <= y < height for dots in self.patterns.values() for x, y in dots
        )

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if (self.generator is None) == (not self.patterns):
            raise ValueError("give either a generator or patterns")
        if self.generator is None:
            self._check_inside_field()
        elif self.generator not in ("random", *KINDS):
            raise ValueError(f"unknown generator: choose from random, {', '.join(KINDS)}")
        elif not self.dots or repeated(map(str, self.dots)):
            raise ValueError("list each size once under dots, such as [10, 20]")
        elif len(self.dots) * self.count > MAX_PATTERNS:
            raise ValueError(f"a study holds at most {MAX_PATTERNS:,} patterns: lower the count")
        elif self.generator == "random":
            check_room(max(self.dots), self.field or DEFAULT_FIELD, self.min_distance, self.integer)
        return self

    def _check_inside_field(self) -> None:
        if self.field is None:
            return
        width, height = self.field
        for name, dots in self.patterns.items():
            for x, y in dots:
                if not (0 <= x <= width and 0 <= y <= height):
                    raise ValueError(
                        f"the dot at {x:g}, {y:g} of {name} lies outside the {width:g} × "
                        f"{height:g} field: enlarge the field, or leave it out"
                    )
