"""What carries on from one version to the next: the count, export names and patterns."""

import pytest
from sqlalchemy import select

from tests.support.lab import SMALL_STUDY
from webapp.definition import generating
from webapp.storage.models import Version
from webapp.studies import lifecycle


def edit(lab, **changes):
    body = SMALL_STUDY | {"target": 1} | changes
    return lab.admin.put("/api/studies/small/definition", json=body)


def admits(lab, name):
    body = {"participant_id": name, "consent": True}
    return lab.client.post("/api/studies/small/participants", json=body).status_code == 200


@pytest.fixture
def full(each_lab):
    each_lab.study(target=1, instructions="Cirlce the groups.")
    each_lab.enter("first").complete()
    return each_lab


def test_no_edit_reopens_a_full_study(full):
    edits = [
        {"instructions": "Circle the groups."},
        {"practice_trials": 1},
        {"stimuli": [{"name": "other", "generator": "random", "dots": [9]}]},
        {"conditions": [{"name": "a"}, {"name": "b"}]},
    ]
    for number, changes in enumerate(edits, start=2):
        assert edit(full, **changes).json["version"] == number
        assert not admits(full, f"late{number}")


def test_raising_the_sample_counts_afresh_once(full):
    edit(full, sample=2)
    full.enter("second").complete()
    edit(full, sample=2, title="Renamed")
    assert not admits(full, "third")
    assert "started a new sample" in full.admin.get("/studies/small/team").text


def test_an_outdated_file_does_not_start_another_sample(full):
    edit(full, sample=2)
    reply = edit(full, title="From before the new sample")
    assert (reply.status_code, "set it to 2 to carry on" in reply.json["error"]) == (422, True)


def asking(**texts):
    return [{"name": name, "text": text} for name, text in texts.items()]


def test_another_question_cannot_take_an_export_name(each_lab):
    each_lab.study(questionnaire=asking(q1="Age?", q2="Handedness?"))
    each_lab.enter("first")
    renumbered = edit(each_lab, questionnaire=asking(q1="Handedness?"))
    assert "the answers to 'Age?' have this name" in renumbered.json["error"]
    assert edit(each_lab, questionnaire=asking(q2="Which hand?")).status_code == 200
    reused = edit(each_lab, questionnaire=asking(q2="Which hand?", q1="Country?"))
    assert reused.json["error"].startswith("questionnaire[1].name: the answers to 'Age?'")
    assert edit(each_lab, questionnaire=asking(q2="Which hand?", q1="Age?")).status_code == 200


def test_a_name_that_nobody_was_asked_under_is_free(lab):
    lab.study(questionnaire=asking(q1="Age?"))
    edit(lab)
    assert edit(lab, questionnaire=asking(q1="Country?")).status_code == 200


@pytest.mark.parametrize("state", ["draft", "open"])
def test_an_edit_generates_only_the_sets_that_it_changes(each_lab, monkeypatch, state):
    def dots():
        with each_lab.session() as session:
            items = lifecycle.design_of(lifecycle.find_study("small").version).items
            return [
                session.get(lifecycle.StoredStimulus, key).stimulus.points.tolist() for key in items
            ]

    each_lab.study(state=state)
    before, made, generate = dots(), [], generating.generate
    monkeypatch.setattr(
        generating, "generate", lambda *recipe: made.append(recipe[0].name) or generate(*recipe)
    )
    added = {"name": "added", "generator": "random", "dots": [9]}
    edit(each_lab, stimuli=[added, *SMALL_STUDY["stimuli"]])
    assert (made, dots()[1:]) == (["added-9-1"], before)


def test_versions_share_the_memory_of_their_given_dots(lab):
    stimuli = [{"name": "own", "patterns": {"a": [[0, 0], [1, 1]]}}]
    lab.study(stimuli=stimuli)
    edit(lab, stimuli=stimuli)
    with lab.session() as session:
        first, second = (lifecycle.design_of(each) for each in session.scalars(select(Version)))
    assert first.definition.stimuli[0] is second.definition.stimuli[0]
