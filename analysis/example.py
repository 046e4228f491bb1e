"""A small data set of simulated people, to try things on."""

import numpy as np

from analysis.dataset import Answers, Dataset, Pattern
from analysis.observers import Observers
from grouping.patterns.scatter import scatter
from grouping.stimulus import Stimulus

KINDS = {"clustered": 0.7, "dispersed": -0.5}
SIZES, PER_SIZE = (10, 16), 4


def simulated_dataset(people: int, seed: int) -> Dataset:
    rng, observers, patterns = np.random.default_rng(seed), Observers(), []
    coarseness, everyone = rng.normal(size=people), np.arange(people, dtype=np.int32)
    for kind, clustering in KINDS.items():
        for number, dots in enumerate(np.repeat(SIZES, PER_SIZE).tolist(), start=1):
            stimulus = Stimulus(f"{kind}-{number}", scatter(dots, rng, clustering=clustering))
            answers = Answers(
                observers.groupings(stimulus, coarseness, rng), everyone, everyone * 0 + 1
            )
            patterns.append(Pattern.of(stimulus, {"lasso": answers}, {"kind": kind}))
    names = [f"simulated{number + 1:04}" for number in range(people)]
    return Dataset(patterns, names, title="Simulated people", simulated=people)
