"""Simulated people, who group as the cohesion model does."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

import grouping
from analysis.pairs import Floats
from grouping import Options, Prediction
from grouping.labels import Labels
from grouping.points import Points


class Observers:
    """Threads can share one, so that each pattern is modelled once."""

    def __init__(self, options: Options | None = None) -> None:
        self._options = options or Options()
        self._known: dict[bytes, dict[str, Prediction]] = {}
        self._lock = threading.Lock()

    def predictions(self, models: Sequence[str], points: Points) -> list[Prediction]:
        with self._lock:
            known = self._known.setdefault(points.tobytes(), {})
            missing = [name for name in models if name not in known]
            known |= grouping.run_models(missing, points, self._options)
        return [known[name] for name in models]

    def groupings(self, points: Points, coarseness: Floats, rng: np.random.Generator) -> Labels:
        """(m, n), for m preferences for coarseness. On dense patterns, all follow `voronoi`."""
        if len(points) > grouping.model("cohesion").max_dots:
            return np.tile(self.predictions(["voronoi"], points)[0].best, (len(coarseness), 1))
        cohesion: Any = self.predictions(["cohesion"], points)[0]
        with self._lock:
            labels: Labels = cohesion.sample(len(coarseness), rng, coarseness)
        return labels
