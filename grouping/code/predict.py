"""Runs any set of CODE variants on one pattern, computing each distinct surface once."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from grouping.code.continuous import continuous_trees
from grouping.code.discs import disc_trees
from grouping.code.grid import grid_trees
from grouping.code.limits import check_grid
from grouping.code.spreads import Shapes, Spreads, nearest_distances, representative
from grouping.code.variants import WITH_SURFACE
from grouping.hierarchy import Floats, Indices, Levels, find_levels, normalised
from grouping.points import Points
from grouping.prediction import Nesting, Prediction
from grouping.registry import Options

# Merges whose log heights are this close, relative to their size, are one level. Grid samples are
# exact but for rounding; saddles are found by iteration, from coordinates that may be rounded.
GRID_TOLERANCE = 1e-13
CONTINUOUS_TOLERANCE = 1e-9
# Up to this size, labelling every level at once costs less than doing so for one variant later.
EAGER_DOTS = 48


class _Plan:
    """The distinct surfaces behind some models, in the order that lets them share most work."""

    def __init__(self, names: tuple[str, ...]) -> None:
        variants = [WITH_SURFACE[name] for name in names]
        shared = [representative(variant) for variant in variants]
        distinct = sorted(
            dict.fromkeys(shared),
            key=lambda v: (v.intersection, v.distribution, v.neighbour, -float(v.coefficient)),
        )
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
        tolerance = CONTINUOUS_TOLERANCE
        points, log_unit = normalised(points)
    else:
        check_grid(points, options.grid)
        tolerance, log_unit = GRID_TOLERANCE, 0.0
    nearest = nearest_distances(points)
    orders, heights = _dendrograms(plan.surfaces.spreads(points, nearest), plan.add_count, on_grid)
    tolerances = tolerance * (np.abs(heights) + ~plan.by_distance[:, None])
    levels = find_levels(points, orders, heights, tolerances)
    bounds = _log_thresholds(plan, levels.bounds, math.log(nearest.sum() / len(points)), log_unit)
    guesses = levels.elbows[plan.rows]
    if "code" in names:
        guesses[names.index("code")] = (bounds[names.index("code"), 1:] >= -tolerance).sum()
    return dict(zip(names, _predictions(levels, plan.rows, guesses, bounds), strict=True))


def _dendrograms(spreads: Spreads, add_count: int, on_grid: bool) -> tuple[Indices, Floats]:
    orders, heights, _ = disc_trees(spreads[add_count:], on_grid)
    if not add_count:
        return orders, heights
    summed = (grid_trees if on_grid else continuous_trees)(spreads[:add_count])
    return np.concatenate([summed[0], orders]), np.concatenate([summed[1], heights])


def _predictions(
    levels: Levels, rows: NDArray[np.intp], guesses: NDArray[np.intp], bounds: Floats
) -> list[Prediction]:
    surface_count, size = levels.orders.shape
    nestings = list(map(Nesting, levels.orders, levels.joins, levels.counts))
    ranges = np.stack([bounds[:, 1:], bounds[:, :-1]], axis=2)
    predictions = [
        Prediction(best, nestings[row], thresholds[: levels.counts[row]])
        for row, best, thresholds in zip(
            rows.tolist(), levels.cut(rows, guesses), ranges, strict=True
        )
    ]
    if size <= EAGER_DOTS:
        every = levels.cut(*np.divmod(np.arange(surface_count * size), size))
        for prediction, labels in zip(
            predictions, every.reshape(-1, size, size)[rows], strict=True
        ):
            vars(prediction)["candidates"] = labels[: prediction.candidate_count]
    return predictions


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
