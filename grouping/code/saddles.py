"""Continuous `add` surfaces: find the saddles between hills, and climb from each to both sides.

Every link that this finds is a real path on the surface, so a missed saddle can only make a merge
late. All heights are logs. The functions share one file because Numba's cache watches only that.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import inner, kernel
from grouping.hierarchy import Floats

# A term this far below the largest changes the sum by less than the tolerance for ties.
NEGLIGIBLE = 28.0
X, Y, LOG_PEAK, SHARPNESS, TERM = range(5)
NODES, PAIRS, LINKS = range(3)
ZONE_RADIUS, ZONE_DOTS = 2, 3
# A spread falls as exp(−distance^power).
LAPLACE, NORMAL = 1, 2

# Lengths below are in strides: the distance over which a probe's derivatives can be trusted.
# Climbing to a hilltop. The longest step shrinks after a descent, and grows back after a rise.
CLIMB_STEPS = 200
CLIMB_TRUST = 0.3
CLIMB_SHRINKING, CLIMB_GROWTH = 4, 2
SHORTEST_CLIMB = 1e-3
SAME_HILLTOP = 0.02

# Finding the lowest point of a segment, which only has to be near enough to start from.
VALLEY_STEPS = 40
VALLEY_DECREMENT = 1e-2  # slope² / curvature: twice the fall in log height that is left
VALLEY_FALL = 1e-3  # the most that the log height can still fall within the bracket

# Finding a saddle. The longest step shrinks whenever the search turns back.
SADDLE_STEPS = 30
SADDLE_TRUST = 0.4
SADDLE_SHRINKING = 0.6
SADDLE_DECREMENT = 1e-9  # as for valleys, and no more than the tolerance for ties
OFF_SADDLE = 0.05

# A Laplace spread's point. Its tilt is the other dots' slope there, over its own.
OFF_POINT = 0.02  # in reaches of that spread
SADDLE_BESIDE_TILT = 0.7
LEAST_SLACK = 1e-9  # keeps a search from starting on the point itself
FIND_POINTS, CLIMB, CROSS_BESIDE_POINTS = range(3)

Integers = NDArray[np.int64]


class Field(NamedTuple):
    """A surface, with the dots that matter in a zone around the last place probed."""

    dots: Floats  # (4, n): X, Y, LOG_PEAK and SHARPNESS, which is 1 / reach
    near: Floats  # (5, n): the same for the zone's dots, and scratch space
    indices: Integers  # (n,): which dots those are
    zone: Floats  # its x, y, radius and number of dots
    power: int


class Search(NamedTuple):
    """What is known so far. The first n nodes are the dots, and the rest are hilltops."""

    places: Floats  # each node's x and y
    tops: Integers  # the hilltop that each node climbs to, or -1
    pairs: Integers  # two nodes to look between, and the first one's previous pair
    newest: Integers  # each node's latest pair, or -1
    links: Floats  # two nodes, and a height that connects them: n - 1 known, then each dot's own
    counts: Integers  # of NODES, PAIRS and LINKS


class Probe(NamedTuple):
    """The surface at one place."""

    height: float
    gx: float
    gy: float
    xx: float
    xy: float
    yy: float
    bound: float  # no line from here curves down more than this
    stride: float  # how far these derivatives can be trusted
    tip: float  # the slope all round that Laplace spreads centred just here add
    strongest: int
    in_reach: bool  # the line to the strongest dot never dips below here


@inner
def _gather(field: Field, x: float, y: float) -> None:
    """Move the zone to (x, y), and list the dots that matter anywhere in it."""
    dots, near, indices, zone, power = field
    floor, count = -math.inf, 0
    for dot in range(dots.shape[1]):
        dx, dy = dots[X, dot] - x, dots[Y, dot] - y
        distance = math.sqrt(dx * dx + dy * dy)
        far = (distance + zone[ZONE_RADIUS]) * dots[SHARPNESS, dot]
        close = (
            (distance - zone[ZONE_RADIUS]) * dots[SHARPNESS, dot]
            if distance > zone[ZONE_RADIUS]
            else 0.0
        )
        least = dots[LOG_PEAK, dot] - (far * far if power == NORMAL else far)
        floor = least if least > floor else floor
        near[TERM, dot] = dots[LOG_PEAK, dot] - (close * close if power == NORMAL else close)
    for dot in range(dots.shape[1]):
        if near[TERM, dot] >= floor - NEGLIGIBLE:
            for row in range(TERM):
                near[row, count] = dots[row, dot]
            indices[count] = dot
            count += 1
    zone[X], zone[Y], zone[ZONE_DOTS] = x, y, count


@inner
def _probe(field: Field, x: float, y: float) -> Probe:
    _, near, indices, zone, power = field
    if not abs(x - zone[X]) + abs(y - zone[Y]) <= zone[ZONE_RADIUS]:
        _gather(field, x, y)
    top, strongest = -math.inf, 0
    for dot in range(int(zone[ZONE_DOTS])):
        dx, dy = near[X, dot] - x, near[Y, dot] - y
        squared = (dx * dx + dy * dy) * near[SHARPNESS, dot] * near[SHARPNESS, dot]
        near[TERM, dot] = near[LOG_PEAK, dot] - (squared if power == NORMAL else math.sqrt(squared))
        if near[TERM, dot] > top:
            top, strongest = near[TERM, dot], dot
    total = gx = gy = xx = xy = yy = bound = cusp = tip = 0.0
    for dot in range(int(zone[ZONE_DOTS])):
        if near[TERM, dot] < top - NEGLIGIBLE:
            continue
        weight, sharpness = math.exp(near[TERM, dot] - top), near[SHARPNESS, dot]
        dx, dy = near[X, dot] - x, near[Y, dot] - y
        total += weight
        if power == NORMAL:
            pull = 2 * sharpness * sharpness
            radial = pull * pull
        elif dx != 0 or dy != 0:
            inverse = 1 / math.sqrt(dx * dx + dy * dy)
            pull = sharpness * inverse
            radial = pull * (pull + inverse * inverse)
            cusp = weight * pull if dot == strongest else cusp
        else:
            tip += weight * sharpness
            continue
        bound += weight * pull
        gx, gy = gx + weight * pull * dx, gy + weight * pull * dy
        radial *= weight
        xx, xy, yy = xx + radial * dx * dx, xy + radial * dx * dy, yy + radial * dy * dy
    dx, dy = near[X, strongest] - x, near[Y, strongest] - y
    squared = dx * dx + dy * dy
    in_reach = gx * dx + gy * dy >= (bound - cusp) * squared / 2
    gx, gy, bound = gx / total, gy / total, bound / total
    xx, xy, yy = xx / total - bound - gx * gx, xy / total - gx * gy, yy / total - bound - gy * gy
    stride = math.sqrt(4 * squared if power == LAPLACE and 4 * squared * bound < 1 else 1 / bound)
    height = top + math.log(total)
    return Probe(
        height, gx, gy, xx, xy, yy, bound, stride, tip / total, indices[strongest], in_reach
    )


@inner
def _axes(probe: Probe) -> tuple[float, float, float, float]:
    """The larger and the smaller curvature, and the direction of the larger."""
    mean, half = (probe.xx + probe.yy) / 2, (probe.xx - probe.yy) / 2
    radius = math.sqrt(half * half + probe.xy * probe.xy)
    ux, uy = (half + radius, probe.xy) if half > 0 else (probe.xy, radius - half)
    length = math.sqrt(ux * ux + uy * uy)
    if length == 0:
        return mean, mean, 1.0, 0.0
    return mean + radius, mean - radius, ux / length, uy / length


@inner
def _newton(slope: float, curvature: float, limit: float) -> float:
    """The step to the top of a parabola that curves down by `curvature`, at most `limit` long."""
    return slope / curvature if abs(slope) < curvature * limit else math.copysign(limit, slope)


@inner
def _climb(field: Field, search: Search, x: float, y: float) -> int:
    """The hilltop that a path from (x, y) reaches without descending. A new one is added."""
    here, trust = _probe(field, x, y), CLIMB_TRUST
    for _ in range(CLIMB_STEPS):
        if here.in_reach and search.tops[here.strongest] >= 0:
            return int(search.tops[here.strongest])
        larger, smaller, ux, uy = _axes(here)
        along = _newton(here.gx * ux + here.gy * uy, -larger, trust * here.stride)
        across = _newton(here.gy * ux - here.gx * uy, -smaller, trust * here.stride)
        if not abs(along) + abs(across) > SHORTEST_CLIMB * here.stride:
            break
        dx, dy = along * ux - across * uy, along * uy + across * ux
        # The mean-shift step never crosses a valley, and is the longer one far from any dot.
        shift_x, shift_y = here.gx / here.bound, here.gy / here.bound
        if shift_x * shift_x + shift_y * shift_y > dx * dx + dy * dy:
            dx, dy = shift_x, shift_y
        there = _probe(field, x + dx, y + dy)
        if there.height > here.height:
            x, y, here = x + dx, y + dy, there
            trust = CLIMB_GROWTH * trust if trust < CLIMB_TRUST else trust
        elif trust < SHORTEST_CLIMB:
            break
        else:
            trust /= CLIMB_SHRINKING
    new = int(search.counts[NODES])
    for node in range(len(field.indices), new):
        apart = abs(search.places[node, X] - x) + abs(search.places[node, Y] - y)
        if apart < SAME_HILLTOP * here.stride:
            return node
    search.places[new, X], search.places[new, Y], search.tops[new] = x, y, new
    search.counts[NODES] += 1
    return new


@inner
def _lowest_between(field: Field, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    """A lowest point on the segment from (x, y) by (dx, dy): Newton's method, kept in a bracket."""
    low, high, share = 0.0, 1.0, 0.5
    for _ in range(VALLEY_STEPS):
        here = _probe(field, x + share * dx, y + share * dy)
        slope = here.gx * dx + here.gy * dy
        curvature = here.xx * dx * dx + 2 * here.xy * dx * dy + here.yy * dy * dy
        low, high = (share, high) if slope < 0 else (low, share)
        share -= slope / curvature
        if not low <= share <= high:
            share = (low + high) / 2
        if slope * slope < VALLEY_DECREMENT * curvature or abs(slope) * (high - low) < VALLEY_FALL:
            break
    return x + share * dx, y + share * dy


@inner
def _cross(field: Field, search: Search, x: float, y: float) -> tuple[int, int]:
    """Find a saddle near (x, y), and link and return the hilltops on its two sides, else -1."""
    trust, last_x, last_y = SADDLE_TRUST, 0.0, 0.0
    for _ in range(SADDLE_STEPS):
        here = _probe(field, x, y)
        larger, smaller, ux, uy = _axes(here)
        slope_along, slope_across = here.gx * ux + here.gy * uy, here.gy * ux - here.gx * uy
        along = _newton(-slope_along, larger, trust * here.stride)
        across = _newton(slope_across, -smaller, trust * here.stride)
        dx, dy = along * ux - across * uy, along * uy + across * ux
        x, y = x + dx, y + dy
        remaining = slope_along * slope_along / larger - slope_across * slope_across / smaller
        if larger > 0 > smaller and remaining < SADDLE_DECREMENT:
            step = OFF_SADDLE * here.stride
            left = _climb(field, search, x - step * ux, y - step * uy)
            right = _climb(field, search, x + step * ux, y + step * uy)
            _link(search, left, right, here.height + (here.gx * dx + here.gy * dy) / 2)
            return left, right
        if dx * last_x + dy * last_y < 0:
            trust *= SADDLE_SHRINKING
        last_x, last_y = dx, dy
    return -1, -1


@inner
def _link(search: Search, one: int, other: int, height: float) -> None:
    link = search.links[search.counts[LINKS]]
    link[0], link[1], link[2] = one, other, height
    search.counts[LINKS] += 1


@inner
def _add_pair(search: Search, one: int, other: int) -> None:
    """Look between two nodes later, unless that is planned or done, or the budget is spent."""
    pairs, count = search.pairs, search.counts[PAIRS]
    first, second = (one, other) if one < other else (other, one)
    entry = search.newest[first]
    while entry >= 0 and pairs[entry, 1] != second:
        entry = pairs[entry, 2]
    if entry < 0 <= first != second and count < len(pairs):
        pairs[count, 0], pairs[count, 1], pairs[count, 2] = first, second, search.newest[first]
        search.newest[first] = count
        search.counts[PAIRS] += 1


@inner
def _place_dots(field: Field, search: Search) -> None:
    """Link each dot to its hilltop.

    A Laplace spread comes to a point, which is a hilltop unless the other dots' slope is steeper.
    If theirs is nearly as steep, a saddle lies right beside it.
    """
    dots, tops, pointed = field.dots, search.tops, field.power == LAPLACE
    first, last = (FIND_POINTS, CROSS_BESIDE_POINTS) if pointed else (CLIMB, CLIMB)
    for stage in range(first, last + 1):
        for dot in range(dots.shape[1]):
            x, y, reach = dots[X, dot], dots[Y, dot], 1 / dots[SHARPNESS, dot]
            here = _probe(field, x, y)
            slope = math.sqrt(here.gx * here.gx + here.gy * here.gy)
            tilt = slope / here.tip
            if stage == FIND_POINTS and tilt <= 1:
                tops[dot] = dot
            elif stage == CLIMB:
                step = OFF_POINT * reach / slope if pointed else 0.0
                if tops[dot] < 0:
                    tops[dot] = _climb(field, search, x + step * here.gx, y + step * here.gy)
                _link(search, dot, tops[dot], here.height)
            elif stage == CROSS_BESIDE_POINTS and SADDLE_BESIDE_TILT < tilt <= 1:
                step = (1 - tilt + LEAST_SLACK) / (1 + tilt) * reach / slope
                _cross(field, search, x + step * here.gx, y + step * here.gy)


@inner
def _join_coincident(field: Field, search: Search) -> None:
    """Raise the known links between Laplace dots that are too close to have a saddle between them.

    The surface is nowhere steeper than its sharpest spread, which bounds how far it can dip.
    """
    dots, links, known = field.dots, search.links, len(field.indices) - 1
    steepest = 0.0
    for dot in range(known + 1):
        steepest = dots[SHARPNESS, dot] if dots[SHARPNESS, dot] > steepest else steepest
    for link in range(known if field.power == LAPLACE else 0):
        one, other = int(links[link, 0]), int(links[link, 1])
        apart = abs(dots[X, one] - dots[X, other]) + abs(dots[Y, one] - dots[Y, other])
        lowest = min(links[known + one, 2], links[known + other, 2]) - steepest * apart
        links[link, 2] = lowest if lowest > links[link, 2] else links[link, 2]


@kernel
def explore(field: Field, search: Search, neighbours: Integers) -> None:
    """Look for a saddle between each pair of neighbouring dots that lie on different hills.

    Where that leads to other hills, or to none, look between the hilltops too.
    """
    _place_dots(field, search)
    _join_coincident(field, search)
    for pair in range(len(neighbours)):
        _add_pair(search, neighbours[pair, 0], neighbours[pair, 1])
    places, entry = search.places, 0
    while entry < search.counts[PAIRS]:
        one, other = search.pairs[entry, 0], search.pairs[entry, 1]
        top, other_top, known = search.tops[one], search.tops[other], search.counts[NODES]
        entry += 1
        if top == other_top:
            continue
        x, y = places[one, X], places[one, Y]
        x, y = _lowest_between(field, x, y, places[other, X] - x, places[other, Y] - y)
        left, right = _cross(field, search, x, y)
        if not ((left == top and right == other_top) or (left == other_top and right == top)):
            _add_pair(search, top, other_top)
        for hill in range(known, search.counts[NODES]):
            _add_pair(search, hill, top)
            _add_pair(search, hill, other_top)
