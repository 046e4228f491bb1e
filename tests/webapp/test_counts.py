"""Who counts as what, when a study is full, and that nobody is paid twice."""

import re

import pytest

from tests.support.exports import exported, rows

PROLIFIC = {"service": "prolific", "endings": {"completed": {"code": "DONE"}}}
CONNECT = PROLIFIC | {"service": "connect"}
POOL = [{"name": "pool", "generator": "random", "dots": [6], "count": 6}]


def refusal(lab, participant_id, **fields):
    """Arrival foretells what entry does."""
    foretold = lab.visit("arrivals", participant_id, **fields).json["refusal"]
    assert (
        lab.visit("participants", participant_id, consent=True, **fields).json.get("code")
        == foretold
    )
    return foretold


def finished(lab, participant_id, **fields):
    person = lab.enter(participant_id, **fields).complete()
    return person, person.post("finish").json


def page_text(client, path):
    return " ".join(re.sub(r"<[^>]+>", " ", client.get(path).text).split())


def test_fixing_a_typo_does_not_buy_a_second_sample(each_lab):
    lab = each_lab
    lab.study(target=2, instructions="Cirlce the groups.")
    for name in "ab":
        finished(lab, name)
    lab.revise(instructions="Circle the groups.")
    assert refusal(lab, "c") == "study_full"
    overview = page_text(lab.admin, "/studies/small")
    assert "The study is full" in overview
    assert "2 completed, of 2 wanted" in overview
    assert "open full small" in page_text(lab.admin, "/")

    lab.revise(sample=2)
    finished(lab, "c")
    overview = page_text(lab.admin, "/studies/small")
    assert "3 completed; 1 in this sample, of 2 wanted" in overview
    assert "The study is full" not in overview
    assert re.findall(r"p000\d (\d)", page_text(lab.admin, "/studies/small/participants")) == list(
        "311"
    )


def test_leaving_at_a_required_closing_question_is_not_completing(each_lab, tmp_path):
    lab = each_lab
    questions = [
        {"name": "age", "text": "Age?", "required": True},
        {"name": "more", "text": "More?"},
    ]
    lab.study(target=2, questionnaire=questions)
    lab.enter("leaves").complete()
    lab.enter("stays").complete().post("answers", answers={"age": "30"})
    lab.catch_up()
    assert [each["status"] for each in lab.roster()] == ["active", "completed"]
    lab.pass_time(minutes=31)
    assert [each["status"] for each in lab.roster()] == ["abandoned", "completed"]
    assert lab.scores(progress="finished")["code"]["judgments"] == 4
    listed = rows(exported(lab, tmp_path / "export") / "participants.csv")
    assert [each["status"] for each in listed] == ["unfinished", "completed"]
    assert refusal(lab, "replacement") is None


@pytest.mark.parametrize("recruitment", [PROLIFIC, CONNECT])
def test_only_completions_close_a_study_whose_recruiter_sends_replacements(each_lab, recruitment):
    lab = each_lab
    lab.study(target=2, recruitment=recruitment)
    finished(lab, "A")
    lab.enter("B").put(0)
    assert refusal(lab, "C") is None
    finished(lab, "C")
    assert refusal(lab, "D") == "study_full"
    ending = lab.visit("arrivals", "D").json["ending"]
    assert (ending["code"], ending["advice"]) == (None, f"way_back_{recruitment['service']}")
    assert ending["home"].startswith("https://")


def test_a_replacement_gets_the_share_of_an_annotator_who_has_not_finished(each_lab):
    lab = each_lab
    annotation = {"annotators_per_pattern": 1, "patterns_per_annotator": 6}
    lab.study(stimuli=POOL, annotation=annotation, recruitment=PROLIFIC)
    leaver = lab.enter("A")
    leaver.put(0)
    replacement, _ = finished(lab, "B")
    names = [[each["stimulus"] for each in person.trials()] for person in (leaver, replacement)]
    assert sorted(names[1]) == sorted(names[0][1:])
    assert refusal(lab, "C") == "study_full"


@pytest.mark.parametrize("state", ["paused", "closed"])
def test_someone_who_finds_no_place_gets_that_ending(lab, state):
    endings = PROLIFIC["endings"] | {"turned_away": {"code": "SORRY"}}
    lab.study(state=state, recruitment=PROLIFIC | {"endings": endings})
    assert lab.visit("arrivals", "A").json["ending"]["redirect"].endswith("cc=SORRY")


@pytest.mark.parametrize(
    ("recruitment", "name"), [(PROLIFIC, "SESSION_ID"), (CONNECT, "assignmentId")]
)
def test_a_second_submission_gets_no_code_for_no_work(each_lab, recruitment, name):
    lab = each_lab
    lab.study(recruitment=recruitment)
    lab.enter("A", details={name: "returned"}).put(0)
    assert finished(lab, "A", details={name: "first"})[1]["code"] == "DONE"
    assert refusal(lab, "A", details={name: "second"}) == "already_taken_part"
    assert lab.visit("arrivals", "A", details={name: "second"}).json["ending"]["code"] is None
    assert lab.enter("A", details={name: "first"}).post("finish").json["code"] == "DONE"
    assert lab.participant("A").recruiter_details == {name: "first"}


def test_a_second_submission_to_a_pool_is_a_new_share_and_one_withdrawal_ends_both(each_lab):
    lab = each_lab
    lab.study(stimuli=POOL, annotation={"patterns_per_annotator": 3}, recruitment=PROLIFIC)
    first, _ = finished(lab, "A", details={"SESSION_ID": "1"})
    second = lab.enter("A", details={"SESSION_ID": "2"})
    assert second.post("finish").json["code"] == "trials_missing"
    assert lab.enter("A", details={"SESSION_ID": "1"}).entry["token"] == first.entry["token"]
    assert len({each["stimulus"] for each in first.trials() + second.trials()}) == 6
    assert second.complete().post("finish").json["code"] == "DONE"
    assert refusal(lab, "A", details={"SESSION_ID": "3"}) == "study_full"
    first.post("withdrawal", secret=first.entry["withdrawal_secret"])
    assert (lab.stored_trials(), refusal(lab, "A")) == ([], "withdrawn")


def test_one_person_can_be_let_start_over(each_lab):
    lab = each_lab
    lab.study(target=1, recruitment=PROLIFIC)
    before = lab.enter("A")
    before.put(0)
    assert "Let them start over" in lab.admin.get("/studies/small/participants/1").text
    viewer = lab.researcher("viewer", False, small="viewer")
    assert viewer.post("/studies/small/participants/1/restart").status_code == 403
    for _ in range(2):
        lab.admin.post("/studies/small/participants/1/restart")
    assert before.put(1).status_code == 401
    assert not lab.visit("arrivals", "A").json["known"]
    again, ending = finished(lab, "A")
    assert (again.entry["next_trial"], ending["code"]) == (0, "DONE")
    assert lab.enter("A").entry["token"] == again.entry["token"]
    assert [(each["trials"], each["exclusion_reason"]) for each in lab.roster()] == [
        (1, "started over"),
        (4, None),
    ]
    lab.catch_up()
    assert lab.scores()["code"]["judgments"] == 4


def test_entries_without_an_id_cannot_fill_a_recruiters_study(lab):
    lab.study(recruitment=PROLIFIC)
    assert lab.visit("participants", None, consent=True).json["code"] == "broken_link"
    assert lab.visit("participants", None, consent=True, simulated=True).status_code == 200
    assert lab.roster() == []


@pytest.mark.parametrize(
    "query",
    [
        "PROLIFIC_PID=aa11?x=1",
        "PROLIFIC_PID=aa11%3Fx%3D1",
        "from=mail?PROLIFIC_PID=aa11",
        "PROLIFIC_PID=%7B%7B%25PROLIFIC_PID%25%7D%7D&PROLIFIC_PID=aa11",
    ],
)
def test_a_query_that_was_added_to_the_link_is_not_part_of_the_id(lab, query):
    lab.study(recruitment=PROLIFIC)
    assert '"participantId": "aa11"' in lab.client.get(f"/s/small?{query}").text
    assert lab.enter("aa11?x=1").entry["participant_id"] == "aa11"


@pytest.mark.parametrize(
    ("task", "answer", "flag"),
    [
        ("lasso", {"groups": []}, "empty answers"),
        ("lasso", {"groups": [[0], [1]]}, "empty answers"),
        ("lasso", {"groups": [list(range(6))]}, "empty answers"),
        ("count", {"count": 0}, "empty answers"),
        ("count", {"count": 3}, "one answer"),
        ("roles", {"roles": ["interior"] * 6}, "empty answers"),
        ("count", {"spoilt": "reloaded"}, "spoilt showings"),
    ],
)
def test_answers_that_say_nothing_raise_a_flag(lab, task, answer, flag):
    lab.study(task=task, stimuli=[POOL[0] | {"count": 10 if flag == "one answer" else 3}])
    lab.enter("A").complete(**answer)
    lab.catch_up()
    assert [each["name"] for each in lab.roster()[0]["flags"]] == [flag]


def test_the_overview_and_its_lists_count_alike_after_an_exclusion(lab):
    lab.study()
    lab.enter("A").complete(groups=[])
    finished(lab, "B")
    lab.catch_up()
    lab.exclude("p0001")
    overview = page_text(lab.admin, "/studies/small")
    for words in ("1 completed", "Completed 1", "Excluded 1", "0 at work", "0 flagged"):
        assert words in overview
    for shown in ("flagged", "active"):
        assert "p000" not in page_text(lab.admin, f"/studies/small/participants?show={shown}")
