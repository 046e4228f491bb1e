"""How exact CODE's levels are, for the tests and for `benchmarks.code_accuracy`."""

import numpy as np

import grouping
from grouping.code.spreads import representative
from grouping.code.variants import VARIANTS
from grouping.patterns.scatter import scatter

ADD = sorted({representative(v).name for v in VARIANTS.values() if v.intersection == "add"})
# Even, so that the midpoints of dots are samples. Otherwise the grid itself splits exact ties.
FINER = 18


def paper_patterns(rng, each=8):
    return [scatter(size, rng, integer=True) for size in range(6, 21, 2) for _ in range(each)]


def uneven_patterns(rng, size=50):
    return [
        scatter(size, rng, min_distance=2, clustering=c, integer=True) for c in (-0.8, 0.4, 0.8)
    ]


def level_set(candidates):
    return {row.tobytes() for row in grouping.canonical(candidates)}


def level_totals(patterns):
    found = [grouping.predict_many(VARIANTS, points, (80, 80)) for points in patterns]
    return {name: sum(each[name].candidate_count for each in found) for name in VARIANTS}


def share_invariant(patterns, rng):
    """The share of hierarchies that stay the same, guess included, after a random similarity."""
    same = []
    for points in patterns:
        turn = np.exp(rng.uniform(-6, 6) + 1j * rng.uniform(0, 2 * np.pi))
        moved = (points + rng.normal(0, 1e3, 2)) @ (1, 1j) * turn
        after = grouping.predict_many(VARIANTS, np.column_stack([moved.real, moved.imag]))
        same += [
            np.array_equal(before.candidates, after[name].candidates)
            and np.array_equal(before.best, after[name].best)
            for name, before in grouping.predict_many(VARIANTS, points).items()
        ]
    return np.mean(same)


def share_on_fine_grid(patterns, finer=FINER):
    """The share of a fine grid's levels that the continuous `add` surfaces have too."""
    shared = total = 0
    for points in patterns:
        fine = grouping.predict_many(ADD, points * finer, (80 * finer, 80 * finer))
        for name, prediction in grouping.predict_many(ADD, points).items():
            shared += len(level_set(prediction.candidates) & level_set(fine[name].candidates))
            total += fine[name].candidate_count
    return shared / total
