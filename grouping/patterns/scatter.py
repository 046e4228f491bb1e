"""Random dots with a minimum distance, from clustered through uniform to dispersed."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from grouping.points import Points

# Dots placed at random jam when their discs cover 54.7% of the field, and slow down well before.
MAX_COVERAGE = 0.4
TRIES_PER_DOT = 2_000
MAX_RIVALS = 30


def capacity(size: tuple[float, float], min_distance: float, integer: bool = False) -> float:
    """How many dots `scatter` can be relied on to place."""
    width, height = size
    if integer:
        reach = math.ceil(min_distance)
        rows = np.arange(-reach + 1, reach)
        blocked = np.sum(2 * np.ceil(np.sqrt(min_distance**2 - rows**2)) - 1)
        if blocked <= 1:
            return math.floor(0.9 * width * height)
        min_distance = max(min_distance, math.sqrt(blocked / math.pi))
    if min_distance <= 0:
        return math.inf
    return max(1, math.floor(MAX_COVERAGE * width * height / (math.pi * min_distance**2 / 4)))


def check_room(
    dot_count: int, size: tuple[float, float], min_distance: float, integer: bool = False
) -> None:
    room = capacity(size, min_distance, integer)
    if dot_count > room:
        raise ValueError(
            f"{dot_count:,} dots do not fit {min_distance:g} apart on a {size[0]:g} × {size[1]:g} "
            f"field: use at most {room:,.0f} dots, a smaller distance or a larger field"
        )


def scatter(
    dot_count: int,
    rng: np.random.Generator,
    size: tuple[float, float] = (80, 80),
    min_distance: float = 4,
    clustering: float = 0,
    integer: bool = False,
) -> Points:
    """Place (dot_count, 2) dots in [0, width) × [0, height).

    `clustering` runs from -1 to 1. At 0 every free position is equally likely. Above 0, dots are
    drawn around about √n centres, more tightly as it grows. Below 0, each dot is the most remote
    of several free positions, more of them as it falls.
    """
    if not -1 <= clustering <= 1:
        raise ValueError(f"clustering must be from -1 to 1, not {clustering:g}")
    check_room(dot_count, size, min_distance, integer)
    spacing = math.sqrt(size[0] * size[1] / max(dot_count, 1))
    placed = Placed(max(min_distance, spacing))
    proposals = _proposals(dot_count, rng, size, clustering, integer)
    rivals = 1 + round(max(-clustering, 0) ** 2 * MAX_RIVALS)
    while len(placed.dots) < dot_count:
        free: list[tuple[float, float, float]] = []
        for attempt in range(TRIES_PER_DOT):
            # A crowded cluster overflows into the open field.
            x, y = next(proposals)[attempt > TRIES_PER_DOT // 20]
            room = placed.room_at(x, y)
            if room >= min_distance and room > 0 and 0 <= x < size[0] and 0 <= y < size[1]:
                free.append((room, x, y))
            if len(free) == rivals or (free and attempt > 4 * rivals):
                break
        if not free:
            raise ValueError(
                f"only {len(placed.dots):,} of {dot_count:,} dots found room: "
                "use fewer dots, a smaller distance or a larger field"
            )
        placed.add(*max(free)[1:])
    return np.array(placed.dots, np.float64).reshape(-1, 2)


def _proposals(
    dot_count: int,
    rng: np.random.Generator,
    size: tuple[float, float],
    clustering: float,
    integer: bool,
) -> Iterator[list[list[float]]]:
    """Endless pairs of positions: one from the wanted distribution, and one uniform."""
    centre_count = max(2, round(math.sqrt(dot_count) * 0.8))
    centres = (0.1 + 0.8 * rng.random((centre_count, 2))) * size
    reach = math.sqrt(size[0] * size[1] / centre_count)
    while True:
        pairs = rng.random((64, 2, 2)) * size
        if clustering > 0:
            spread = reach * 0.08 / clustering
            around = rng.choice(centres, 64) + rng.normal(0, spread, (64, 2))
            inside = ((around >= 0) & (around < size)).all(axis=1)
            pairs[inside, 0] = around[inside]
        yield from (np.floor(pairs) if integer else pairs.round(3)).tolist()


class Placed:
    """The dots so far, in square cells so that a look-up costs the same at any size."""

    def __init__(self, cell: float) -> None:
        self.cell = cell
        self.dots: list[tuple[float, float]] = []
        self.nearby: dict[tuple[float, float], list[tuple[float, float]]] = defaultdict(list)

    def add(self, x: float, y: float) -> None:
        self.dots.append((x, y))
        for column in (-1, 0, 1):
            for row in (-1, 0, 1):
                self.nearby[x // self.cell + column, y // self.cell + row].append((x, y))

    def room_at(self, x: float, y: float) -> float:
        others = self.nearby.get((x // self.cell, y // self.cell), ())
        return min((math.dist((x, y), other) for other in others), default=2 * self.cell)
