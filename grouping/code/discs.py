"""`max` surfaces. A region is a union of discs, so the heights at which pairs touch decide all."""

import math

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import inner, kernel
from grouping.hierarchy import Floats, Indices
from grouping.points import Points

# A dot's x, y, log peak and reach.
Spread = tuple[float, float, float, float]


def disc_trees(
    points: Points, log_peaks: Floats, reaches: Floats, powers: NDArray[np.int64], on_grid: bool
) -> tuple[Indices, Floats, Indices]:
    """Dendrograms of s surfaces: orders, heights, and the dot that each dot after the first met."""
    orders = np.empty(reaches.shape, np.int32)
    orders[:] = np.arange(len(points))
    heights, partners = np.full(reaches.shape, -np.inf), np.zeros(reaches.shape, np.int32)
    _grow_trees(points, log_peaks, reaches, powers, on_grid, orders, heights, partners)
    return orders, heights[:, 1:], partners[:, 1:]


@kernel
def _grow_trees(
    points: Points,
    log_peaks: Floats,
    reaches: Floats,
    powers: NDArray[np.int64],
    on_grid: bool,
    orders: Indices,
    heights: Floats,
    partners: Indices,
) -> None:
    """Prim's algorithm, in place. It visits dots in an order in which every group is a run."""
    for row in range(len(powers)):
        order, height, partner = orders[row], heights[row], partners[row]
        for done in range(1, len(points)):
            last, best = order[done - 1], done
            one = (points[last, 0], points[last, 1], log_peaks[row, last], reaches[row, last])
            for place in range(done, len(points)):
                dot = order[place]
                other = (points[dot, 0], points[dot, 1], log_peaks[row, dot], reaches[row, dot])
                distance = math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2)
                touch = -math.inf
                if not on_grid:
                    touch = _crossing(one, other, distance, powers[row])
                # Samples one step apart already touch, which bounds the height from above.
                elif (
                    distance < 3 or _crossing(one, other, distance - 1, powers[row]) > height[place]
                ):
                    touch = _touch_on_grid(one, other, powers[row])
                if touch > height[place]:
                    height[place], partner[place] = touch, last
                if height[place] > height[best]:
                    best = place
            order[done], order[best] = order[best], order[done]
            height[done], height[best] = height[best], height[done]
            partner[done], partner[best] = partner[best], partner[done]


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
    best = max(_log_spread(one, end_x, end_y, power), _log_spread(other, start_x, start_y, power))
    x, y = start_x, end_y
    while x != end_x + step_x and y != start_y - step_y:
        here = _log_spread(one, x, y, power)
        beyond = max(
            _log_spread(other, x + step_x * (x != end_x), y, power),
            _log_spread(other, x, y + step_y * (y != end_y), power),
        )
        best = max(best, min(here, beyond))
        if here >= beyond:
            x += step_x
        else:
            y -= step_y
    return best


@inner
def _log_spread(spread: Spread, x: float, y: float, power: int) -> float:
    dx, dy, reach = x - spread[0], y - spread[1], spread[3]
    squared = dx * dx + dy * dy
    return spread[2] - (squared / (reach * reach) if power == 2 else math.sqrt(squared) / reach)
