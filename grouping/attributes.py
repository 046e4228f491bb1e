"""How a dot can look, and the checks that each value passes."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

SHAPES = ("circle", "square", "diamond", "triangle", "cross", "bar")
SMALLEST, LARGEST = 0.1, 10
WHITE = "#ffffff"


@lru_cache(maxsize=4_096)
def as_colour(text: str) -> str:
    """`#rrggbb`, from any opaque colour of CSS."""
    from PIL.ImageColor import getrgb  # most patterns have no colours, and start sooner

    try:
        red, green, blue, *alpha = getrgb(text.strip())
        if alpha in ([], [255]) and max(red, green, blue) <= 255:
            return f"#{red:02x}{green:02x}{blue:02x}"
    except ValueError:
        pass
    raise ValueError("give an opaque colour, such as red or #d55e00")


def as_size(size: float) -> float:
    if not SMALLEST <= size <= LARGEST:
        raise ValueError(f"give a size from {SMALLEST} to {LARGEST}, where 1 is the usual one")
    return size


def as_shape(text: str) -> str:
    if (shape := text.strip().lower()) not in SHAPES:
        raise ValueError(f"give one of the shapes {', '.join(SHAPES)}")
    return shape


def as_orientation(degrees: float) -> float:
    if not math.isfinite(degrees):
        raise ValueError("give an angle in degrees")
    return degrees


# Each attribute's check, and whether it takes a number.
ATTRIBUTES: dict[str, tuple[Callable[[Any], Any], bool]] = {
    "colour": (as_colour, False),
    "size": (as_size, True),
    "shape": (as_shape, False),
    "orientation": (as_orientation, True),
}


def ink_on(background: str) -> str:
    """The colour of dots that have none of their own."""
    red, green, blue = bytes.fromhex(background[1:])
    return "#111111" if 0.299 * red + 0.587 * green + 0.114 * blue >= 128 else WHITE
