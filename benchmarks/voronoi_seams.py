"""Refits the constants of dotlab's seams stage, and scores them on patterns that the fit never saw.

The contrast test is fitted to generated patterns, and the breadth test to people's judgments.
"""

import argparse
from pathlib import Path
from unittest.mock import patch

import numpy as np

from analysis.scores import ari
from grouping.voronoi import seams
from grouping.voronoi.organisation import organise, with_seams
from tests.support.voronoi_measures import patterns_in
from tests.support.voronoi_patterns import FAMILIES

CONTRAST = [
    "RADIUS_SHARE",
    "BASELINE",
    "IRREGULARITY",
    "LEAST_ECCENTRICITY",
    "FEW_DOTS",
    "FEW_EDGES",
]
BREADTH = ["VISIBLE_SHARE", "SPARSE_DOTS"]
# Each constant in turn is tried this much smaller and larger.
STEPS = (0.3, 0.1, 0.03)


def generated(count, seed):
    """Cases: the report's stages, the reference groupings, and the dots that those speak of."""
    draws = [
        draw(np.random.default_rng([seed, index]))
        for draw in FAMILIES.values()
        for index in range(count)
    ]
    return [(organise(points, ["seams"]), labels[None], labels > 0) for points, labels in draws]


def judged(patterns):
    return [(organise(p.points, ["seams"]), p.groupings.values, slice(None)) for p in patterns]


def score(cases, constants):
    """The mean ARI of the single guess."""
    with patch.multiple(seams, **constants):
        return np.mean(
            [
                ari(with_seams(stages).best[counted], truths[:, counted]).mean()
                for stages, truths, counted in cases
            ]
        )


def refit(cases, constants):
    """Coordinate ascent from these values."""
    best = score(cases, constants)
    for step in STEPS:
        for name in list(constants):
            for factor in (1 - step, 1 + step):
                tried = constants | {name: constants[name] * factor}
                if (found := score(cases, tried)) > best:
                    best, constants = found, tried
    return constants


def compare(title, names, fitted_to, held_out):
    shipped = {name: getattr(seams, name) for name in names}
    both = shipped, refit(fitted_to, shipped)
    rows = {name: [each[name] for each in both] for name in names}
    rows["ARI, fitted patterns"] = [score(fitted_to, each) for each in both]
    rows["ARI, other patterns"] = [score(held_out, each) for each in both]
    print(f"\n{title:24}{'shipped':>10}{'refitted':>10}")
    for name, (old, new) in rows.items():
        print(f"{name:24}{old:10.3f}{new:10.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="the folder that holds people/")
    parser.add_argument("--patterns", type=int, default=10, help="how many of each family")
    given = parser.parse_args()
    compare("Contrast", CONTRAST, *(generated(given.patterns, seed) for seed in (1, 2)))
    if given.data:
        cases = judged(patterns_in(given.data / "people"))
        compare("Breadth", BREADTH, cases[::2], cases[1::2])
