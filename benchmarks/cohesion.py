"""The cohesion model's CPU time on fresh patterns and, given a data set, that of fitting it."""

import argparse
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import grouping
from analysis.files.datasets import read_dataset
from analysis.fitting import fit, model_scores
from benchmarks.code import GRID, timed
from benchmarks.code_peers import by_bisection, by_max_tree
from grouping.patterns.scatter import scatter

PEERS_UP_TO = 40


def read_people(folder):
    return read_dataset(folder / "people" / "stimuli.csv", folder / "people" / "responses.csv")


def time_predictions():
    rng = np.random.default_rng(2)
    contenders = {
        "cohesion": lambda points: grouping.predict("cohesion", points),
        "CODE by bisection": lambda points: by_bisection(points, GRID),
        "CODE by max-tree": lambda points: by_max_tree(points, GRID),
    }
    for run in contenders.values():
        run(scatter(8, rng, integer=True))
    print("ms a pattern" + "".join(f"{name:>20}" for name in contenders))
    for size, count in ((10, 20), (20, 20), (40, 20), (100, 5), (300, 2)):
        patterns = [scatter(size, rng, min_distance=2, integer=True) for _ in range(count)]
        runs = list(contenders.values())[: None if size <= PEERS_UP_TO else 1]
        print(f"{size:7} dots" + "".join(f"{1000 * timed(r, patterns)[0]:20.0f}" for r in runs))


def time_fit(dataset):
    start = time.process_time()
    fitted = fit("cohesion", dataset, from_scratch=True)
    seconds = time.process_time() - start
    print(f"\nFitting {fitted.weights['fitted_to']}, with all ten folds: {seconds:.0f} s")
    for name, weights in (("this fit", fitted.weights), ("shipped", None)):
        scores = model_scores("cohesion", fitted.dataset, weights)
        print(f"Cross-validated, {name}:", *(f"{key} {mean:.3f}" for key, mean in scores.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the folder that holds people/")
    folder = parser.parse_args().data
    with threadpool_limits(1):
        time_predictions()
        if folder:
            time_fit(read_people(folder))
