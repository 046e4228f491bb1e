"""Runs any set of CODE variants on one pattern, computing each distinct surface once."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from grouping.code.discs import disc_trees
from grouping.code.grid import check_grid, grid_trees
from grouping.code.spreads import Shapes, nearest_distances, representative
from grouping.code.variants import WITH_SURFACE
from grouping.hierarchy import Floats, Levels, find_levels, normalised
from grouping.points import Points
from grouping.prediction import Prediction
from grouping.registry import Options

# Merges whose log heights are this close, relative to their size, are one level. Grid samples are
# exact but for rounding; saddles are found by iteration, from coordinates that may be rounded.
GRID_TOLERANCE = 1e-13
CONTINUOUS_TOLERANCE = 1e-9


class _Plan:
    """The distinct surfaces behind some models, with the `add` ones first."""

    def __init__(self, names: tuple[str, ...]) -> None:
        variants = [WITH_SURFACE[name] for name in names]
        shared = [representative(variant) for variant in variants]
        distinct = sorted(dict.fromkeys(shared), key=lambda variant: variant.intersection)
        self.models, self.surfaces = Shapes(variants), Shapes(distinct)
        self.rows = np.array([distinct.index(variant) for variant in shared])
        self.add_count = int(self.surfaces.add.sum())
        # Where equal peaks compete, a height is just a distance, so even tiny ones are precise.
        self.by_distance = ~(self.surfaces.add | self.surfaces.standard)


_plan = lru_cache(maxsize=256)(_Plan)


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    """Every threshold level of the named variants (Compton and Logan, 1993) for (n, 2) points."""
    plan, on_grid = _plan(tuple(names)), options.grid is not None
    if options.grid is None:
        points, log_unit = normalised(points)
    else:
        check_grid(points, options.grid)
        log_unit = 0.0
    nearest = nearest_distances(points)
    levels = _levels(plan, points, nearest, on_grid)
    bounds = _log_thresholds(plan, levels.bounds, math.log(nearest.mean()), log_unit)
    ranges = np.stack([bounds[:, 1:], bounds[:, :-1]], axis=2)
    guesses = levels.cut(levels.elbows)
    nestings = [levels.nesting(row) for row in range(len(guesses))]
    found = {}
    for index, (name, row) in enumerate(zip(names, plan.rows.tolist(), strict=True)):
        nesting = nestings[row]
        best = nesting.cut((bounds[index, 1:] >= 0).sum()) if name == "code" else guesses[row]
        found[name] = Prediction(best, nesting, ranges[index, : nesting.level_count])
    return found


def _levels(plan: _Plan, points: Points, nearest: Floats, on_grid: bool) -> Levels:
    spreads = (*plan.surfaces.spreads(nearest), plan.surfaces.powers)
    log_peaks, reaches, powers = (values[plan.add_count :] for values in spreads)
    orders, heights, _ = disc_trees(points, log_peaks, reaches, powers, on_grid)
    if plan.add_count:
        from grouping.code.continuous import continuous_trees

        log_peaks, reaches, powers = (values[: plan.add_count] for values in spreads)
        summed = (grid_trees if on_grid else continuous_trees)(points, log_peaks, reaches, powers)
        orders, heights = np.concatenate([summed[0], orders]), np.concatenate([summed[1], heights])
    sizes = np.abs(heights) + ~plan.by_distance[:, None]
    return find_levels(points, orders, heights, sizes * (GRID_TOLERANCE if on_grid else CONTINUOUS_TOLERANCE)
    )


def _log_thresholds(
    plan: _Plan, bounds: Floats, log_mean_nearest: float, log_unit: float
) -> Floats:
    """Each model's own log heights, in the pattern's units, from those of the shared surfaces."""
    models, rows, logs = plan.models, plan.rows, bounds[plan.rows]
    distances = logs * (plan.surfaces.reach[rows] / models.reach)[:, None]
    squared = plan.by_distance[rows] & (models.powers == 2)
    logs = np.where(squared[:, None], distances * np.abs(distances), distances)
    offsets = np.where(models.unique, 0, models.log_peak - log_mean_nearest) - log_unit
    shifted: Floats = logs + (offsets * models.standard)[:, None]
    return shifted
