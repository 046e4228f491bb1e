"""The likelihood of judgments under the cohesion model, and the weights that maximise it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from grouping.cohesion.lattice import Index, Lattice
from grouping.cohesion.predict import Pool
from grouping.cohesion.search import build_lattice
from grouping.cohesion.weights import MODES, SHARES, Weights
from grouping.fitting import Judgments
from grouping.hierarchy import Floats

MAX_ROUNDS = 6
# The first round only has to find better lattices.
FIRST_STEPS, STEPS = 15, 100
# The lattices have settled when a round brings in fewer new judgments than this share.
SETTLED = 0.01
# Fitting leaves out the lattice edges that fewer than this share of paths take in every mode.
RARE = 2e-5
STRAY_BONUSES = (3, 6, 12)
WHOLE_BONUS = 30


@dataclass(frozen=True, eq=False)
class Prior:
    """Independent normal priors on the (f, 3) weights. A spread of 0 fixes a weight."""

    centre: Floats
    spread: Floats


@dataclass(frozen=True, eq=False)
class HeldJudgments:
    """The m judgments that one pattern's lattice holds, as (m, f) sums of their features."""

    lattice: Lattice
    features: Floats
    observed: Floats
    person: NDArray[np.int32]

    def explain(self, values: Floats) -> "Explanation":
        by_mode = values @ MODES.T
        chain = self.lattice.chain(self.features @ by_mode)
        joint = self.observed @ by_mode - chain.log_total + np.log(SHARES)
        log_likelihoods = np.logaddexp.reduce(joint, axis=1)
        modes = np.exp(joint - log_likelihoods[:, None])
        return Explanation(log_likelihoods, modes, self.observed, chain.usage.T @ self.features)


@dataclass(frozen=True, eq=False)
class Explanation:
    """`modes` (m, 10) is each judgment's posterior, `expected` (10, f) each mode's mean sums."""

    log_likelihoods: Floats
    modes: Floats
    observed: Floats
    expected: Floats

    def gradient(self) -> Floats:
        surplus = self.observed.T @ self.modes - self.expected.T * self.modes.sum(axis=0)
        return np.asarray(surplus @ MODES).ravel()

    def gradients(self) -> Floats:
        """(m, 3f): that of each judgment."""
        expected = (self.expected[:, :, None] * MODES[:, None]).reshape(len(MODES), -1)
        observed = self.observed[:, :, None] * (self.modes @ MODES)[:, None]
        return np.asarray(observed.reshape(-1, expected.shape[1]) - self.modes @ expected)


class Judged:
    """A pattern's pool, and each judgment that can be put together from its groups."""

    def __init__(self, pattern: Judgments) -> None:
        self.pool = Pool.of(pattern.points)
        self.judgment_count = len(pattern.labels)
        self._person = pattern.person
        distinct, self._which = np.unique(pattern.labels, axis=0, return_inverse=True)
        by_dots = self.pool.members[:, self.pool.site_of_dot]
        number_of = {members.tobytes(): number for number, members in enumerate(by_dots)}
        self._paths = [self._path(labels, number_of) for labels in distinct]
        self._sums = np.array([self.pool.features[path].sum(axis=0) for path in self._paths])

    def _path(self, labels: NDArray[np.int32], number_of: dict[bytes, int]) -> list[int]:
        """The judgment's parts in order of their first sites, with -1 for one outside the pool."""
        sites = self.pool.site_of_dot
        parts = np.where(labels > 0, labels, -1 - sites)
        in_order = dict.fromkeys(parts[np.argsort(sites)].tolist())
        return [number_of.get((parts == part).tobytes(), -1) for part in in_order]

    def _broadened(self, scores: Floats) -> Floats:
        """Also search as people would who leave many strays, or circle everything.

        Otherwise a task that invites such answers could never teach the model to expect them.
        """
        sizes, typical = self.pool.members.sum(axis=1), scores @ SHARES
        with_strays = [typical + bonus * (sizes == 1) for bonus in STRAY_BONUSES]
        return np.column_stack([scores, *with_strays, typical + WHOLE_BONUS * (sizes == sizes[-1])])

    def evidence(self, values: Floats) -> HeldJudgments:
        scores = Weights(values, 0).scores(self.pool.features)
        lattice, used = build_lattice(self.pool.members, self._broadened(scores), RARE)
        renumbered: Index = np.full(len(scores) + 1, -1)
        renumbered[used] = np.arange(len(used))
        held = np.array([lattice.holds(renumbered[path].tolist()) for path in self._paths])
        rows = held[self._which]
        observed = self._sums[self._which[rows]]
        return HeldJudgments(lattice, self.pool.features[used], observed, self._person[rows])


def estimate(patterns: Sequence[Judged], prior: Prior) -> tuple[Floats, list[HeldJudgments]]:
    """The most probable weights, and the evidence that they rest on.

    The likelihood is conditional on a judgment being in its pattern's lattice, which keeps wild
    judgments from pulling on the weights. Lattices depend on the weights, so the two alternate.
    """
    values, held_before = prior.centre, -np.inf
    total = sum(pattern.judgment_count for pattern in patterns)
    for number in range(MAX_ROUNDS):
        evidence = [found for p in patterns if len((found := p.evidence(values)).person)]
        values = _maximise(evidence, prior, values, STEPS if number else FIRST_STEPS)
        held = sum(len(found.person) for found in evidence)
        if held - held_before <= SETTLED * total:
            break
        held_before = held
    return values, evidence


def _maximise(evidence: Sequence[HeldJudgments], prior: Prior, start: Floats, steps: int) -> Floats:
    """L-BFGS, in coordinates in which the posterior is nearly round."""
    spread = prior.spread.ravel()
    information = np.eye(len(spread))
    for found in evidence:
        gradients = found.explain(start).gradients() * spread
        information += gradients.T @ gradients
    rounding = np.linalg.inv(np.linalg.cholesky(information)).T
    offset = np.divide((start - prior.centre).ravel(), spread, 0 * spread, where=spread > 0)

    def values_at(step: Floats) -> Floats:
        return prior.centre + prior.spread * (offset + rounding @ step).reshape(start.shape)

    def cost(step: Floats) -> tuple[float, Floats]:
        deviation, values = offset + rounding @ step, values_at(step)
        total, slope = deviation @ deviation / 2, deviation
        for found in evidence:
            explained = found.explain(values)
            total -= explained.log_likelihoods.sum()
            slope = slope - spread * explained.gradient()
        return float(total), rounding.T @ slope

    options = {"gtol": 0.25, "maxiter": steps}
    return values_at(minimize(cost, 0 * spread, jac=True, method="L-BFGS-B", options=options).x)


def standard_errors(evidence: Sequence[HeldJudgments], prior: Prior, values: Floats) -> Floats:
    """(f, 3) sandwich errors, clustered by both pattern and person, and never below Laplace's."""
    spread = prior.spread.ravel()
    identity = np.eye(len(spread))
    by_person = np.zeros((max(found.person.max() for found in evidence) + 1, len(spread)))
    by_judgment, by_pattern = 0 * identity, []
    for found in evidence:
        gradients = found.explain(values).gradients() * spread
        by_judgment += gradients.T @ gradients
        by_pattern.append(gradients.sum(axis=0))
        np.add.at(by_person, found.person, gradients)
    clusters = np.vstack([by_person, by_pattern])
    laplace = np.linalg.inv(by_judgment + identity)
    sandwich = laplace @ (clusters.T @ clusters - by_judgment + identity) @ laplace
    variances = np.maximum(np.diag(sandwich), np.diag(laplace))
    return np.asarray(np.sqrt(variances) * spread).reshape(values.shape)
