import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import grouping
from grouping import Options, registry
from grouping.code.variants import FACTORS, VARIANTS
from grouping.stimulus import Stimulus

POINTS = np.array([[0.0, 0], [1, 0], [7, 3], [8, 3]])
PLUGIN = """
import grouping

def halves(names, points, options):
    labels = grouping.canonical(1 + (points[:, 0] > points[:, 0].mean()))
    return {"halves": grouping.Prediction(labels, labels[None])}

MODELS = [
    grouping.Model("halves", "Left and right", halves),
    grouping.Model("faulty", "Always fails", lambda *_: 1 / 0),
    grouping.Model("code", "A name that is taken", halves),
]
"""


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """A package laid out as an installer leaves it, with one entry point that cannot load."""
    (tmp_path / "halves_model.py").write_text(PLUGIN)
    (info := tmp_path / "halves_model-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: halves-model\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[dotlab.models]\nbroken = no_such_module:MODELS\nhalves = halves_model:MODELS\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    registry._models.cache_clear()
    yield
    registry._models.cache_clear()


def test_another_package_adds_a_model(plugin):
    assert "halves" in grouping.names()
    assert grouping.predict("halves", POINTS).best.tolist() == [1, 1, 2, 2]
    assert grouping.predict("code", POINTS).thresholds is not None


def test_a_failing_model_stops_no_other(plugin):
    found = grouping.predict_each(["faulty", "code", "ward"], POINTS, Options(grid=(5, 5)))
    assert "ZeroDivisionError" in found["faulty"]
    assert "outside the 5 × 5 grid" in found["code"]
    assert found["ward"].best.tolist() == [1, 1, 2, 2]


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="did you mean 'distance'"):
        grouping.predict("distanse", POINTS)


@pytest.mark.parametrize("grid", [(0, 80), (80.5, 80), (80,), "80x80", 80, (np.inf, 1)])
def test_a_malformed_grid_is_refused(grid):
    with pytest.raises(ValueError, match="grid must be"):
        grouping.predict("code", POINTS, grid)


def test_the_grid_changes_only_the_keys_of_models_that_use_it():
    def keys(name):
        return {
            grouping.prediction_key(name, Stimulus("", POINTS), Options(grid))
            for grid in (None, (80, 80))
        }

    assert (len(keys("code")), len(keys("ward"))) == (2, 1)


def test_listing_models_imports_nothing_heavy():
    script = "import sys, grouping; grouping.names(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "scipy", "sklearn"} & set(loaded)


def test_every_model_is_documented():
    text = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
    ours = [name for name in grouping.names() if name not in VARIANTS]
    for word in [*ours, *(level for levels in FACTORS.values() for level in levels)]:
        assert f"`{word}`" in text
