"""A study's count carries on across versions, until the researcher asks for a new sample."""

import pytest

from tests.support.lab import SMALL_STUDY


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
