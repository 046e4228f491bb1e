import numpy as np
import pytest

import grouping
from analysis.files.datasets import read_dataset
from analysis.scores import ari

# exact_match and best_ari on the judgments of Marupudi and colleagues (2020), from an independent
# implementation that sampled CODE on a 2-pixel grid.
EXPECTED = {
    "code": (0.124, 0.627),
    "code-standard-add-normal-unique-1": (0.045, 0.589),
    "code-standard-add-laplace-same-0.25": (0.196, 0.744),
    "distance": (0.194, 0.743),
    "kmeans": (0.198, 0.742),
    "ward": (0.247, 0.757),
    "average": (0.248, 0.764),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_scores_on_peoples_judgments(reference_data, name):
    folder, closest, guessed = reference_data / "people", [], []
    for pattern in read_dataset(folder / "stimuli.csv", folder / "responses.csv").patterns:
        prediction, judged = grouping.predict(name, pattern.points), pattern.groupings.values
        closest.extend(ari(prediction.candidates, judged).max(axis=0))
        guessed.extend(ari(prediction.best[None], judged)[0])
    scores = np.mean(np.equal(closest, 1)), np.mean(closest)
    assert scores == pytest.approx(EXPECTED[name], abs=0.015)
    if name == "code":
        assert np.mean(guessed) == pytest.approx(0.340, abs=0.015)
