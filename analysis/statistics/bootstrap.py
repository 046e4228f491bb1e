"""Uncertainty of a mean over judgments, when both the people and the patterns are samples.

Each resample draws people and patterns independently, and weighs a judgment by the product of how
often its two were drawn. This is the pigeonhole bootstrap: it needs no complete design, and it
errs on the wide side.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, stats

from analysis.pairs import Floats, Indices, blocks
from analysis.statistics.repeated import Repeated
from analysis.statistics.threads import one_thread

RESAMPLES = 2_000
# The fewest people, and the fewest patterns, that an interval is given for.
MIN_UNITS = 5
# Resamples are summed in single precision, so a smaller spread than this is rounding.
PRECISION = 1e-6


@dataclass(frozen=True, eq=False)
class Estimate:
    """Means of any shape, with `draws` (..., resamples) that are NaN where data are too few.

    `units` is the number of people or of patterns behind each mean, whichever is smaller.
    """

    mean: Floats
    draws: Floats
    units: Floats

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.mean[index], self.draws[index], self.units[index])

    def __sub__(self, other: "Estimate") -> "Difference":
        units = np.minimum(self.units, other.units)
        return Difference(self.mean - other.mean, self.draws - other.draws, units)

    @staticmethod
    def stack(parts: Sequence["Estimate"]) -> "Estimate":
        return type(parts[0])(*(np.array([vars(p)[f] for p in parts]) for f in vars(parts[0])))

    def interval(self) -> tuple[Floats, Floats]:
        """The 95% percentile interval, widened for small samples as t widens the normal."""
        units = np.maximum(self.units, MIN_UNITS)
        tail = stats.norm.sf(stats.t.isf(0.025, units - 1) * np.sqrt(units / (units - 1)))
        ordered, last = np.sort(self.draws), np.maximum(np.isfinite(self.draws).sum(-1) - 1, 0)
        low, high = (
            np.take_along_axis(ordered, np.rint(last * share).astype(int)[..., None], -1)[..., 0]
            for share in (tail, 1 - tail)
        )
        return np.minimum(low.round(6), self.mean), np.maximum(high.round(6), self.mean)

    def columns(self, name: str) -> dict[str, Floats]:
        # Where all judgments score alike, a width of zero would claim a false certainty.
        bounds = self.interval()
        low, high = np.where(bounds[0] < bounds[1], bounds, np.nan)
        return {name: self.mean, f"{name}_low": low, f"{name}_high": high}


class Difference(Estimate):
    """Its interval and its test are one t, so the interval excludes zero just where p < .05."""

    def interval(self) -> tuple[Floats, Floats]:
        margin = stats.t.isf(0.025, self._freedom) * self._error
        return self.mean - margin, self.mean + margin

    def p_value(self) -> Floats:
        """Two-sided, against zero. NaN with no spread."""
        return np.asarray(2 * stats.t.sf(np.abs(self.mean) / self._error, self._freedom))

    @property
    def _freedom(self) -> Floats:
        return np.maximum(self.units - 1, 1)

    @cached_property
    def _error(self) -> Floats:
        error = np.asarray(self.draws.std(axis=-1, ddof=1))
        if np.isnan(error).any():  # some resamples lacked the judgments
            error = np.ma.filled(np.ma.masked_invalid(self.draws).std(axis=-1, ddof=1), np.nan)
        return np.where(error > PRECISION, error, np.nan)


class Bootstrap:
    """One set of resamples of some judgments, so that all estimates from it are paired."""

    def __init__(self, person: NDArray[Any], pattern: NDArray[Any], rng: np.random.Generator):
        self._units = [np.unique(each, return_inverse=True)[1] for each in (person, pattern)]
        self._drawn = [_times_drawn(int(each.max(initial=-1)) + 1, rng) for each in self._units]

    def estimate(self, values: Any, where: NDArray[np.bool_] | None = None) -> Estimate:
        """The means of (judgments, ...) `values` over the rows `where`, leaving out NaN."""
        shape = values.shape[1:]
        table = values.reshape(len(values), int(np.prod(shape)))
        rows = np.arange(len(table)) if where is None else np.flatnonzero(where)
        mean, units = np.full(table.shape[1], np.nan), np.zeros(table.shape[1])
        draws = np.full((table.shape[1], RESAMPLES), np.nan)
        for present, columns in _by_presence(table, rows):
            with one_thread():
                mean[columns], drawn = self._means(table, present, columns)
            units[columns] = count = min(len(np.unique(each[present])) for each in self._units)
            if count >= MIN_UNITS:
                draws[columns] = drawn
        return Estimate(mean.reshape(shape), draws.reshape(*shape, -1), units.reshape(shape))

    def _means(self, table: Any, rows: Indices, columns: list[int]) -> tuple[Floats, Floats]:
        """The people who have one row of values on one pattern are summed first."""
        (person, pattern), (people, patterns) = self._units, self._drawn
        is_repeated = isinstance(table, Repeated)
        distinct, of_row = (table.distinct, table.rows[rows]) if is_repeated else (table, rows)
        cells, cell = np.unique(of_row * len(patterns) + pattern[rows], return_inverse=True)
        givers = sparse.csr_array(
            (np.ones(len(rows), int), (cell, person[rows])), (len(cells), len(people))
        )
        givers = givers.astype(np.min_scalar_type(givers.max() * len(people)))  # no sum is larger
        total, sums = np.zeros(len(columns)), np.zeros((len(columns) + 1, RESAMPLES))
        counts = np.bincount(cell).astype(np.float64)
        for block in blocks(len(cells), RESAMPLES // 8):
            own_row, own_pattern = np.divmod(cells[block], len(patterns))
            part = np.ones((len(own_row), len(columns) + 1), np.float32)
            part[:, 1:] = exact = distinct[own_row][:, columns]
            weights = (givers[block] @ people).astype(np.float32)
            weights *= patterns[own_pattern]
            sums += part.T @ weights
            total += counts[block] @ exact
        return total / len(rows), sums[1:] / np.where(sums[0] > 0, sums[0], np.nan)


def _times_drawn(count: int, rng: np.random.Generator) -> NDArray[np.uint16]:
    times = np.empty((count, RESAMPLES), np.uint16)
    for block in blocks(RESAMPLES if count else 0, count):
        width = times[:, block].shape[1]
        slots = rng.integers(count, size=(count, width)) * width + np.arange(width)
        times[:, block] = np.bincount(slots.ravel(), minlength=slots.size).reshape(count, width)
    return times


def _by_presence(table: Any, rows: Indices) -> list[tuple[Indices, list[int]]]:
    """Columns that have values on the same rows, with those rows."""
    if not len(rows):
        return []
    alike, parts = defaultdict(list), blocks(len(rows), table.shape[1])
    packed = np.vstack([np.packbits(np.isnan(table[rows[part]]), axis=0) for part in parts])
    for column, missing in enumerate(packed.T):
        alike[missing.tobytes()].append(column)
    found = [(rows[~np.isnan(table[rows, each[0]])], each) for each in alike.values()]
    return [(present, columns) for present, columns in found if len(present)]
