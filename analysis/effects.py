"""The effects of a design's factors on some measures: tests, means, and slopes of choices."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import khatri_rao
from scipy.special import expit

from analysis.pairs import Floats, Indices
from analysis.statistics.bootstrap import MIN_UNITS
from analysis.statistics.crossed import Clusters, CrossedFit, Interval, Test, crossed_clusters
from analysis.statistics.repeated import Repeated

MOST_LEVELS = 12
MOST_FACTORS = 10
MOST_INTERACTIONS, MOST_INTERACTION_CELLS = 10, 36
MOST_VALUES = 12_000_000  # in memory at once
NEWTON_STEPS = 25
Term = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Effect:
    """Of a factor, or the interaction of two, on the `measures` at these places.

    `means` has an interval for each level, or each pair of levels, over the other factors' levels
    evenly. With two levels, `difference` is the second less the first.
    """

    term: Term
    measures: list[int]
    levels: list[Term]
    test: Test
    means: list[Interval]
    difference: Interval | None


class Design:
    """Some judgments: who gave each, on what, and at which level of each factor.

    `factors` keeps those that can be tested. `untested` says why any other that varies cannot.
    """

    def __init__(
        self, person: Indices, pattern: Indices, factors: Mapping[str, pd.Categorical]
    ) -> None:
        self.person, self.pattern = person, pattern
        self.factors: dict[str, pd.Categorical] = {}
        self.untested: dict[str, str] = {}
        for name, given in factors.items():
            levels = given.remove_unused_categories()
            if len(levels.categories) > 1:
                if reason := self._obstacle(levels):
                    self.untested[name] = reason
                else:
                    self.factors[name] = levels

    def effects(self, values: NDArray[Any] | Repeated, with_means: bool = True) -> Iterator[Effect]:
        """Of each term on the (judgments, measures) `values`, which are NaN where unknown."""
        alike = defaultdict(list)
        for measure in range(values.shape[1]):
            alike[np.packbits(np.isnan(values[:, measure])).tobytes()].append(measure)
        step = max(MOST_VALUES // len(self.person), 1)
        for measures in (
            each[start : start + step]
            for each in alike.values()
            for start in range(0, len(each), step)
        ):
            rows = ~np.isnan(values[:, measures[0]])
            known = self if rows.all() else self.of(rows)
            own = np.empty((len(known.person), len(measures)), values[:1, 0].dtype, order="F")
            for place, measure in enumerate(measures):
                own[:, place] = values[:, measure][rows]
            for term in known.terms:
                yield known._effect(term, measures, own, with_means)

    def of(self, rows: np.ndarray) -> "Design":
        return Design(
            self.person[rows], self.pattern[rows], {n: f[rows] for n, f in self.factors.items()}
        )

    @cached_property
    def terms(self) -> list[Term]:
        """Each factor, and the first pairs of them that are crossed in full."""
        pairs = (pair for pair in combinations(self.factors, 2) if self._is_crossed(pair))
        return [*((name,) for name in self.factors), *islice(pairs, MOST_INTERACTIONS)]

    def log_odds_slope(self, factor: str, is_chosen: Floats) -> tuple[float, Interval, Test] | None:
        """The logistic regression of choices on a factor's numeric levels: intercept and slope."""
        levels = self.factors[factor]
        cell, line = (
            levels.codes.astype(np.intp),
            np.vander(levels.categories.astype(float), 2, True),
        )
        counts, chosen, weights = np.bincount(cell), np.bincount(cell, is_chosen), np.zeros(2)
        if not _overlap(line[chosen > 0, 1], line[chosen < counts, 1]):
            return None  # the slope is infinite
        for _ in range(NEWTON_STEPS):
            share = expit(line @ weights)
            spread = np.sqrt(share * (1 - share))
            weights += np.linalg.solve(
                (line.T * counts * spread**2) @ line, line.T @ (chosen - counts * share)
            )
        working = (spread * (line @ weights))[cell] + (is_chosen - share[cell]) / spread[cell]
        fit = CrossedFit(line * spread[:, None], cell, working[:, None], self._clusters)
        return weights[0], fit.interval(np.array([0.0, 1])), fit.test(np.array([[0.0, 1]]))

    @cached_property
    def _clusters(self) -> list[Clusters]:
        return crossed_clusters(self.person, self.pattern)

    @cached_property
    def _cells(self) -> tuple[Indices, dict[str, Indices]]:
        """Each judgment's combination of all factors, and each combination's levels."""
        _, first, cell = np.unique(
            self._combined(list(self.factors)), return_index=True, return_inverse=True
        )
        return cell, {
            name: levels.codes[first].astype(np.intp) for name, levels in self.factors.items()
        }

    @cached_property
    def _columns(self) -> dict[Term, Floats]:
        """Each term's predictors, by cell. They sum to zero over a factor's levels.

        An interaction is left out if it would use up over half of the people or of the patterns.
        """
        (_, codes), found = self._cells, {}
        spare = np.array([len(np.unique(units)) / 2 - 1 for units in (self.person, self.pattern)])
        between = [
            {name for name, levels in self.factors.items() if _is_between(units, levels)}
            for units in (self.person, self.pattern)
        ]
        for term in self.terms:
            parts = [_steps(len(self.factors[name].categories)).T[codes[name]] for name in term]
            columns = khatri_rao(parts[0].T, parts[1].T).T if term[1:] else parts[0]
            used = np.array([columns.shape[1] * (names >= set(term)) for names in between])
            if len(term) == 1 or (used <= np.maximum(spare, 0)).all():
                found[term], spare = columns, spare - used
        return found

    def _effect(self, term: Term, measures: list[int], values: Floats, with_means: bool) -> Effect:
        """The term gets a mean for each of its cells. Other terms add to that, if they can."""
        (cell, codes), sizes = self._cells, [len(self.factors[name].categories) for name in term]
        count = int(np.prod(sizes))
        design = np.eye(count)[np.ravel_multi_index([codes[name] for name in term], sizes)]
        held: set[Term] = {(name,) for name in term}
        for other, columns in self._columns.items():
            wider = np.hstack([design, columns])
            has_its_parts = len(other) == 1 or held >= {other[:1], other[1:]}
            if has_its_parts and np.linalg.matrix_rank(wider) == wider.shape[1]:
                design, held = wider, held | {other}
        fit, means = (
            CrossedFit(design, cell, values, self._clusters),
            np.eye(count, design.shape[1]),
        )
        contrasts = np.kron(*[*map(_steps, sizes), np.ones((1, 1))][:2]) @ means
        return Effect(
            term,
            measures,
            list(pd.MultiIndex.from_product([self.factors[name].categories for name in term])),
            fit.test(contrasts),
            [fit.interval(each) for each in means if with_means],
            fit.interval(contrasts[0]) if len(contrasts) == 1 else None,
        )

    def _obstacle(self, levels: pd.Categorical) -> str | None:
        codes, count = levels.codes.astype(np.int64), len(levels.categories)
        if (codes < 0).any():
            return "some trials have no value for it"
        if count > MOST_LEVELS:
            return f"over {MOST_LEVELS} values"
        if min(len(np.unique(each)) for each in (self.person, self.pattern)) < MIN_UNITS:
            return f"that needs {MIN_UNITS} people and {MIN_UNITS} patterns"
        if not self._is_replicated(codes, count):
            return "each of its values needs two people and two patterns"
        for name, other in self.factors.items():
            if len(np.unique(codes * MOST_LEVELS + other.codes)) == count == len(other.categories):
                return f"it divides the trials just as {name} does"
        return (
            f"only the first {MOST_FACTORS} factors are"
            if len(self.factors) >= MOST_FACTORS
            else None
        )

    def _is_crossed(self, pair: Term) -> bool:
        count = int(np.prod([len(self.factors[name].categories) for name in pair]))
        return count <= MOST_INTERACTION_CELLS and self._is_replicated(self._combined(pair), count)

    def _is_replicated(self, codes: Indices, count: int) -> bool:
        pairs = (
            np.unique(units.astype(np.int64) * count + codes)
            for units in (self.person, self.pattern)
        )
        return all(np.bincount(each % count, minlength=count).min() >= 2 for each in pairs)

    def _combined(self, names: Sequence[str]) -> Indices:
        chosen = [self.factors[name] for name in names]
        return np.ravel_multi_index(
            [each.codes for each in chosen], [len(each.categories) for each in chosen]
        )


def _is_between(units: Indices, levels: pd.Categorical) -> bool:
    """Whether each unit has a single level."""
    of_unit = np.empty(units.max() + 1, levels.codes.dtype)
    of_unit[units] = levels.codes
    return bool((of_unit[units] == levels.codes).all())


def _steps(count: int) -> Floats:
    """(count - 1, count): from each level to the next."""
    return np.diff(np.eye(count), axis=0)


def _overlap(first: Floats, second: Floats) -> bool:
    return bool(
        len(first) and len(second) and first.min() < second.max() and second.min() < first.max()
    )
