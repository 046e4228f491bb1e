"""Pages and commands name dotlab's own work as such, and say why a model is missing."""

import html

import pytest

EXTENSION = "voronoi (dotlab's extension)"
SCORE_PAGES = "/studies/small", "/studies/small/models"
SMALL = [[1, 1], [3, 2], [20, 20], [22, 21]]
LARGE = [[10 * x, 10 * y] for x, y in SMALL]


def page(lab, path):
    return html.unescape(lab.admin.get(path).text)


def study_on_a_grid(lab, patterns, task="lasso"):
    """As an import makes it: the designer refuses a grid that does not fit."""
    stimuli = [{"name": "own", "field": [300, 300], "patterns": patterns}]
    lab.study(task=task, grid=[80, 80], stimuli=stimuli)
    person = lab.enter("a")
    for index in range(len(patterns)):
        person.put(index, count=2)
    lab.catch_up()


def test_every_page_offers_both_voronoi_models_and_marks_the_extension(lab):
    study_on_a_grid(lab, {"near": SMALL})
    for path in (*SCORE_PAGES, "/studies/small/stimuli/1", "/explorer"):
        text = page(lab, path)
        assert EXTENSION in text
        assert "voronoi-1987" in text
        assert "skipped" not in text


@pytest.mark.parametrize("task", ["lasso", "count"])
@pytest.mark.parametrize("patterns", [{"far": LARGE}, {"near": SMALL, "far": LARGE}])
def test_the_scores_say_why_code_is_missing(each_lab, patterns, task):
    study_on_a_grid(each_lab, patterns, task)
    for path in SCORE_PAGES:
        text = page(each_lab, path)
        assert f"all 48 CODE variants were skipped on 1 of {len(patterns)} pattern" in text
        assert "For far: dot 2 at (200, 200) is outside the 80 × 80 grid" in text


def test_a_skipped_model_is_named_before_anyone_has_answered(lab):
    lab.study(
        stimuli=[{"name": "own", "field": [300, 300], "patterns": {"far": LARGE}}], grid=[80, 80]
    )
    lab.catch_up()
    assert "outside the 80 × 80 grid" in page(lab, "/studies/small/models")


def test_a_slip_in_a_search_is_told_in_plain_words(lab):
    lab.study()
    text = page(lab, "/studies/small/planning?models=code&models=voronoi-1987&searched=many")
    assert "whole number" in text
    assert "Input should" not in text


@pytest.mark.parametrize(("model", "ours"), [("voronoi", True), ("voronoi-1987", False)])
def test_the_picture_of_the_stages_says_whose_they_are(lab, tmp_path, model, ours):
    (dots := tmp_path / "dots.csv").write_text("x,y\n" + "\n".join(f"{x},{y}" for x, y in SMALL))
    lab.run("group", str(dots), "--model", model, "--svg", str(tmp_path / "stages.svg"))
    picture = (tmp_path / "stages.svg").read_text()
    assert "Interior labels" in picture
    assert ("dotlab's extension" in picture) == ours
    assert ("seam" in picture.lower()) == ours
