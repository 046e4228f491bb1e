"""Sets of stimuli: generated from a seed, or given dot by dot."""

from itertools import product
from math import prod
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from grouping.attributes import WHITE
from grouping.patterns.designed import DIRECTIONS
from grouping.patterns.scatter import check_room
from grouping.patterns.structured import KINDS
from webapp.definition.explaining import plain_message
from webapp.definition.looks import MAX_DOTS, Colour, Details, Factors, Level, Look, as_level
from webapp.definition.parts import Name, Part, repeated

MAX_PATTERNS = 20_000
MAX_STUDY_DOTS = 1_000_000
DEFAULT_FIELD = (80.0, 80.0)
FEWEST_PRACTICE_DOTS = 9
MAX_CELLS = 500
# The generators that have settings: what each makes, and the settings that can be crossed.
ADJUSTABLE = {
    "random": ("Random dots, from dispersed to clustered", ("min_distance", "clustering")),
    "clusters": (
        "Round clusters of given sizes and spread",
        ("clusters", "spread", "min_distance"),
    ),
    "dot-lattice": ("A lattice at a random orientation, in a round aperture", ("ratio", "angle")),
    "rows": (
        "Rows in which proximity and similarity agree or compete",
        ("rows", "group_size", "ratio", "similarity"),
    ),
}
GENERATORS = {name: summary for name, (summary, _) in ADJUSTABLE.items()} | KINDS

Coordinate = Annotated[float, Field(ge=-1e12, le=1e12)]
Dots = Annotated[
    list[tuple[Coordinate, Coordinate]], Field(min_length=1, max_length=MAX_DOTS, fail_fast=True)
]
Length = Annotated[float, Field(ge=1, le=100_000)]


class StimulusSet(Part):
    name: Name
    """Conditions choose sets by this name. Generated patterns are called NAME-DOTS-NUMBER."""
    generator: str | None = None
    """Such as `random`, `clusters` or `ring`. Leave it out to give `patterns`."""
    dots: list[Annotated[int, Field(ge=1, le=MAX_DOTS)]] = Field([], max_length=200)
    """The sizes to generate, in dots."""
    count: int = Field(1, ge=1, le=MAX_PATTERNS)
    """How many patterns to generate at each size."""
    field: tuple[Length, Length] | None = None
    """Width and height of the area shown. Generated sets default to 80 × 80. Given patterns
    default to their own extent, so that each fills the screen."""
    min_distance: float = Field(4, ge=0, le=100_000)
    """For `random` and `clusters`: no two dots are closer than this."""
    clustering: float = Field(0, ge=-1, le=1)
    """For `random`: from -1 (dispersed) through 0 (uniform) to 1 (tightly clustered)."""
    integer: bool = False
    """For `random`: put dots on whole-number positions."""
    clusters: int = Field(3, ge=1, le=100)
    """For `clusters`: how many there are."""
    cluster_sizes: list[Annotated[float, Field(gt=0, le=MAX_DOTS)]] = Field([], max_length=100)
    """For `clusters`: each one's share of the dots, such as [1, 1, 2]. Equal, if empty."""
    spread: float = Field(5, gt=0, le=100_000)
    """For `clusters`: the standard deviation of a cluster's dots, which lie within two."""
    ratio: float = Field(1.25, ge=1, le=10)
    """For `dot-lattice` and `rows`: the longer spacing, as a multiple of the shorter."""
    angle: float = Field(90, ge=45, le=90)
    """For `dot-lattice`: the angle between its sides, in degrees."""
    rows: int = Field(1, ge=1, le=100)
    """For `rows`: how many there are."""
    group_size: int = Field(2, ge=2, le=100)
    """For `rows`: the dots between two wide gaps."""
    similarity: Literal["compete", "agree", "none"] = "compete"
    """For `rows`: whether like dots straddle the wide gaps, lie between them, or all are alike."""
    cross: dict[Name, Annotated[list[Level], Field(min_length=1, max_length=50)]] = Field(
        {}, max_length=4
    )
    """Lists of values for the generator's settings. Each combination gets its own patterns."""
    look: Look = Field(default_factory=Look)
    """Colours, sizes, shapes and orientations for a generator to deal out evenly."""
    look_by: Literal["dot", "group"] = "dot"
    """Whether they are dealt to single dots, or to the generator's groups."""
    seed: int = Field(1, ge=0, lt=2**63)
    """The same name and seed give the same patterns."""
    patterns: dict[Name, Dots] = Field({}, max_length=MAX_PATTERNS)
    """Given patterns: for each name, a list of [x, y], with y pointing down."""
    details: dict[Name, Details] = Field({}, max_length=MAX_PATTERNS)
    """For given patterns, by name: their factors, and their dots' attributes."""
    factors: Factors = Field({})
    """Named values for all its patterns, such as `kind: clustered`."""
    background: Colour = WHITE
    """The colour of the field."""
    practice: bool = False
    """Use its patterns for practice, in place of the built-in ones, and not in the study."""

    @property
    def sizes(self) -> list[int]:
        """The number of dots in each pattern."""
        if self.generator is None:
            return [len(dots) for dots in self.patterns.values()]
        return [size for size in self.dots for _ in range(self.count * self._cell_count)]

    @property
    def most_dots(self) -> int:
        return max(self.dots if self.generator else map(len, self.patterns.values()))

    @property
    def factor_names(self) -> set[str]:
        """Those that every one of its patterns has."""
        made = {"clusters": ["clusters"], "dot-lattice": DIRECTIONS}.get(self.generator or "", ())
        given = [set(self.details.get(name, Details()).factors) for name in self.patterns]
        return {"dots", *self.factors, *self.cross, *made, *set.intersection(*given or [set()])}

    def cells(self) -> list[tuple["StimulusSet", dict[str, str]]]:
        """Each combination of the crossed values: as a set with those settings, and as factors."""
        if not self.cross:
            return [(self, {})]
        settings, found = self.model_dump(exclude={"cross"}), []
        for values in product(*self.cross.values()):
            cell = StimulusSet.model_validate(settings | dict(zip(self.cross, values, strict=True)))
            found.append((cell, {name: as_level(getattr(cell, name)) for name in self.cross}))
        return found

    @property
    def _cell_count(self) -> int:
        return prod(map(len, self.cross.values()))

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
        elif self.generator not in GENERATORS:
            raise ValueError(f"unknown generator: choose from {', '.join(GENERATORS)}")
        elif not self.dots or repeated(map(str, self.dots)):
            raise ValueError("list each size once under dots, such as [10, 20]")
        elif len(self.dots) * self.count * self._cell_count > MAX_PATTERNS:
            raise ValueError(f"a study holds at most {MAX_PATTERNS:,} patterns: lower the count")
        elif self.generator == "random" and not self.cross:
            check_room(max(self.dots), self.field or DEFAULT_FIELD, self.min_distance, self.integer)
        self._check_cross()
        self._check_looks()
        return self

    def _check_cross(self) -> None:
        crossable = ADJUSTABLE.get(self.generator or "", ("", ()))[1]
        for name in self.cross.keys() - set(crossable):
            offered = ", ".join(crossable) or "nothing"
            raise ValueError(f"{name} cannot be crossed here: this set has {offered} to cross")
        if self.cluster_sizes and "clusters" in self.cross:
            raise ValueError(
                "cluster_sizes fixes the number of clusters: leave it out to cross them"
            )
        if self._cell_count > MAX_CELLS:
            raise ValueError(f"cross at most {MAX_CELLS} combinations")
        try:
            cells = [str(factors) for _, factors in self.cells()]
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(
                ": ".join(["under cross", *map(str, first["loc"]), plain_message(first)])
            ) from None
        if repeated(cells):
            raise ValueError("under cross, list each value once")

    def _check_looks(self) -> None:
        if self.generator is None and self.look.attributes:
            raise ValueError(
                "only a generator deals out a look: give your own dots theirs in columns"
            )
        if self.generator == "random" and self.look_by == "group":
            raise ValueError(
                "random dots have no groups to deal a look to: use the generator clusters"
            )
        for name, details in self.details.items():
            if name not in self.patterns:
                raise ValueError(f"there are details for {name!r}, but no such pattern")
            for attribute, values in details.attributes.items():
                if len(values) != len(self.patterns[name]):
                    raise ValueError(f"give {name!r} one {attribute} for each of its dots")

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
