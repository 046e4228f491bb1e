"""Simulated people, who group as the cohesion model does."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

import grouping
from analysis.likeness import neighbours
from analysis.pairs import Floats
from grouping import Options, Prediction
from grouping.labels import Labels, from_components
from grouping.stimulus import Stimulus

# Dots that look different group as like ones do that are this many times as far apart.
UNLIKENESS, UNLIKENESS_SD = 1.5, 0.2


class Observers:
    """Threads can share one, so that each pattern is modelled once."""

    def __init__(self, options: Options | None = None) -> None:
        self._options = options or Options()
        self._known: dict[str, dict[str, Prediction]] = {}
        self._lock = threading.Lock()

    def predictions(self, models: Sequence[str], stimulus: Stimulus) -> list[Prediction]:
        with self._lock:
            known = self._known.setdefault(stimulus.digest, {})
            missing = [name for name in models if name not in known]
            known |= grouping.run_models(missing, stimulus, self._options)
        return [known[name] for name in models]

    def groupings(self, stimulus: Stimulus, coarseness: Floats, rng: np.random.Generator) -> Labels:
        """(m, n), for m preferences for coarseness. On dense patterns, all follow `voronoi`."""
        if stimulus.varied:
            return _weighing_likeness(stimulus, len(coarseness), rng)
        if len(stimulus.points) > grouping.model("cohesion").max_dots:
            return np.tile(self.predictions(["voronoi"], stimulus)[0].best, (len(coarseness), 1))
        cohesion: Any = self.predictions(["cohesion"], stimulus)[0]
        with self._lock:
            labels: Labels = cohesion.sample(len(coarseness), rng, coarseness)
        return labels


def _weighing_likeness(stimulus: Stimulus, count: int, rng: np.random.Generator) -> Labels:
    """Neighbours are joined if they are among the closer, once unlikeness counts as distance."""
    from scipy.sparse import coo_array  # slow to load
    from scipy.sparse.csgraph import connected_components

    (first, second, lengths, unlike), dot_count = neighbours(stimulus), len(stimulus.points)
    groupings = []
    for worth in rng.lognormal(np.log(UNLIKENESS), UNLIKENESS_SD, count):
        costs = np.log(lengths * worth**unlike)
        kept = costs <= np.percentile(costs, [25, 75]).mean()
        links = coo_array((lengths[kept], (first[kept], second[kept])), (dot_count, dot_count))
        groupings.append(connected_components(links, directed=False)[1])
    return from_components(groupings)
