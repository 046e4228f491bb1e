"""`max` surfaces. A region is a union of discs, so the heights at which pairs touch decide all."""

import math

import numpy as np
from numpy.typing import NDArray

from grouping.code.spreads import Spreads
from grouping.compiled import inner, kernel
from grouping.hierarchy import Floats, Indices
from grouping.points import Points

# A dot's x, y, log peak and reach.
Spread = tuple[float, float, float, float]


def disc_trees(spreads: Spreads, on_grid: bool) -> tuple[Indices, Floats, Indices]:
    """Dendrograms of s surfaces: orders, heights, and the dot that each one first touches."""
    count, size = spreads.reaches.shape
    orders, heights = np.empty((count, size), np.int32), np.empty((count, size - 1))
    partners, scratch = np.zeros((count, size), np.int32), np.empty((3, size))
    _grow_trees(*spreads.arrays, on_grid, scratch, orders, heights, partners)
    return orders, heights, partners


@kernel
def _grow_trees(
    points: Points,
    log_peaks: Floats,
    reaches: Floats,
    powers: NDArray[np.int64],
    on_grid: bool,
    scratch: Floats,
    orders: Indices,
    heights: Floats,
    partners: Indices,
) -> None:
    """Prim's algorithm, which takes dots in an order in which every group is a run.

    On a grid, `hoped` only bounds a dot's height from above. Just the leading dot has its bound
    replaced by the `exact` height, against the dots taken since it was last `checked`.
    """

    def spread(dot: int, row: int) -> Spread:
        return points[dot, 0], points[dot, 1], log_peaks[row, dot], reaches[row, dot]

    hoped, exact, checked = scratch[0], scratch[1], scratch[2]
    for row in range(len(powers)):
        order, partner, power = orders[row], partners[row], powers[row]
        for dot in range(len(points)):
            order[dot], hoped[dot], exact[dot], checked[dot] = dot, -math.inf, -math.inf, 0
        for done in range(1, len(points)):
            last = spread(order[done - 1], row)
            for place in range(done, len(points)):
                dot = order[place]
                hope = _hope(last, spread(dot, row), power, on_grid)
                if hope > hoped[dot]:
                    hoped[dot], partner[dot] = hope, order[done - 1]
            while True:
                best = done
                for place in range(done, len(points)):
                    best = place if hoped[order[place]] > hoped[order[best]] else best
                dot = order[best]
                if not on_grid or hoped[dot] == exact[dot]:
                    break
                leader = spread(dot, row)
                height = max(exact[dot], _touch_on_grid(spread(partner[dot], row), leader, power))
                for place in range(int(checked[dot]), done):
                    taken = spread(order[place], row)
                    if (
                        order[place] != partner[dot]
                        and _hope(taken, leader, power, on_grid) > height
                    ):
                        height = max(height, _touch_on_grid(taken, leader, power))
                hoped[dot], exact[dot], checked[dot] = height, height, done
            order[done], order[best], heights[row, done - 1] = dot, order[done], hoped[dot]


@inner
def _hope(one: Spread, other: Spread, power: int, on_grid: bool) -> float:
    """The height at which two discs touch or, on a grid, a quick upper bound on it."""
    dx, dy = one[0] - other[0], one[1] - other[1]
    distance = math.sqrt(dx * dx + dy * dy)
    if on_grid and distance < 3:
        return _touch_on_grid(one, other, power)
    # Samples one step apart already touch.
    return _crossing(one, other, distance - on_grid, power)


@inner
def _crossing(one: Spread, other: Spread, distance: float, power: int) -> float:
    """The log height at which two discs' radii sum to `distance`.

    No spread is wider than its dot's distance to any other, so none buries another's peak.
    """
    (_, _, peak, reach), (_, _, other_peak, other_reach) = one, other
    if power == 1:
        return (peak * reach + other_peak * other_reach - distance) / (reach + other_reach)
    if distance == 0:
        return peak
    lead = peak - other_peak
    root = math.sqrt(distance * distance + lead * (other_reach - reach) * (other_reach + reach))
    radius = (distance * distance + lead * other_reach * other_reach) / (
        distance * reach + other_reach * root
    )
    return peak - radius * radius


@inner
def _touch_on_grid(one: Spread, other: Spread, power: int) -> float:
    """The log height at which two sampled discs hold 4-adjacent samples.

    Within the rectangle between the dots, one spread falls and the other rises along both axes. So
    a staircase from a free corner passes the best place.
    """
    start_x, start_y = np.rint(one[0]), np.rint(one[1])
    end_x, end_y = np.rint(other[0]), np.rint(other[1])
    step_x, step_y = math.copysign(1.0, end_x - start_x), math.copysign(1.0, end_y - start_y)
    best = max(
        _log_spread(one, _squared(one, end_x, end_y), power),
        _log_spread(other, _squared(other, start_x, start_y), power),
    )
    x, y = start_x, end_y
    while x != end_x + step_x and y != start_y - step_y:
        next_x, next_y = x if x == end_x else x + step_x, y if y == end_y else y + step_y
        here = _log_spread(one, _squared(one, x, y), power)
        beyond = _log_spread(
            other, min(_squared(other, next_x, y), _squared(other, x, next_y)), power
        )
        best = max(best, min(here, beyond))
        if here >= beyond:
            x += step_x
        else:
            y -= step_y
    return best


@inner
def _squared(spread: Spread, x: float, y: float) -> float:
    return (x - spread[0]) * (x - spread[0]) + (y - spread[1]) * (y - spread[1])


@inner
def _log_spread(spread: Spread, squared: float, power: int) -> float:
    sharpness = 1 / spread[3]
    return spread[2] - sharpness * (sharpness * squared if power == 2 else math.sqrt(squared))
