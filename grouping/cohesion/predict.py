"""From dots to a distribution over groupings, and its best guesses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from grouping.cohesion import paths
from grouping.cohesion.features import measure_features
from grouping.cohesion.lattice import Chain, Index, Lattice
from grouping.cohesion.layout import Layout
from grouping.cohesion.pool import Members, grow_groups
from grouping.cohesion.search import build_lattice
from grouping.cohesion.weights import SHARES, Weights, mode_shares, shipped
from grouping.fitting import unseen_by
from grouping.hierarchy import Floats
from grouping.labels import Labels, canonical
from grouping.points import Points
from grouping.prediction import Prediction
from grouping.rand_index import adjusted
from grouping.registry import Options

DRAWS_FOR_GUESS = 500


@dataclass(frozen=True, eq=False)
class Distribution:
    """Groupings as paths through a lattice of g groups, with (g, n) `members` among the dots."""

    lattice: Lattice
    members: Members
    scores: Floats
    consistency: float

    @cached_property
    def chain(self) -> Chain:
        return self.lattice.chain(self.scores)

    def labels(self, taken: Index) -> Labels:
        numbers = np.zeros((len(taken), self.members.shape[1]), np.int32)
        for number, groups in enumerate(taken.T, start=1):
            numbers[self.members[groups] & (groups >= 0)[:, None]] = number
        return canonical(numbers)


@dataclass(frozen=True, eq=False, kw_only=True)
class CohesionPrediction(Prediction):
    """The candidates come likeliest first, and `probabilities` (k,) gives the chance of each."""

    probabilities: Floats
    distribution: Distribution

    def sample(self, count: int, rng: np.random.Generator, coarseness: ArrayLike = 0.0) -> Labels:
        """(count, n) random groupings, by one person or by `count` people.

        `coarseness` is each person's preference for few, large groups, in standard deviations
        between people. Standard normal values give the whole population's distribution.
        """
        whole, preferences = self.distribution, np.broadcast_to(coarseness, count)
        if not np.isfinite(preferences).all():
            raise ValueError("coarseness must be finite")
        bounds = mode_shares(preferences, whole.consistency).cumsum(axis=1)[:, :-1]
        modes = (rng.random((count, 1)) >= bounds).sum(axis=1)
        return whole.labels(paths.draw(whole.lattice, whole.chain, modes, rng))

    @cached_property
    def pair_probabilities(self) -> Floats:
        """(n, n): the chance that two dots share a group, with 1 on the diagonal."""
        members, usage = self.distribution.members, self.distribution.chain.usage @ SHARES
        return np.asarray((members.T * usage) @ members).clip(0, 1)


def predict(names: Sequence[str], points: Points, options: Options) -> dict[str, Prediction]:
    """The n likeliest groupings of (n, 2) points. Dots at one place always share a group."""
    weights = Weights.from_mapping(
        unseen_by(points, shipped()) if options.weights is None else options.weights
    )
    return dict.fromkeys(names, predict_with(Pool.of(points), weights))


@dataclass(frozen=True, eq=False)
class Pool:
    """All that the model knows of a pattern before any weight is applied."""

    site_of_dot: Index
    members: Members
    features: Floats

    @staticmethod
    def of(points: Points) -> "Pool":
        layout = Layout.of(points)
        members = grow_groups(layout)
        return Pool(layout.site_of_dot, members, measure_features(layout, members))


def predict_with(pool: Pool, weights: Weights) -> CohesionPrediction:
    scores = weights.scores(pool.features)
    lattice, used = build_lattice(pool.members, scores)
    members = pool.members[used][:, pool.site_of_dot]
    whole = Distribution(lattice, members, scores[used], weights.consistency)
    chain = lattice.chain(whole.scores)  # not kept: most predictions are never sampled from
    likeliest, probabilities = paths.likeliest(lattice, chain, SHARES, len(pool.site_of_dot))
    modes = np.searchsorted(SHARES.cumsum(), (np.arange(DRAWS_FOR_GUESS) + 0.5) / DRAWS_FOR_GUESS)
    drawn = paths.draw(lattice, chain, modes, np.random.Generator(np.random.PCG64(0)))
    candidates = whole.labels(likeliest)
    best = candidates[_mean_ari(members, likeliest, drawn).argmax()]
    return CohesionPrediction(best, candidates, probabilities=probabilities, distribution=whole)


def _mean_ari(members: Members, candidates: Index, drawn: Index) -> Floats:
    """Each candidate's mean adjusted Rand index with the drawn paths, from the groups' overlaps."""
    (ours, our_dots), (theirs, their_dots) = _parts(members, candidates), _parts(members, drawn)
    agreed = ours @ (theirs @ _pairs(their_dots @ our_dots.T)).T
    our_pairs = ours @ _pairs(our_dots.sum(axis=1))
    their_pairs = theirs @ _pairs(their_dots.sum(axis=1))
    return np.asarray(adjusted(agreed, our_pairs, their_pairs, members.shape[1]).mean(axis=1))


def _parts(members: Members, taken: Index) -> tuple[csr_array, NDArray[np.float32]]:
    """Which of the groups in use each path takes, and those groups' members."""
    rows, _ = np.nonzero(taken >= 0)
    used, columns = np.unique(taken[taken >= 0], return_inverse=True)
    return csr_array((np.ones(len(rows)), (rows, columns))), members[used].astype(np.float32)


def _pairs(sizes: NDArray[np.float32]) -> NDArray[np.float32]:
    return sizes * (sizes - 1) / 2
