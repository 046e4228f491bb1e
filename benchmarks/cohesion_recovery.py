"""Whether a fit recovers known weights from simulated judgments in the 1993 design."""

import numpy as np
from threadpoolctl import threadpool_limits

from analysis.fitting import fit, model_scores
from analysis.planning.simulation import simulated_dataset
from grouping import Options
from grouping.cohesion.cues import NAMES
from grouping.cohesion.fitter import SPREADS
from grouping.cohesion.weights import Weights, shipped
from grouping.patterns.scatter import scatter

PEOPLE = 44
STRAY_SHIFTS = (0, 0.5, 1)


def recover(stray_shift, rng):
    """The true weights are the shipped ones, all disturbed, and with strays made likelier."""
    start = Weights.from_mapping(shipped()).values
    values = start + rng.normal(0, SPREADS, start.shape) * [1, 0.5, 0.5]
    values[NAMES.index("stray"), 0] += stray_shift
    truth, people = Weights(values, 0.8).to_mapping(), rng.standard_normal(PEOPLE)
    patterns = [scatter(size, rng, integer=True) for size in range(6, 21, 2) for _ in range(8)]
    dataset = simulated_dataset(patterns, people, rng, Options(None, {"cohesion": truth}))
    fitted = fit("cohesion", dataset, folds=4)
    found = Weights.from_mapping(fitted.weights).values
    margins = np.array(list(fitted.weights["margins"].values()))
    strays = np.hstack([p.groupings.values.ravel() == 0 for p in dataset.patterns]).mean()
    matches = [model_scores("cohesion", dataset, w) for w in (None, fitted.weights, truth)]
    preferences = [each["coarseness"] for each in fitted.full.people.values()]
    return [
        f"{strays:.0%}",
        f"{np.corrcoef(values[:, 0], found[:, 0])[0, 1]:.2f}",
        f"{np.corrcoef((values - start)[:, 0], (found - start)[:, 0])[0, 1]:.2f}",
        f"{np.mean(abs(found - values) <= margins):.0%}",
        f"{np.corrcoef(people, preferences)[0, 1]:.2f}",
        ", ".join(f"{scores['exact_match']:.2f}" for scores in matches),
    ]


if __name__ == "__main__":
    print(
        "| Stray dots | r, weights | r, changes from shipped | Intervals that hold the truth "
        "| r, preferences | exact_match: shipped, refitted, true |\n" + "|---" * 6 + "|"
    )
    with threadpool_limits(1):
        for seed, shift in enumerate(STRAY_SHIFTS):
            print(f"| {' | '.join(recover(shift, np.random.default_rng(seed)))} |", flush=True)
