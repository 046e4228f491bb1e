"""What the cohesion model loses, cross-validated, when it is refitted without each cue."""

import argparse
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from analysis.planning.fitting import fit
from analysis.planning.likelihood import Judged
from analysis.planning.summary import cohesion_scores
from benchmarks.cohesion import read_people
from grouping.cohesion.cues import CUES
from grouping.cohesion.weights import weights_for

LEFT_OUT = [
    (),
    *((cue,) for cue in CUES),
    ("style",),
    ("style", "coarseness"),
    tuple(cue for cue in CUES if cue not in ("size", "proximity")),
]


def ablate(dataset, folds):
    judged = [Judged(pattern) for pattern in dataset.patterns]
    # One lattice a pattern for all rows, so that their likelihoods cover the same judgments.
    evidence = {p.fingerprint: p.evidence(weights_for(p.fingerprint).values) for p in judged}
    print("| Without | exact_match | best_ari | single_ari | Log likelihood |\n" + "|---" * 5 + "|")
    for without in LEFT_OUT:
        weights = fit(dataset, folds, from_scratch=True, without=without).weights
        logs = [
            found.explain(weights_for(mark, weights).values).log_likelihoods
            for mark, found in evidence.items()
        ]
        figures = [*cohesion_scores(dataset.patterns, weights).values(), np.hstack(logs).mean()]
        cells = [", ".join(without) or "nothing", *(f"{figure:.3f}" for figure in figures)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds people/")
    parser.add_argument("--folds", type=int, default=4)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        ablate(read_people(arguments.data), arguments.folds)
