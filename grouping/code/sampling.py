"""Strength surfaces, sampled at the crossings of given columns and rows."""

import math

import numpy as np

from grouping.compiled import kernel
from grouping.hierarchy import Floats
from grouping.points import Points

# Factors are raised to this log, so that products never go subnormal, which is slow. Sums above
# TRUSTED are none the worse for it.
LOG_FLOOR = -345.0
TRUSTED = math.exp(LOG_FLOOR + 80)
# A term this far below the largest, in logs, is lost in rounding.
NEGLIGIBLE = 42.0
BLOCK = 32_768


def normal_sum(
    points: Points, log_peaks: Floats, reaches: Floats, xs: Floats, ys: Floats
) -> Floats:
    """(s, rows, columns) sums of normal spreads, which separate into a product of matrices."""
    scales = -1 / reaches[:, :, None] ** 2
    across = (xs - points[:, :1]) ** 2 * scales
    down = (ys - points[:, 1:]) ** 2 * scales + log_peaks[:, :, None]
    across, down = (np.exp(np.maximum(logs, LOG_FLOOR)) for logs in (across, down))
    sums: Floats = down.transpose(0, 2, 1) @ across
    return sums


def laplace_sum(
    points: Points, log_peaks: Floats, reaches: Floats, xs: Floats, ys: Floats
) -> Floats:
    """(s, rows, columns) sums of Laplace spreads."""
    across, down = (xs - points[:, :1]) ** 2, (ys - points[:, 1:]) ** 2
    sums = np.empty((len(reaches), len(ys) * len(xs)))
    band = max(1, BLOCK // across.size)
    for top in range(0, len(ys), band):
        distances = np.sqrt(down[:, top : top + band, None] + across[:, None, :]).reshape(
            len(points), -1
        )
        for row in range(len(reaches)):
            sums[row, top * len(xs) : (top + band) * len(xs)] = np.exp(log_peaks[row]) @ np.exp(
                np.maximum(distances / -reaches[row, :, None], LOG_FLOOR)
            )
    return sums.reshape(-1, len(ys), len(xs))


def log_surface(
    points: Points,
    log_peaks: Floats,
    reaches: Floats,
    power: int,
    add: bool,
    xs: Floats,
    ys: Floats,
) -> Floats:
    """One (rows, columns) surface in logs: slower than the plain sums, but it never underflows."""
    surface = np.empty((len(ys), len(xs)))
    _fill_logs(points, log_peaks, reaches, power, add, xs, ys, np.empty(len(points)), surface)
    return surface


@kernel
def _fill_logs(
    points: Points,
    log_peaks: Floats,
    reaches: Floats,
    power: int,
    add: bool,
    xs: Floats,
    ys: Floats,
    terms: Floats,
    surface: Floats,
) -> None:
    for row in range(len(ys)):
        for column in range(len(xs)):
            top = -math.inf
            for dot in range(len(points)):
                dx, dy = xs[column] - points[dot, 0], ys[row] - points[dot, 1]
                squared = (dx * dx + dy * dy) / (reaches[dot] * reaches[dot])
                terms[dot] = log_peaks[dot] - (squared if power == 2 else math.sqrt(squared))
                top = terms[dot] if terms[dot] > top else top
            total = 0.0
            for dot in range(len(points) * add):
                if terms[dot] > top - NEGLIGIBLE:
                    total += math.exp(terms[dot] - top)
            surface[row, column] = top + math.log(total) if add else top
