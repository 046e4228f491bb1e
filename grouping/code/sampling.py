"""Strength surfaces, sampled at the crossings of given columns `xs` and rows `ys`."""

import math

import numpy as np
from numpy.typing import NDArray

from grouping.code.spreads import Spreads
from grouping.compiled import inner, kernel
from grouping.hierarchy import Floats
from grouping.points import Points

# Factors are raised to this log, so that products never go subnormal, which is slow. Sums above
# TRUSTED are none the worse for it.
LOG_FLOOR = -345.0
TRUSTED = math.exp(LOG_FLOOR + 60)
# Samples worked on together: few enough to stay in the processor's first cache.
BLOCK = 384


def sums(spreads: Spreads, xs: Floats, ys: Floats) -> Floats:
    """(s, rows, columns) `add` surfaces, accurate above `TRUSTED`. Laplace spreads come first."""
    surfaces = np.empty((len(spreads), len(ys), len(xs)))
    split = spreads.powers.tolist().count(1)
    flat = surfaces.reshape(len(spreads), -1)
    _sum_laplace(*spreads[:split].arrays[:3], xs, ys, np.empty((4, BLOCK)), flat[:split])
    _sum_normal(spreads[split:], xs, ys, surfaces[split:])
    return surfaces


def logs(spreads: Spreads, add: bool, xs: Floats, ys: Floats) -> Floats:
    """(s, rows, columns) surfaces in logs: slower than `sums`, but they never underflow."""
    surfaces = np.empty((len(spreads), len(ys), len(xs)))
    _fill_logs(*spreads.arrays, add, xs, ys, np.empty(len(xs)), surfaces)
    return surfaces


def _sum_normal(spreads: Spreads, xs: Floats, ys: Floats, surfaces: Floats) -> None:
    """Normal spreads separate into a product of two matrices."""
    offsets = np.concatenate([xs - spreads.points[:, :1], ys - spreads.points[:, 1:]], axis=1)
    factors = offsets**2 * (-1 / spreads.reaches[:, :, None] ** 2)
    factors += spreads.log_peaks[:, :, None] / 2
    np.exp(np.maximum(factors, LOG_FLOOR, out=factors), out=factors)
    np.matmul(factors[..., len(xs) :].transpose(0, 2, 1), factors[..., : len(xs)], out=surfaces)


@kernel
def _sum_laplace(
    points: Points,
    log_peaks: Floats,
    reaches: Floats,
    xs: Floats,
    ys: Floats,
    scratch: Floats,
    surfaces: Floats,
) -> None:
    """A spread with half the reach of the one before it is that one's square."""
    block_xs, block_ys, radii, spread = scratch[0], scratch[1], scratch[2], scratch[3]
    column = line = 0
    for start in range(0, surfaces.shape[1] if len(surfaces) else 0, BLOCK):
        size = min(BLOCK, surfaces.shape[1] - start)
        for i in range(size):
            block_xs[i], block_ys[i] = xs[column], ys[line]
            column, line = (column + 1, line) if column + 1 < len(xs) else (0, line + 1)
        for dot in range(len(points)):
            x, y, previous = points[dot, 0], points[dot, 1], 0.0
            for i in range(size):
                dx, dy = block_xs[i] - x, block_ys[i] - y
                radii[i] = math.sqrt(dx * dx + dy * dy)
            for row in range(len(surfaces)):
                reach, peak, total = (
                    reaches[row, dot],
                    _exp(log_peaks[row, dot]),
                    surfaces[row, start:],
                )
                halved = 2 * reach == previous
                if not (halved or reach == previous):
                    for i in range(size):
                        spread[i] = _exp(radii[i] * (-1 / reach))
                for i in range(size):
                    spread[i] = value = spread[i] * spread[i] if halved else spread[i]
                    total[i] = peak * value + (total[i] if dot else 0.0)
                previous = reach


@kernel
def _fill_logs(
    points: Points,
    log_peaks: Floats,
    reaches: Floats,
    powers: NDArray[np.int64],
    add: bool,
    xs: Floats,
    ys: Floats,
    totals: Floats,
    surfaces: Floats,
) -> None:
    """Each sample keeps its largest term so far, and the sum of all terms over that one."""
    for row in range(len(surfaces)):
        for line in range(len(ys)):
            tops, normal = surfaces[row, line], powers[row] == 2
            for i in range(len(xs)):
                tops[i], totals[i] = -math.inf, 0.0
            for dot in range(len(points)):
                x, dy = points[dot, 0], ys[line] - points[dot, 1]
                log_peak, scale = log_peaks[row, dot], 1 / (reaches[row, dot] * reaches[row, dot])
                for i in range(len(xs)):
                    squared = ((xs[i] - x) * (xs[i] - x) + dy * dy) * scale
                    term = log_peak - (squared if normal else math.sqrt(squared))
                    ratio = _exp(-abs(term - tops[i]))
                    totals[i] = totals[i] * ratio + 1 if term > tops[i] else totals[i] + ratio
                    tops[i] = term if term > tops[i] else tops[i]
            for i in range(len(xs) if add else 0):
                tops[i] += math.log(totals[i])


_SERIES = tuple(math.log(2) ** power / math.factorial(power) for power in range(13))
_ROUNDER = 1.5 * 2.0**52


@inner
def _exp(log: float) -> float:
    """`exp` for logs above `LOG_FLOOR`. Unlike the library's, it compiles to vector instructions.

    Adding `_ROUNDER` leaves the whole power of two in the low bits; a series gives the fraction.
    """
    power = (log if log > LOG_FLOOR else LOG_FLOOR) * (1 / math.log(2))
    rounded = power + _ROUNDER
    fraction, series = power - (rounded - _ROUNDER), _SERIES[12]
    for term in range(11, -1, -1):
        series = series * fraction + _SERIES[term]
    bits = np.int64((np.float64(rounded).view(np.int64) + 1023) << 52)
    return series * bits.view(np.float64)
