"""`import dotlab`, as a notebook or a script uses it."""

import doctest
import json
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient
from sklearn.cluster import KMeans

import dotlab
from tests.support.exports import contents
from webapp.cli import main

NOTEBOOK = Path(__file__).parents[2] / "docs" / "own-model.ipynb"


@pytest.fixture(scope="module")
def data():
    return dotlab.example(8)


@pytest.mark.parametrize("module", [dotlab, dotlab._data, dotlab._models, dotlab._report])
def test_the_examples_in_docstrings_hold(module):
    failed, tried = doctest.testmod(module)
    assert (failed, tried > 0) == (0, True)


def test_the_notebook_reaches_a_figure_and_a_tested_comparison_in_under_20_lines(tmp_path):
    notebook = nbformat.read(NOTEBOOK, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert sum(bool(line) for cell in code for line in cell.source.splitlines()) < 20
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output["data"] for cell in code for output in cell.outputs if "data" in output]
    assert sum("image/svg+xml" in each for each in shown) == 2
    assert any("compact" in each["text/plain"] and "p_holm" in each["text/plain"] for each in shown)


@pytest.mark.parametrize("script", ["analysis.py", "grouping.py", "beside.py"])
def test_it_works_from_and_beside_scripts_with_its_packages_names(tmp_path, script):
    for name in ("analysis", "grouping"):
        (tmp_path / f"{name}.py").write_text(f"report = 'my {name}'")
    (tmp_path / script).write_text(
        ("import analysis\n" if script == "beside.py" else "")
        + "import dotlab\n"
        + "report = dotlab.analyze(dotlab.example(5), ['code'])\nreport.save('out')\n"
        + (
            "import grouping\nprint(analysis.report, grouping.report)"
            if script == "beside.py"
            else ""
        )
    )
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    assert (tmp_path / "out" / "report.html").exists()
    assert printed == ("my analysis my grouping\n" if script == "beside.py" else "")


def test_a_saved_report_is_what_the_command_writes_with_the_same_plan(data, tmp_path):
    for name in ("stimuli", "responses"):
        getattr(data, name).to_csv(tmp_path / f"{name}.csv", index=False)
    loaded = dotlab.load(tmp_path).subset(exclude="simulated0002", presentation=1)
    report = dotlab.analyze(loaded, ["ward", "code"])
    report.save(tmp_path / "python")
    options = ["--models=code, ward", "--exclude=simulated0002", "--presentation=1"]
    result = CliRunner().invoke(
        main, ["analyze", str(tmp_path), "--out", str(tmp_path / "command"), *options]
    )
    assert result.exit_code == 0, result.output
    assert contents(tmp_path / "python") == contents(tmp_path / "command")
    assert "7 participants, after 1 more had been excluded" in report.methods
    judgments = pd.read_csv(tmp_path / "command" / "tables" / "judgments.csv")
    assert judgments.columns[:4].tolist() == ["participant", "stimulus", "presentation", "model"]
    assert (judgments.kind == judgments.stimulus.str.partition("-")[0]).all()
    means = judgments.groupby("model", sort=False).single_ari.mean()
    assert means.tolist() == pytest.approx(report.scores.single_ari.tolist(), abs=1e-5)
    # One pair is the whole family.
    pair = report.comparisons.query("other != 'panel'")
    assert pair.p.tolist() == pytest.approx(pair.p_holm.tolist())


def test_every_comparisons_interval_agrees_with_its_test(data):
    tested = dotlab.analyze(data).comparisons.dropna()
    assert len(tested) > 4_000
    assert ((tested.difference_low * tested.difference_high > 0) == (tested.p < 0.05)).all()


def test_labels_mean_the_same_however_a_model_numbers_them(data):
    clusterer = KMeans(3, random_state=0)
    models = {
        "clusterer": clusterer,
        "from zero": lambda points: clusterer.fit_predict(points),
        "from one": lambda points: clusterer.fit_predict(points) + 1.0,
        "code": "code",
        "ours": lambda points: dotlab.predict("code", points),
        "rows": lambda points: (
            (found := dotlab.predict("code", points)).best[None].tolist()
            + found.candidates.tolist()
        ),
    }
    report = dotlab.analyze(data, models)
    scores = report.scores.set_index("model")[["exact_match", "best_ari", "single_ari"]]
    for alike in (["clusterer", "from zero", "from one"], ["code", "ours", "rows"]):
        assert np.ptp(scores.loc[alike].to_numpy(), axis=0) == pytest.approx(0)
    assert any("from zero has a 0 in every grouping" in each for each in report.notices)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("vornoi", "did you mean 'voronoi'"),
        (KMeans, "is no model"),
        (lambda points: [1, 2], "for each of the 10 dots"),
        (lambda points: points[:, 0], "a whole number"),
        (
            lambda points: np.random.default_rng(0).integers(1, 4, (50, len(points))),
            "only as many as there are dots",
        ),
    ],
)
def test_what_is_no_model_is_refused(data, model, cause):
    with pytest.raises(ValueError, match=cause):
        dotlab.analyze(data, [model])


@pytest.mark.parametrize(
    "part", [{"exclude": "nobody"}, {"kind": "round"}, {"colour": "red"}, {"presentation": 2}]
)
def test_a_slip_in_a_subset_is_refused(data, part):
    with pytest.raises(ValueError, match=r"there is no|leaves no answers"):
        data.subset(**part)


def test_frames_come_back_whole_from_any_index_and_reprs_are_short(data, tmp_path):
    shuffled = data.responses.sample(frac=1, random_state=0).set_index(["participant", "stimulus"])
    again = dotlab.load(stimuli=data.stimuli, responses=shuffled)
    pd.testing.assert_frame_equal(again.responses, data.responses)
    pd.testing.assert_frame_equal(again.stimuli, data.stimuli)
    fitted = dotlab.fit("cohesion", again, folds=2)
    fitted.save(tmp_path / "weights.json")
    assert json.loads((tmp_path / "weights.json").read_text())["model"] == "cohesion"
    report = dotlab.analyze(again, "cohesion", weights=fitted)
    assert report.scores.single_ari[0] == pytest.approx(fitted.scores.single_ari["refitted"])
    shown = [
        again,
        again.dataset,
        again.dataset.patterns[0],
        fitted,
        report,
        dotlab.predict("code", [(0, 0)]),
    ]
    assert max(len(repr(each)) for each in shown) < 100


def test_clustered_patterns_are_agreed_on_more_by_real_people(reference_data):
    dots = pd.read_csv(reference_data / "people" / "stimuli.csv")
    dots["kind"] = dots.stimulus.str.split("_").str[1]
    data = dotlab.load(stimuli=dots, responses=reference_data / "people" / "responses.csv")
    report = dotlab.analyze(data, ["code"])
    means = report.table("effect_means").query("factor == 'kind' and measure == 'agreement'")
    assert means["mean"].tolist() == pytest.approx([0.540, 0.436], abs=0.001)
    assert report.effects.query("factor == 'kind' and measure == 'agreement'").p.item() < 0.05
