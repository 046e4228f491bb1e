"""All 48 CODE variants against two peers, on fresh patterns, in CPU time on one core."""

import argparse
import time
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import grouping
from benchmarks.code_peers import by_bisection, by_max_tree
from grouping.code.variants import VARIANTS
from grouping.patterns.scatter import scatter
from tests.support.code_measures import level_set, paper_patterns

GRID = (80, 80)


def ours(points, grid):
    predictions = grouping.predict_many(VARIANTS, points, grid)
    return {name: prediction.candidates for name, prediction in predictions.items()}


CONTENDERS = {
    "NumPy + bisection on ndimage.label": lambda points: by_bisection(points, GRID),
    "NumPy + Higra's max-tree": lambda points: by_max_tree(points, GRID),
    "dotlab, 80 × 80 grid": lambda points: ours(points, GRID),
    "dotlab, continuous": lambda points: ours(points, None),
}


def timed(run, patterns):
    """Seconds a pattern, and the results."""
    start = time.process_time()
    results = [run(points) for points in patterns]
    return (time.process_time() - start) / len(patterns), results


def share_found(results, expected):
    pairs = [
        (level_set(found[name]), level_set(wanted[name]))
        for found, wanted in zip(results, expected, strict=True)
        for name in VARIANTS
    ]
    return sum(len(found & wanted) for found, wanted in pairs) / sum(len(w) for _, w in pairs)


def compare(rng):
    patterns = paper_patterns(rng)
    for run in CONTENDERS.values():
        run(scatter(10, rng, integer=True))
    runs = {name: timed(run, patterns) for name, run in CONTENDERS.items()}
    peer = min(seconds for name, (seconds, _) in runs.items() if not name.startswith("dotlab"))
    print("64 patterns of 6 to 20 dots; every level of all 48 variants, as labels")
    print(f"{'':36}{'ms a pattern':>14}{'× faster peer':>15}{'grid levels found':>19}")
    for name, (seconds, results) in runs.items():
        found = share_found(results, runs["dotlab, 80 × 80 grid"][1])
        print(f"{name:36}{seconds * 1e3:14.2f}{peer / seconds:15.1f}{found:19.2%}")


def scale(rng):
    families = {"48 variants": list(VARIANTS)}
    families |= {name: [name] for name in ("marr", "kmeans", "ward", "average", "hdbscan")}
    sizes = {20: 20, 100: 5, 1_000: 1, 5_000: 1}
    print(f"\n{'ms a pattern, by dots':24}" + "".join(f"{size:>10,}" for size in sizes))
    patterns = [[rng.random((size, 2)) for _ in range(count)] for size, count in sizes.items()]
    for family, names in families.items():
        run = partial(grouping.predict_many, names)
        run(rng.random((12, 2)))
        cells = [
            f"{timed(run, some)[0] * 1e3:,.1f}"
            if size <= grouping.model(names[0]).max_dots
            else "skipped"
            for size, some in zip(sizes, patterns, strict=True)
        ]
        print(f"{family:24}" + "".join(f"{cell:>10}" for cell in cells))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, help="repeat an earlier run's patterns")
    generator = np.random.default_rng(parser.parse_args().seed)
    with threadpool_limits(1):
        compare(generator)
        scale(generator)
