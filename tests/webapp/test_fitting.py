"""`dotlab fit`, and the pages that fit the cohesion model and plan with it."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest

import grouping
from grouping.labels import to_groups
from tests.support.servers import wait_until
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import find_study

FIT = "/studies/small/fit"
SEARCH = "/studies/small/planning?models=distance&models=ward&models=&dots=8,+9&searched=6&keep=2"


def take_part(lab, count=4):
    """People who only ever circle the two closest dots."""
    people = [lab.enter(f"person-{number}") for number in range(count)]
    for person in people:
        for index, trial in enumerate(person.trials()):
            closest = grouping.predict("distance", trial["dots"]).candidate(1)
            assert person.put(index, groups=to_groups(closest)).status_code == 201
    return people


def field(page, name):
    return [html.unescape(v) for v in re.findall(rf'name="{name}" value="([^"]*)"', page.text)]


def finished(lab, address):
    lab.admin.get(address)
    lab.catch_up()
    return lab.admin.get(address)


def definition(lab):
    with lab.session():
        return design_of(find_study("small").version).definition


def test_refitted_weights_score_the_study_until_they_are_put_back(each_lab):
    lab = each_lab
    lab.study()
    take_part(lab)
    lab.admin.post(FIT)
    page = finished(lab, FIT)
    shipped = lab.scores()["cohesion"]["single_ari"]
    assert "16 judgments of 4 patterns by 4 participants" in page.text

    lab.admin.post(f"{FIT}/use", data={"fitted_at": "1.0"})
    assert "These weights are in use" not in lab.admin.get(FIT).text
    lab.admin.post(f"{FIT}/use", data={"fitted_at": field(page, "fitted_at")[0]})
    assert "These weights are in use" in finished(lab, FIT).text
    refitted = lab.scores()["cohesion"]["single_ari"]
    assert refitted > shipped
    assert f"<span>{refitted:.3f}</span>" in page.text
    assert "chose the refitted weights" in lab.admin.get("/studies/small/team").text

    lab.admin.post(f"{FIT}/reset")
    lab.catch_up()
    assert lab.scores()["cohesion"]["single_ari"] == pytest.approx(shipped)


def test_a_study_without_judgments_says_why_it_cannot_be_fitted(lab):
    lab.study()
    assert "Marupudi" in lab.admin.get(FIT).text
    lab.admin.post(FIT)
    assert "at least two different patterns" in finished(lab, FIT).text
    take_part(lab)
    lab.admin.post(FIT)
    assert "Cross-validated scores" in finished(lab, FIT).text


def test_the_preference_of_someone_who_no_longer_counts_is_not_shown(lab):
    lab.study()
    take_part(lab)
    pseudonym = lab.participant("person-0").pseudonym
    lab.admin.post(FIT)
    assert pseudonym in finished(lab, FIT).text
    lab.exclude(pseudonym)
    assert pseudonym not in lab.admin.get(FIT).text


def test_an_outdated_fit_says_so_and_the_weights_offered_are_those_in_use(lab):
    lab.study()
    take_part(lab)
    lab.admin.post(FIT)
    assert "since this fit" not in finished(lab, FIT).text
    used, latest = (lab.admin.get(f"{FIT}/weights.json{end}") for end in ("", "?weights=latest"))
    assert "2,408 judgments" in used.json["fitted_to"]
    assert "16 judgments" in latest.json["fitted_to"]
    lab.exclude(lab.participant("person-0").pseudonym)
    assert "since this fit" in lab.admin.get(FIT).text


def test_a_report_from_before_an_exclusion_says_so_until_it_is_replaced(lab):
    lab.study()
    take_part(lab)
    address, note = "/studies/small/report", "from before the latest change"
    lab.catch_up()
    assert note not in finished(lab, address).text
    lab.exclude(lab.participant("person-0").pseudonym)
    assert note in lab.admin.get(address).text
    wait_until(lambda: note not in finished(lab, address).text, 120)


def test_every_source_gives_the_same_weights(lab, tmp_path):
    lab.study()
    take_part(lab)
    export, out = tmp_path / "export", tmp_path / "new" / "weights.json"
    lab.run("export", "small", "--out", export)
    lab.admin.post(FIT)
    expected = finished(lab, f"{FIT}/weights.json?weights=latest").json
    files = ["--stimuli", export / "stimuli.csv", "--responses", export / "responses.csv"]
    for source in (["--study", "small"], [export], files):
        printed = lab.run("fit", *source, "--out", out).output
        written = json.loads(out.read_text())
        assert str(tmp_path) not in written.pop("command")
        assert written == expected
        assert "Cross-validated" in printed
        assert re.search(r"smooth_triples +[+-]\d\.\d\d ± \d\.\d\d", printed)


def test_a_fit_that_fails_leaves_the_old_file(lab, tmp_path):
    lab.study()
    out = tmp_path / "weights.json"
    out.write_text("old")
    assert "at least two" in lab.run("fit", "--study", "small", "--out", out, status=1).output
    assert "give one of" in lab.run("fit", "--out", out, status=2).output
    assert "give one of" in lab.run("fit", "--stimuli", out, "--out", out, status=2).output
    assert out.read_text() == "old"


def test_disputed_patterns_are_added_to_every_condition_and_only_once(lab):
    lab.study(conditions=[{"name": "a", "stimuli": ["random"]}, {"name": "b"}])
    for _ in range(2):
        page = finished(lab, SEARCH)
        assert "Participants needed" in page.text
        form = {"search": field(page, "search")[0], "pattern": field(page, "pattern")[1:]}
        lab.admin.post(SEARCH, data=form)
    study = definition(lab)
    assert [each.name for each in study.stimuli] == ["random", "disputed"]
    assert study.stimuli[1].sizes == [8, 9, 9]
    assert np.max(study.stimuli[1].patterns["disputed-8-1"]) < 80
    assert [study.trial_count(name) for name in "ab"] == [7, 7]


def test_a_count_study_is_planned_on_its_own_scores(lab):
    lab.study(task="count")
    page = finished(lab, SEARCH).text
    assert "Participants needed" in page
    assert "Same count" in page
    assert "Exact match" not in page


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("models=ward&models=ward", "each once"),
        ("models=ward&models=nothing", "nknown model"),
        ("dots=ten", "Dots: "),
        ("dots=900", "Dots: "),
        ("dots=8+8", "each size once"),
        ("searched=5000", "at most 2,000"),
        ("searched=2&keep=3", "no more than you search"),
        ("generator=<b>", "nknown generator"),
        ("score=x", "use one of exact_match"),
    ],
)
def test_an_impossible_search_names_its_cause(lab, query, cause):
    lab.study()
    page = lab.admin.get(f"/studies/small/planning?{query}")
    assert cause in page.text
    assert "Searching" not in page.text


def test_analyze_and_group_take_a_weights_file(lab, tmp_path):
    lab.study()
    take_part(lab)
    weights, export = tmp_path / "weights.json", tmp_path / "export"
    lab.run("fit", "--study", "small", "--out", weights)
    lab.run("export", "small", "--out", export)
    lab.run("analyze", export, "--weights", weights, "--out", tmp_path / "report")
    shipped, refitted = (
        pd.read_csv(folder / "scores.csv", index_col="model").single_ari["cohesion"]
        for folder in (export, tmp_path / "report")
    )
    assert refitted > shipped

    points = np.random.default_rng(0).integers(0, 80, (8, 2))
    np.savetxt(tmp_path / "dots.txt", points)
    command = ("group", tmp_path / "dots.txt", "--model", "cohesion", "--weights", weights)
    expected = grouping.predict("cohesion", points, weights=json.loads(weights.read_text())).best
    assert [int(line[-1]) for line in lab.run(*command).stdout.split()[1:]] == expected.tolist()
    weights.write_text("[1]")
    assert "weights" in lab.run(*command, status=1).output
