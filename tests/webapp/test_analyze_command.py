import re
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import grouping
from webapp.cli import main

ODD_NAMES = ["<script>x</script>", "$\\frac{$ 点", "=1+1"]


@pytest.fixture
def tables(tmp_path):
    rng = np.random.default_rng(0)
    stimuli = [(name, dot, *rng.integers(0, 80, 2)) for name in ODD_NAMES for dot in range(6)]
    responses = [
        (person, name, dot, rng.integers(1, 3)) for person in ODD_NAMES for name, dot, *_ in stimuli
    ]
    for name, rows, columns in (
        ("stimuli", stimuli, ["stimulus", "dot", "x", "y"]),
        ("responses", responses, ["participant", "stimulus", "dot", "group"]),
    ):
        pd.DataFrame(rows, columns=columns).to_csv(tmp_path / f"{name}.csv", index=False)
    return ["--stimuli", tmp_path / "stimuli.csv", "--responses", tmp_path / "responses.csv"]


def analyze(*arguments):
    return CliRunner().invoke(main, ["analyze", *map(str, arguments)])


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_it_writes_everything_and_names_stay_text(tables, tmp_path):
    out = tmp_path / "new" / "out"
    result = analyze(*tables, "--out", out, "--grid", "80x80")
    assert result.exit_code == 0, result.output
    assert "100%" in result.stderr

    scores = pd.read_csv(out / "scores.csv")
    assert scores.columns[:4].tolist() == ["model", "exact_match", "best_ari", "single_ari"]
    assert scores.model.tolist() == [*grouping.names(), "panel"]
    assert "'=1+1" in (out / "tables/people.csv").read_text("utf-8")

    page = (out / "report.html").read_text("utf-8")
    assert "grid of 80 × 80" in page
    assert "&lt;script&gt;x" in page
    assert not re.search(r'<script|<link|style="|(src|href)="(?!data:|#)', page)
    drawn = sorted((out / "figures").glob("*.svg"))
    embedded = re.findall(r'src="data:image/svg\+xml,([^"]*)"', page)
    assert sorted(map(unquote, embedded)) == sorted(path.read_text("utf-8") for path in drawn)
    assert all(path.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for path in drawn)
    labels = set(ElementTree.parse(out / "figures/consensus.svg").getroot().itertext())
    assert set(ODD_NAMES) <= labels


def test_a_second_run_repeats_the_first_and_leaves_only_its_own_results(tables, tmp_path):
    out, responses = tmp_path / "out", tmp_path / "responses.csv"
    analyze(*tables, "--out", out)
    (out / "tables/notes.csv").write_text("mine")
    first = contents(out)
    analyze(*tables, "--out", out)
    assert contents(out) == first

    pd.read_csv(responses).head(6).to_csv(responses, index=False)
    assert analyze(*tables, "--out", out).exit_code == 0
    assert out.joinpath("figures/agreement.svg").relative_to(out) in first
    assert not (out / "figures/agreement.svg").exists()
    assert (out / "tables/notes.csv").read_text() == "mine"


def test_mistakes_are_named(tables, tmp_path):
    out = ["--out", tmp_path / "out"]
    for arguments in ([], tables[:2], [tmp_path, *tables]):
        assert "either an export's folder, or both" in analyze(*arguments, *out).output
    (tmp_path / "responses.csv").write_text("participant,stimulus,dot,group\na,nowhere,0,1\n")
    result = analyze(*tables, *out)
    assert result.exit_code == 1
    assert "nowhere" in result.output
    assert not (tmp_path / "out").exists()


def test_an_export_is_not_written_over(tables, tmp_path):
    (tmp_path / "datapackage.json").write_text("{}")
    assert "choose another folder" in analyze(tmp_path, "--out", tmp_path).output
    assert not (tmp_path / "scores.csv").exists()


def test_one_command_gives_lme4s_effects_of_the_real_patterns_kind(reference_data, tmp_path):
    dots = pd.read_csv(reference_data / "people/stimuli.csv")
    dots.assign(kind=dots.stimulus.str.split("_").str[1]).to_csv(tmp_path / "dots.csv", index=False)
    tables = [
        f"--stimuli={tmp_path}/dots.csv",
        f"--responses={reference_data}/people/responses.csv",
    ]
    assert analyze(*tables, "--models=code", "--out", tmp_path / "report").exit_code == 0
    found = pd.read_csv(tmp_path / "report/tables/effects.csv").query("factor == 'kind'")
    found = found.set_index("measure").loc[["agreement", "groups", "strays"]]
    # lme4's, from benchmarks.effects.
    assert found.difference.tolist() == pytest.approx([-0.1038, -0.3397, 0.0226], abs=1e-4)
    assert found.p.tolist() == pytest.approx([0.0455, 0.2000, 0.0256], abs=1e-3)
