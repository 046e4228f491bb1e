"""How exact the CODE family is on fresh patterns: Table 3, invariance, and a very fine grid."""

import argparse
from collections import defaultdict

import numpy as np

from grouping.code.variants import VARIANTS
from tests.support.code_measures import (
    FINER,
    level_totals,
    paper_patterns,
    share_invariant,
    share_on_fine_grid,
    uneven_patterns,
)


def main(rng):
    patterns, totals = paper_patterns(rng), defaultdict(list)
    for name, total in level_totals(patterns).items():
        v = VARIANTS[name]
        kind = "max, same" if v.neighbour == "same" else f"{v.peaks}, max, unique"
        totals["add" if v.intersection == "add" else kind].append(total)
    for kind, values in totals.items():
        print(f"{'levels on the grid: ' + kind:52}{min(values)} to {max(values)}")
    uneven = [points for size in (30, 60, 100) * 2 for points in uneven_patterns(rng, size)]
    for label, share in {
        "hierarchies unchanged by rotation, shift and scale": share_invariant(patterns, rng),
        f"levels of a {FINER} × finer grid, 6 to 20 dots": share_on_fine_grid(patterns),
        "the same, 30 to 100 dots, dispersed or clustered": share_on_fine_grid(uneven),
    }.items():
        print(f"{label:52}{share:.2%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    main(np.random.default_rng(parser.parse_args().seed))
