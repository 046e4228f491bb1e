"""Linear models in which both people and patterns are random.

The estimates are least squares. Their variance is found three times, with the residuals summed by
person, by pattern, and by pair of the two (Cameron, Gelbach and Miller's two-way sandwich), so
every random intercept and slope is allowed for. In a balanced design the estimates are those of a
mixed model, and the test is Clark's quasi-F. Few clusters get Bell and McCaffrey's corrections,
and a test of several contrasts gets Box's.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse, stats

from analysis.pairs import Floats, Indices, blocks

# With more clusters than this, the corrections change nothing that is printed.
FEW_CLUSTERS = 200
ROUNDING = 1e-10


@dataclass(frozen=True, eq=False)
class Test:
    """Each has a value for each measure. It is NaN where the measure does not vary."""

    f: Floats
    df1: Floats
    df2: Floats

    @property
    def p(self) -> Floats:
        return np.asarray(stats.f.sf(self.f, self.df1, self.df2))


@dataclass(frozen=True, eq=False)
class Interval:
    """95%, and it excludes zero exactly where the test of that contrast has p < .05."""

    value: Floats
    low: Floats
    high: Floats


class Clusters:
    """One way of dividing the rows. Build it once for all models of the same rows."""

    def __init__(self, labels: Indices) -> None:
        self.of_row = np.unique(labels, return_inverse=True)[1]
        self.count, rows = int(self.of_row.max()) + 1, np.arange(len(labels))
        self.sum = sparse.csr_array((np.ones(len(rows)), (self.of_row, rows)))


def crossed_clusters(person: Indices, pattern: Indices) -> list[Clusters]:
    pair = person.astype(np.int64) * (int(pattern.max()) + 1) + pattern
    return [Clusters(each) for each in (person, pattern, pair)]


class CrossedFit:
    """Row i of the (rows, measures) `values` has the predictors `design[cell[i]]`."""

    def __init__(
        self, design: Floats, cell: Indices, values: Floats, clusters: list[Clusters]
    ) -> None:
        self._design, self._cell, self._values, self._clusters = design, cell, values, clusters
        by_cell = Clusters(cell).sum
        self._inverse = np.linalg.inv((design.T * np.bincount(cell)) @ design)
        self.coefficients = self._inverse @ design.T @ self._summed(by_cell)

    def _summed(self, members: sparse.csr_array) -> Floats:
        """A few measures at a time, since the product copies them in double precision."""
        parts = blocks(self._values.shape[1], len(self._values))
        return np.hstack([members @ self._values[:, each] for each in parts])

    def test(self, contrasts: Floats) -> Test:
        """That all of the (q, predictors) `contrasts` are zero."""
        whitened = np.linalg.solve(
            np.linalg.cholesky(contrasts @ self._inverse @ contrasts.T), contrasts
        )
        variance, df = self._variance(whitened)
        total = np.trace(variance, axis1=1, axis2=2)
        # The second term takes out the unevenness that sampling alone gives the variances.
        unevenness = (variance**2).sum(axis=(1, 2)) / total**2 - 2 / df
        df1 = np.maximum(1 / np.maximum(unevenness, 1 / len(contrasts)), 1)
        squares = ((whitened @ self.coefficients) ** 2).sum(axis=0)
        return Test(squares / total, df1, df * df1 / len(contrasts))

    def interval(self, contrast: Floats) -> Interval:
        variance, df = self._variance(contrast[None])
        value, margin = (
            contrast @ self.coefficients,
            stats.t.isf(0.025, df) * np.sqrt(variance[:, 0, 0]),
        )
        return Interval(value, value - margin, value + margin)

    def _variance(self, contrasts: Floats) -> tuple[Floats, Floats]:
        """(measures, q, q), and Satterthwaite's degrees of freedom for its trace."""
        measures, size = self._values.shape[1], len(contrasts)
        parts, dfs = np.empty((3, measures, size, size)), np.empty(3)
        fitted = self._design @ self.coefficients
        for way, clusters in enumerate(self._clusters):
            weights, dfs[way] = self._weights(way, contrasts)
            for block in blocks(measures, len(self._cell) * size):
                residuals = self._values[:, block] - fitted[:, block][self._cell]
                each = weights[:, None, :] * residuals[:, :, None]
                sums = (clusters.sum @ each.reshape(len(each), -1)).reshape(-1, *each.shape[1:])
                parts[way, block] = sums.transpose(1, 2, 0) @ sums.transpose(1, 0, 2)
                del each, sums  # before the next are made
        by_pair = np.trace(parts[2], axis1=1, axis2=2)
        shared = np.maximum(by_pair - self._cancelled(weights), 0)
        parts[2] *= np.divide(shared, by_pair, out=0 * shared, where=by_pair > 0)[:, None, None]
        traces = np.trace(parts, axis1=2, axis2=3)
        # As in a mixed model, people or patterns cannot add less than no variance.
        adds = (traces[:2] > traces[2]).astype(float)
        signs = np.vstack([adds, 1 - adds.sum(axis=0)])
        total, scale = (signs * traces).sum(axis=0), np.abs(self.coefficients).max(axis=0)
        total[total <= (ROUNDING * scale) ** 2] = np.nan
        df = total**2 / ((signs * traces) ** 2 / dfs[:, None]).sum(axis=0)
        return (signs[:, :, None, None] * parts).sum(axis=0) + 0 * total[:, None, None], df

    def _cancelled(self, weights: Floats) -> Floats:
        """What the pairs' variance holds of intercepts that cancel in the other two.

        Where everyone sees every pattern, a person's intercept is in no pattern's sum. Taking it
        away as if it had been counted twice would leave too little variance.
        """
        cancelled = np.zeros(self._values.shape[1])
        for own, other, means in zip(
            self._clusters[:2], self._clusters[1::-1], self._intercepts, strict=True
        ):
            excess = np.zeros_like(cancelled)
            for column in weights.T:
                pairs = sparse.csr_array((column, (other.of_row, own.of_row)))
                excess += pairs.power(2).sum(axis=0) @ means**2 - ((pairs @ means) ** 2).sum(axis=0)
            cancelled += np.maximum(excess, 0)
        return cancelled

    @cached_property
    def _intercepts(self) -> list[Floats]:
        """The mean residuals of each person, and of each pattern."""
        cells, fitted = Clusters(self._cell).sum.T, self._design @ self.coefficients
        return [
            (self._summed(each.sum) - (each.sum @ cells) @ fitted)
            / np.bincount(each.of_row)[:, None]
            for each in self._clusters[:2]
        ]

    def _weights(self, way: int, contrasts: Floats) -> tuple[Floats, float]:
        """(rows, q): how much each residual moves each contrast. Also the degrees of freedom."""
        clusters, predictors = self._clusters[way], len(self._inverse)
        if clusters.count > FEW_CLUSTERS:
            df = max(clusters.count - predictors, 1)
            by_cell = self._design @ self._inverse @ contrasts.T * np.sqrt(clusters.count / df)
            return by_cell[self._cell], df
        counts, corrected = self._corrections[way]
        by_cell = self._design @ corrected @ contrasts.T
        weighted = by_cell * counts[:, :, None]
        own, totals = (
            weighted.transpose(0, 2, 1) @ by_cell,
            weighted.transpose(0, 2, 1) @ self._design,
        )
        flat = totals.reshape(-1, predictors)
        gram = (-flat @ self._inverse @ flat.T).reshape(2 * totals.shape[:2])
        gram[np.arange(clusters.count), :, np.arange(clusters.count)] += own
        spread = (gram * gram.transpose(0, 3, 2, 1)).sum() + (gram**2).sum()
        df = 2 * np.einsum("gkgk", gram) ** 2 / spread if spread > 0 else 1
        return by_cell[clusters.of_row, self._cell], max(float(df), 1)

    @cached_property
    def _corrections(self) -> dict[int, tuple[Floats, Floats]]:
        """For each way with few clusters: their rows by cell, and each one's own `_inverse`.

        That is enlarged by as much as fitting the cluster has shrunk its residuals.
        """
        root, found = np.linalg.cholesky(self._inverse), {}
        scaled = self._design @ root
        for way, clusters in enumerate(self._clusters):
            if clusters.count <= FEW_CLUSTERS:
                counts = np.zeros((clusters.count, len(scaled)))
                np.add.at(counts, (clusters.of_row, self._cell), 1)
                leverage, axes = np.linalg.eigh((scaled.T * counts[:, None]) @ scaled)
                stretch = np.where(leverage < 1 - 1e-8, np.maximum(1 - leverage, 1e-8) ** -0.5, 0)
                found[way] = (
                    counts,
                    root @ (axes * stretch[:, None]) @ axes.transpose(0, 2, 1) @ root.T,
                )
        return found
