"""What a study file says of patterns beyond their dots' positions."""

from numbers import Integral
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from analysis.files.dot_columns import COLUMNS, LOOK_COLUMNS
from analysis.files.layout import column_name
from grouping.attributes import ATTRIBUTES, as_colour, as_orientation, as_shape, as_size
from grouping.stimulus import RESERVED_NAMES, Stimulus
from webapp.definition.parts import Name, Part

MAX_DOTS = 5_000
MAX_FACTORS = 24


def as_level(value: Any) -> Any:
    """A number as its shortest text."""
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value) if isinstance(value, Integral) else value


def _unreserved(name: str) -> str:
    if column_name(name) != name:
        raise ValueError(f"a factor's name becomes a column's: write it as {column_name(name)!r}")
    if name in (*RESERVED_NAMES, *COLUMNS, *LOOK_COLUMNS):
        raise ValueError("dotlab's own tables have a column of this name: choose another")
    return name


Colour = Annotated[Name, AfterValidator(as_colour)]
Level = Annotated[Name, BeforeValidator(as_level)]
Factors = Annotated[
    dict[Annotated[Name, AfterValidator(_unreserved)], Level], Field(max_length=MAX_FACTORS)
]


class Look(Part):
    colour: list[Colour] = Field([], max_length=MAX_DOTS, fail_fast=True)
    """Such as red or #d55e00."""
    size: list[Annotated[float, AfterValidator(as_size)]] = Field(
        [], max_length=MAX_DOTS, fail_fast=True
    )
    """Multiples of the study's dot size."""
    shape: list[Annotated[str, AfterValidator(as_shape)]] = Field(
        [], max_length=MAX_DOTS, fail_fast=True
    )
    """circle, square, diamond, triangle, cross or bar."""
    orientation: list[Annotated[float, AfterValidator(as_orientation)]] = Field(
        [], max_length=MAX_DOTS, fail_fast=True
    )
    """In degrees, clockwise."""

    @property
    def attributes(self) -> dict[str, list[Any]]:
        return {name: values for name in ATTRIBUTES if (values := getattr(self, name))}


class Details(Look):
    """Of one given pattern: its factors, and a value of each attribute for each dot."""

    factors: Factors = Field({})
    """Named values, such as `kind: clustered`."""


def as_given(stimuli: dict[str, Stimulus]) -> dict[str, Any]:
    """A set's `patterns` and `details`."""
    details = {}
    for name, each in stimuli.items():
        factors = {factor: level for factor, level in each.factors.items() if factor != "set"}
        if own := {**each.attributes, **({"factors": factors} if factors else {})}:
            details[name] = own
    patterns = {name: each.points.tolist() for name, each in stimuli.items()}
    return {"patterns": patterns, "details": details}
