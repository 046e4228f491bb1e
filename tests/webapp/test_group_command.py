from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import grouping
from webapp.cli import main

ROWS = ["0,0", "4,0.5", "30,20", "34,21", "70,60"]


@pytest.fixture
def group(tmp_path):
    (tmp_path / "dots.csv").write_text("\n".join(["x,y", *ROWS]))
    return lambda *options: CliRunner().invoke(
        main, ["group", str(tmp_path / "dots.csv"), *map(str, options)]
    )


def printed(*labels):
    return ["x,y,group", *(f"{row},{label}" for row, label in zip(ROWS, labels, strict=True))]


@pytest.mark.parametrize("options", [(), ("--grid", "80x80")])
def test_it_prints_each_dot_with_its_group(group, options):
    assert group("--model", "distance", *options).stdout.splitlines() == printed(1, 1, 2, 2, 0)


@pytest.mark.parametrize(
    ("threshold", "labels"), [("5", [0] * 5), ("0.5", [1, 1, 2, 2, 0]), ("1e-999", [1] * 5)]
)
def test_a_threshold_chooses_the_level(group, threshold, labels):
    result = group("--model", "code-rescaled-max-normal-same-0.5", "--threshold", threshold)
    assert result.stdout.splitlines() == printed(*labels)


@pytest.mark.parametrize("name", ["code", "code-standard-max-laplace-same-1", "ward", "voronoi"])
def test_it_draws_a_picture(group, tmp_path, name):
    assert group("--model", name, "--svg", tmp_path / "out" / "a.svg").exit_code == 0
    picture = ElementTree.parse(tmp_path / "out" / "a.svg")
    assert picture.findall(".//{*}path")
    assert len(picture.findall(".//{*}path[@class='region']")) == name.startswith("code")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--model", "wart"), "did you mean 'ward'"),
        (("--model", "ward", "--threshold", "1"), "ward has no threshold"),
        *((("--model", "code", "--threshold", bad), "above 0") for bad in ("0", "-1", "nan", "x")),
        (("--model", "code", "--grid", "80"), "such as 80x80"),
        (("--model", "code", "--grid", "40x40"), "dot 4 at (70, 60) is outside"),
    ],
)
def test_bad_input_names_its_cause_and_prints_nothing(group, options, cause):
    result = group(*options)
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert cause in result.stderr


def test_the_picture_never_replaces_the_input(group, tmp_path):
    assert group("--model", "code", "--svg", tmp_path / "dots.csv").exit_code == 2
    assert (tmp_path / "dots.csv").read_text().startswith("x,y")


def test_every_model_is_listed():
    lines = CliRunner().invoke(main, ["models"]).stdout.splitlines()
    assert [line.split()[0] for line in lines] == grouping.names()
