"""What the cohesion model loses, cross-validated, when it is refitted without each cue."""

import argparse
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from analysis.fitting import fit, model_scores
from benchmarks.cohesion import read_people
from grouping.cohesion.cues import CUES
from grouping.cohesion.likelihood import Judged
from grouping.cohesion.weights import Weights, shipped
from grouping.fitting import Judgments, unseen_by

LEFT_OUT = [
    (),
    *((cue,) for cue in CUES),
    ("style",),
    ("style", "coarseness"),
    tuple(cue for cue in CUES if cue not in ("size", "proximity")),
]


def values_for(pattern, weights):
    return Weights.from_mapping(unseen_by(pattern.points, weights)).values


def ablate(dataset, folds):
    judged = {
        p: Judged(Judgments(p.points, p.groupings.values, p.groupings.person))
        for p in dataset.patterns
    }
    # One lattice a pattern for all rows, so that their likelihoods cover the same judgments.
    evidence = {p: each.evidence(values_for(p, shipped())) for p, each in judged.items()}
    print("| Without | exact_match | best_ari | single_ari | Log likelihood |\n" + "|---" * 5 + "|")
    for without in LEFT_OUT:
        weights = fit("cohesion", dataset, folds, from_scratch=True, without=without).weights
        logs = [
            found.explain(values_for(pattern, weights)).log_likelihoods
            for pattern, found in evidence.items()
        ]
        figures = [*model_scores("cohesion", dataset, weights).values(), np.hstack(logs).mean()]
        cells = [", ".join(without) or "nothing", *(f"{figure:.3f}" for figure in figures)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds people/")
    parser.add_argument("--folds", type=int, default=4)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        ablate(read_people(arguments.data), arguments.folds)
