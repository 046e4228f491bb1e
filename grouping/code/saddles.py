"""Continuous `add` surfaces: find the saddles between hills, and climb from each to both sides.

Every link that this finds is a real path on the surface, so a missed saddle can only make a merge
late. All heights are logs. The functions share one file because Numba's cache watches only that.
"""

import math

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import inner, kernel
from grouping.hierarchy import Floats, Indices

# A term this far below the largest changes the sum by less than the tolerance for ties.
NEGLIGIBLE = 30.0
X, Y, LOG_PEAK, SHARPNESS = range(4)

# `dots` (4, n); those that matter near the last probe (5, n), the last row being scratch; their
# indices; that zone's x, y, radius and dot count; and the spreads' power.
Field = tuple[Floats, Floats, Indices, Floats, int]
# Height; gradient (x, y); Hessian (xx, xy, yy); a bound on the downward curvature anywhere along a
# line from here; the strongest dot; and whether a line to that dot never dips below here.
Probe = tuple[float, float, float, float, float, float, float, int, bool]


@inner
def _gather(field: Field, x: float, y: float) -> None:
    """Move the zone to (x, y), and list the dots that matter anywhere in it."""
    dots, near, indices, zone, power = field
    floor, count = -math.inf, 0
    for dot in range(dots.shape[1]):
        dx, dy = dots[X, dot] - x, dots[Y, dot] - y
        distance = math.sqrt(dx * dx + dy * dy)
        far, close = (
            (distance + zone[2]) * dots[SHARPNESS, dot],
            (distance - zone[2]) * dots[SHARPNESS, dot],
        )
        least = dots[LOG_PEAK, dot] - (far * far if power == 2 else far)
        floor = least if least > floor else floor
        near[4, dot] = dots[LOG_PEAK, dot] - (
            0.0 if close < 0 else close * close if power == 2 else close
        )
    for dot in range(dots.shape[1]):
        if near[4, dot] >= floor - NEGLIGIBLE:
            for row in range(4):
                near[row, count] = dots[row, dot]
            indices[count] = dot
            count += 1
    zone[0], zone[1], zone[3] = x, y, count


@inner
def _probe(field: Field, x: float, y: float) -> Probe:
    _, near, indices, zone, power = field
    if not abs(x - zone[0]) + abs(y - zone[1]) <= zone[2]:
        _gather(field, x, y)
    top, strongest = -math.inf, 0
    for dot in range(int(zone[3])):
        dx, dy = near[X, dot] - x, near[Y, dot] - y
        squared = (dx * dx + dy * dy) * near[SHARPNESS, dot] * near[SHARPNESS, dot]
        near[4, dot] = near[LOG_PEAK, dot] - (squared if power == 2 else math.sqrt(squared))
        if near[4, dot] > top:
            top, strongest = near[4, dot], dot
    total = gx = gy = xx = xy = yy = bound = cusp = 0.0
    for dot in range(int(zone[3])):
        if near[4, dot] < top - NEGLIGIBLE:
            continue
        weight, sharpness = math.exp(near[4, dot] - top), near[SHARPNESS, dot]
        dx, dy = near[X, dot] - x, near[Y, dot] - y
        total += weight
        if power == 2:
            pull = 2 * sharpness * sharpness
            radial = pull * pull
        elif dx != 0 or dy != 0:
            inverse = 1 / math.sqrt(dx * dx + dy * dy)
            pull = sharpness * inverse
            radial = pull * (pull + inverse * inverse)
            cusp = weight * pull if dot == strongest else cusp
        else:
            continue
        bound += weight * pull
        gx, gy = gx + weight * pull * dx, gy + weight * pull * dy
        radial *= weight
        xx, xy, yy = xx + radial * dx * dx, xy + radial * dx * dy, yy + radial * dy * dy
    dx, dy = near[X, strongest] - x, near[Y, strongest] - y
    safe = gx * dx + gy * dy >= (bound - cusp) * (dx * dx + dy * dy) / 2
    gx, gy, bound = gx / total, gy / total, bound / total
    xx, xy, yy = xx / total - bound - gx * gx, xy / total - gx * gy, yy / total - bound - gy * gy
    return top + math.log(total), gx, gy, xx, xy, yy, bound, indices[strongest], safe


@inner
def _axes(probe: Probe) -> tuple[float, float, float, float]:
    """The larger and the smaller curvature, and the direction of the larger."""
    xx, xy, yy = probe[3], probe[4], probe[5]
    mean, half = (xx + yy) / 2, (xx - yy) / 2
    radius = math.sqrt(half * half + xy * xy)
    ux, uy = (half + radius, xy) if half > 0 else (xy, radius - half)
    length = math.sqrt(ux * ux + uy * uy)
    if length == 0:
        return mean, mean, 1.0, 0.0
    return mean + radius, mean - radius, ux / length, uy / length


@inner
def _newton(slope: float, curvature: float, limit: float) -> float:
    """The step to the top of a parabola that curves down by `curvature`, at most `limit` long."""
    return slope / curvature if abs(slope) < curvature * limit else math.copysign(limit, slope)


@inner
def _climb(field: Field, x: float, y: float, nodes: Floats, tops: Indices, counts: Indices) -> int:
    """The hilltop that a path from (x, y) reaches without descending. A new one is added."""
    here, trust = _probe(field, x, y), 0.3
    for _ in range(200):
        height, gx, gy, _, _, _, bound, strongest, safe = here
        if safe and tops[strongest] >= 0:
            return int(tops[strongest])
        width = 1 / math.sqrt(bound)
        larger, smaller, ux, uy = _axes(here)
        along = _newton(gx * ux + gy * uy, -larger, trust * width)
        across = _newton(gy * ux - gx * uy, -smaller, trust * width)
        dx, dy = along * ux - across * uy, along * uy + across * ux
        if not abs(along) + abs(across) > 1e-3 * width:
            break
        # The mean-shift step is always safe, and is the longer one far from any dot.
        if (gx * gx + gy * gy) / (bound * bound) > dx * dx + dy * dy:
            dx, dy = gx / bound, gy / bound
        there = _probe(field, x + dx, y + dy)
        if there[0] > height:
            x, y, here, trust = x + dx, y + dy, there, min(0.3, 2 * trust)
        elif trust < 1e-3:
            break
        else:
            trust /= 4
    for node in range(len(tops), counts[0]):
        if abs(nodes[node, 0] - x) + abs(nodes[node, 1] - y) < 0.02 * width:
            return node
    nodes[counts[0], 0], nodes[counts[0], 1] = x, y
    counts[0] += 1
    return int(counts[0] - 1)


@inner
def _lowest_between(field: Field, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    """A lowest point on the segment from (x, y) by (dx, dy): Newton's method, kept in a bracket."""
    low, high, share = 0.0, 1.0, 0.5
    for _ in range(40):
        _, gx, gy, xx, xy, yy, _, _, _ = _probe(field, x + share * dx, y + share * dy)
        slope, curvature = gx * dx + gy * dy, xx * dx * dx + 2 * xy * dx * dy + yy * dy * dy
        if slope * slope < 1e-3 * curvature and abs(slope) < 0.05 * curvature:
            share -= slope / curvature
            break
        low, high = (share, high) if slope < 0 else (low, share)
        if high < 0.004 or low > 0.996:
            if slope * slope < 1e3:
                break
        share -= slope / curvature
        if not low < share < high:
            share = (low + high) / 2
    return x + share * dx, y + share * dy


@inner
def _saddle(field: Field, x: float, y: float) -> tuple[float, float, float, float, float]:
    """A saddle near (x, y): its place, its height, and a short step uphill. Height -inf if none."""
    trust, last_x, last_y = 0.4, 0.0, 0.0
    for _ in range(30):
        here = _probe(field, x, y)
        height, gx, gy, _, _, _, bound, _, _ = here
        width = 1 / math.sqrt(bound)
        larger, smaller, ux, uy = _axes(here)
        slope_along, slope_across = gx * ux + gy * uy, gy * ux - gx * uy
        along = _newton(-slope_along, larger, trust * width)
        across = _newton(slope_across, -smaller, trust * width)
        dx, dy = along * ux - across * uy, along * uy + across * ux
        if larger > 0 > smaller and slope_along**2 / larger - slope_across**2 / smaller < 1e-9:
            step = 0.05 * width
            return x + dx, y + dy, height + (gx * dx + gy * dy) / 2, step * ux, step * uy
        if dx * last_x + dy * last_y < 0:
            trust *= 0.6
        x, y, last_x, last_y = x + dx, y + dy, dx, dy
    return x, y, -math.inf, 0.0, 0.0


@inner
def _enqueue(queue: Indices, newest: Indices, counts: Indices, one: int, other: int) -> None:
    """Add a pair of nodes, unless it was added before. Each node's pairs form a linked list."""
    one, other = min(one, other), max(one, other)
    entry = newest[one]
    while entry >= 0 and queue[entry, 1] != other:
        entry = queue[entry, 2]
    if entry < 0 and one != other and counts[1] < len(queue):
        queue[counts[1], 0], queue[counts[1], 1], queue[counts[1], 2] = one, other, newest[one]
        newest[one] = counts[1]
        counts[1] += 1


@kernel
def find_links(
    field: Field,
    pairs: NDArray[np.int64],
    nodes: Floats,
    tops: Indices,
    queue: Indices,
    newest: Indices,
    counts: Indices,
    links: Floats,
) -> int:
    dots, power, dot_count = field[0], field[4], len(tops)
    for dot in range(dot_count):
        x, y = dots[X, dot], dots[Y, dot]
        nodes[dot, 0], nodes[dot, 1] = x, y
        height, gx, gy, _, _, _, _, _, _ = _probe(field, x, y)
        links[dot, 0], links[dot, 2] = dot, height
        own_slope = math.exp(dots[LOG_PEAK, dot] - height) * dots[SHARPNESS, dot]
        if power == 1 and gx * gx + gy * gy <= own_slope * own_slope:
            tops[dot] = dot
    for dot in range(dot_count):
        if tops[dot] < 0:
            x, y = dots[X, dot], dots[Y, dot]
            if power == 1:
                _, gx, gy, _, _, _, _, _, _ = _probe(field, x, y)
                step = 0.02 / (dots[SHARPNESS, dot] * math.sqrt(gx * gx + gy * gy))
                x, y = x + step * gx, y + step * gy
            tops[dot] = _climb(field, x, y, nodes, tops, counts)
        links[dot, 1] = tops[dot]
    for pair in range(len(pairs)):
        _enqueue(queue, newest, counts, pairs[pair, 0], pairs[pair, 1])
    link_count, entry = dot_count, -1
    while entry + 1 < counts[1]:
        entry += 1
        one, other = queue[entry, 0], queue[entry, 1]
        top = tops[one] if one < dot_count else one
        other_top = tops[other] if other < dot_count else other
        if top == other_top:
            continue
        x, y = nodes[one, 0], nodes[one, 1]
        x, y = _lowest_between(field, x, y, nodes[other, 0] - x, nodes[other, 1] - y)
        x, y, height, dx, dy = _saddle(field, x, y)
        left = right = -1
        if height > -math.inf:
            known = counts[0]
            left = _climb(field, x - dx, y - dy, nodes, tops, counts)
            right = _climb(field, x + dx, y + dy, nodes, tops, counts)
            links[link_count, 0], links[link_count, 1], links[link_count, 2] = left, right, height
            link_count += 1
            for node in range(known, counts[0]):
                _enqueue(queue, newest, counts, node, top)
                _enqueue(queue, newest, counts, node, other_top)
        if not ((left == top and right == other_top) or (left == other_top and right == top)):
            _enqueue(queue, newest, counts, top, other_top)
    return link_count
