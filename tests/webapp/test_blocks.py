"""Blocks, exposures and changes of repeats, as plans and as rules for saving."""

from collections import Counter
from itertools import groupby

import pytest

from tests.support.exports import assert_imports_whole, dashboard_scores, exported, rows
from webapp.definition import DefinitionError, parse_definition

SETS = [
    {"name": name, "generator": "random", "dots": [8], "count": 4, "factors": {"kind": name}}
    for name in "ab"
]
RATING = {"name": "sure", "text": "How sure?", "points": 5}


def blocks_of(person):
    return tuple(name for name, _ in groupby(each["block"] for each in person.trials()))


def test_counterbalancing_uses_each_order_evenly_within_each_condition(lab):
    blocks, conditions = [{"name": name} for name in "xyz"], [{"name": "c"}, {"name": "d"}]
    lab.study(
        blocks=blocks, block_order="counterbalanced", conditions=conditions, order="latin_square"
    )
    orders = Counter(
        (blocks_of(lab.enter(str(n))), lab.participant(str(n)).condition) for n in range(24)
    )
    assert (len(orders), set(orders.values())) == (12, {2})


def test_a_block_overrides_its_condition_and_shows_only_the_sets_of_both(lab):
    lab.study(
        stimuli=SETS,
        conditions=[{"name": "only-a", "stimuli": ["a"], "task": "count", "exposure_ms": 80}],
        blocks=[{"name": "x", "task": "lasso"}, {"name": "gone", "stimuli": ["b", "a"]}],
    )
    person = lab.enter("abc")
    assert [(b["task"], b["exposure_ms"], b["end"]) for b in person.entry["blocks"]] == [
        ("lasso", 80, 4),
        ("count", 80, 8),
    ]
    assert {each["stimulus"][0] for each in person.trials()} == {"a"}


def test_a_count_block_does_not_pass_its_usual_exposure_on(lab):
    lab.study(task="count", blocks=[{"name": "x"}, {"name": "y", "task": "lasso"}])
    assert [each["exposure_ms"] for each in lab.enter("abc").entry["blocks"]] == [200, None]


def test_exposures_are_balanced_within_sets_and_crossed_with_presentations(lab):
    lab.study(stimuli=SETS, exposure_ms=[50, 400], repeats={"presentations": 2})
    shown = [(each["stimulus"], each["exposure_ms"]) for each in lab.enter("abc").trials()]
    assert len(set(shown)) == 16
    assert set(Counter((name[0], ms) for name, ms in shown[:8]).values()) == {2}


def test_each_repeat_gets_one_change_and_each_change_comes_equally_often(lab):
    repeats = {"presentations": 2, "rotate": True, "scale": 0.5, "one_change": True}
    lab.study(stimuli=SETS, repeats=repeats)
    changes = [(each["rotation"], each["scale"]) for each in lab.enter("abc").trials()]
    assert (set(changes[:8]), Counter(changes[8:])) == ({(0, 1)}, {(180, 1): 4, (0, 0.5): 4})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"groups": [[0, 1], [2]], "replies": {"sure": {"value": 3}}}, "at least 2 groups"),
        ({"groups": [[0, 1], [2, 3]]}, "needs a reply to 'sure'"),
        ({"groups": [[0, 1], [2, 3]], "replies": {"sure": {"value": 6}}}, "from 1 to 5"),
        ({"groups": [[0, 1], [2, 3]], "replies": {"sure": {"value": 2.5}}}, "from 1 to 5"),
        ({"groups": [[0, 1], [2, 3]], "replies": {"other": {"value": 1}}}, "no question"),
    ],
)
def test_an_answer_that_breaks_its_blocks_rules_is_refused(lab, body, cause):
    lab.study(min_groups=2, trial_questions=[RATING])
    refused = lab.enter("abc").put(0, **body)
    assert (refused.status_code, cause in refused.json["error"]) == (422, True)


def test_checks_fall_in_blocks_with_a_task_and_keep_their_own_rules(each_lab, tmp_path):
    blocks = [
        {"name": "ask", "task": "none"},
        {"name": "draw", "min_groups": 3},
        {"name": "n", "task": "count"},
    ]
    each_lab.study(stimuli=SETS, trial_questions=[RATING], blocks=blocks, attention={"checks": 4})
    for name in "ab":
        person = each_lab.enter(name)
        assert Counter(each["block"] for each in person.trials() if each["is_check"]) == {
            "draw": 2,
            "n": 2,
        }
        for index, trial in enumerate(person.trials()):
            full = {
                "groups": [[0, 1], [2, 3], [4, 5]],
                "replies": {"sure": {"value": 2, "ms": 900}},
            }
            assert (
                person.put(index, count=3, **{} if trial["is_check"] else full).status_code == 201
            )
    scores = dashboard_scores(each_lab, "small")
    assert [scores[task, "code"]["judgments"] for task in ("lasso", "count")] == [16, 16]
    folder = exported(each_lab, tmp_path / "export", "--people=all")
    assert len(rows(folder / "replies.csv")) == 2 * 24
    assert {row["presentation"] for row in rows(folder / "trials.csv")} == {"1"}
    assert_imports_whole(each_lab, folder)
    assert dashboard_scores(each_lab, "copy") == scores


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"task": "none"}, "task: with no task, a trial needs a question"),
        ({"mask_ms": 100}, "mask_ms: a mask follows a limited exposure"),
        ({"min_groups": 5}, "min_groups: this needs 10 dots"),
        ({"blocks": [{"name": "x", "stimuli": ["c"]}]}, r"blocks\[0\].stimuli: there is no set"),
        ({"blocks": [{"name": "x"}], "annotation": {}}, "no conditions, blocks or Latin"),
        ({"task": "count", "correct": "clusters"}, "the set 'a' has no factor 'clusters'"),
        ({"trial_questions": [RATING, RATING]}, "'sure' is used twice"),
        ({"trial_questions": [RATING | {"keys": ["f", "j"]}]}, "a different key for each option"),
        ({"exposure_ms": [50, 5]}, "exposure_ms: give a whole number from 10"),
        ({"models": ["cohesoin"]}, "use 'cohesion'"),
        ({"stimuli": [SETS[0] | {"practice": True}]}, "leaves no pattern to show"),
        ({"stimuli": [SETS[0] | {"factors": {"block": "1"}}]}, "have a column of this name"),
        ({"stimuli": [SETS[0] | {"cross": {"ratio": [1, 2]}}]}, "ratio cannot be crossed here"),
        ({"stimuli": [SETS[0] | {"cross": {"clustering": [0, 2]}}]}, "clustering: give 1 or less"),
        ({"stimuli": [SETS[0] | {"cross": {"clustering": [1, "1.0"]}}]}, "list each value once"),
        ({"stimuli": [SETS[0] | {"look": {"colour": ["url(#x)"]}}]}, "give an opaque colour"),
    ],
)
def test_a_design_that_cannot_run_is_refused_with_its_remedy(settings, message):
    with pytest.raises(DefinitionError, match=message):
        parse_definition({"title": "T", "stimuli": SETS} | settings)


def test_looks_and_factors_of_a_table_reach_the_page_the_export_and_an_import(lab, tmp_path):
    (tmp_path / "dots.csv").write_text(
        "stimulus,x,y,Color,size,shape,orientation,Kind\n"
        "a,0,0,white,1,bar,45,=1+1\na,5,5,#F00,2,circle,0,=1+1\na,9,1,red,1,Square,0,=1+1\n"
        "b,0,0,,,,,plain\nb,4,4,,,,,plain\n"
    )
    (tmp_path / "small.yaml").write_text(
        "title: T\norder: fixed\nstimuli: [{name: own, file: dots.csv, background: black}]"
    )
    lab.run("study", "apply", tmp_path / "small.yaml")
    lab.run("study", "open", "small")
    first, second = lab.enter("abc").complete().trials()
    assert first["attributes"]["colour"] == ["#ffffff", "#ff0000", "#ff0000"]
    assert 'fill="#000000"' in second["svg"] and 'fill="#ffffff"' in second["svg"]
    lab.catch_up()
    for page in ("stimuli", "stimuli/1", "participants/1", "participants/1/trials/0", "booklet"):
        assert 'fill="#ff0000"' in lab.admin.get(f"/studies/small/{page}").text, page
    assert "see only their positions" in lab.admin.get("/studies/small/models").text
    folder = exported(lab, tmp_path / "export", "--people=all")
    assert [row["kind"] for row in rows(folder / "patterns.csv")] == ["'=1+1", "plain"]
    assert [row["shape"] for row in rows(folder / "stimuli.csv")] == [
        "bar",
        "circle",
        "square",
        "",
        "",
    ]
    assert_imports_whole(lab, folder)


def test_a_new_look_under_an_old_name_is_another_stimulus(lab):
    lab.study(stimuli=SETS[:1])
    lab.revise(stimuli=[SETS[0] | {"look": {"colour": ["red", "blue"]}}])
    (trial, *_) = lab.enter("abc").trials()
    assert trial["stimulus"].endswith("@v2")
    assert Counter(trial["attributes"]["colour"]) == {"#ff0000": 4, "#0000ff": 4}
