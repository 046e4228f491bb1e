"""Estimates by simulation how many participants it takes to tell models apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import stdtrit

from analysis.planning.simulation import Contest
from grouping.hierarchy import Floats
from grouping.points import Points

POWER = 0.8
ALPHA = 0.05
POPULATION = 2_000
STUDIES = 500
SAMPLE_SIZES = (3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 120, 150, 200)


@dataclass(frozen=True)
class Estimate:
    """`ahead` is expected to beat `behind` by `difference`.

    `over_people` participants give a paired t test over participants the wanted power, which speaks
    of these patterns only. `over_patterns` do so for a test over patterns, which speaks of patterns
    like them. Either is None if the largest of `SAMPLE_SIZES` falls short.
    """

    ahead: str
    behind: str
    difference: float
    over_people: int | None
    over_patterns: int | None


def participants_needed(
    patterns: Iterable[Points], contest: Contest, rng: np.random.Generator
) -> list[Estimate]:
    """For each pair of models, when everyone judges each pattern once. The pairs share `ALPHA`."""
    people = rng.standard_normal(POPULATION)
    scores = np.stack([contest.play(points, people, rng).scores for points in patterns], axis=1)
    pairs = list(combinations(np.argsort(-scores.mean(axis=(0, 1)), kind="stable"), 2))
    estimates = []
    for ahead, behind in pairs:
        leads = scores[:, :, ahead] - scores[:, :, behind]
        needed = smallest_samples(leads, ALPHA / len(pairs), rng)
        names = contest.models[ahead], contest.models[behind]
        estimates.append(Estimate(*names, float(leads.mean()), *needed))
    return estimates


def smallest_samples(
    leads: Floats, alpha: float, rng: np.random.Generator
) -> tuple[int | None, int | None]:
    """The participants that each test needs, from a population's (people, patterns) leads."""
    drawn = rng.integers(len(leads), size=(STUDIES, SAMPLE_SIZES[-1]))
    by_person, by_pattern = leads.mean(axis=1)[drawn], np.zeros((STUDIES, leads.shape[1]))
    over_people = over_patterns = None
    for size in range(1, SAMPLE_SIZES[-1] + 1):
        by_pattern += leads[drawn[:, size - 1]]
        if size in SAMPLE_SIZES:
            over_people = over_people or (size if _has_power(by_person[:, :size], alpha) else None)
            over_patterns = over_patterns or (size if _has_power(by_pattern, alpha) else None)
    return over_people, over_patterns


def _has_power(studies: Floats, alpha: float) -> bool:
    """Whether enough rows have a mean that is significantly above 0, in a two-sided t test."""
    count = studies.shape[1]
    if count < 2:
        return False
    margins = stdtrit(count - 1, 1 - alpha / 2) * studies.std(axis=1, ddof=1) / np.sqrt(count)
    return bool(np.mean(studies.mean(axis=1) > margins + 1e-12) >= POWER)
