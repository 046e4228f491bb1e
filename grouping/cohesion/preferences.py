"""Each person's preference for coarse or fine groups, from the modes of their judgments."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, softmax

from grouping.cohesion.likelihood import HeldJudgments
from grouping.cohesion.weights import SHARES, mode_shares
from grouping.hierarchy import Floats

PREFERENCES = np.linspace(-4, 4, 81)
CONSISTENCIES = np.linspace(0.05, 0.95, 19)


@dataclass(frozen=True, eq=False)
class Preferences:
    """Each person's posterior mean and error, in standard deviations between people."""

    consistency: float
    means: Floats
    errors: Floats


def estimate_preferences(
    evidence: Sequence[HeldJudgments], values: Floats, people: int
) -> Preferences:
    likelihoods = [found.explain(values).modes / SHARES for found in evidence]

    def log_posteriors(consistency: float) -> Floats:
        logs = np.tile(-(PREFERENCES**2) / 2, (people, 1))
        shares = mode_shares(PREFERENCES, consistency)
        for found, by_mode in zip(evidence, likelihoods, strict=True):
            np.add.at(logs, found.person, np.log(by_mode @ shares.T + 1e-12))
        return logs

    def support(consistency: float) -> float:
        # The weak prior decides when nobody has judged twice.
        prior = np.log(consistency**2 * (1 - consistency))
        return float(logsumexp(log_posteriors(consistency), axis=1).sum() + prior)

    consistency = float(max(CONSISTENCIES, key=support))
    posteriors = softmax(log_posteriors(consistency), axis=1)
    means = posteriors @ PREFERENCES
    return Preferences(consistency, means, np.sqrt(posteriors @ PREFERENCES**2 - means**2))
