import pytest

WANTED = {"model": "code", "points": [[1, 1], [5, 1], [40, 30]], "frame": [[0, 0], [79, 79]]}


def ask(client, **changes):
    return client.post("/explorer/scene", json=WANTED | changes)


def test_a_job_builds_the_scene(lab):
    assert ask(lab.admin).status_code == 202
    lab.catch_up()
    assert ask(lab.admin).json["scene"]["surface"]["threshold"] == 0


def test_a_model_that_cannot_run_gives_its_reason(lab):
    ask(lab.admin, grid=[20, 20])
    lab.catch_up()
    assert "outside the 20 × 20 grid" in ask(lab.admin, grid=[20, 20]).json["problem"]


@pytest.mark.parametrize(
    "changes",
    [
        {"model": "none"},
        {"points": []},
        {"points": [[1]]},
        {"points": [[0, 0]] * 5_001},
        {"grid": [0, 8]},
    ],
)
def test_bad_requests_are_refused(lab, changes):
    assert ask(lab.admin, **changes).status_code == 422


def test_patterns_are_generated_within_a_limit(lab):
    assert len(lab.admin.post("/explorer/pattern", json={"dots": 120}).json["points"]) == 120
    assert lab.admin.post("/explorer/pattern", json={"dots": 121}).status_code == 422


def test_a_study_shows_only_its_own_stimuli_and_only_to_its_team(lab):
    lab.study("small"), lab.study("other", title="Kept apart")
    viewer = lab.researcher("viewer", is_admin=False, small="viewer")
    page = viewer.get("/explorer?study=small")
    assert (page.status_code, "Kept apart" in page.text) == (200, False)
    assert viewer.get("/explorer?study=small&stimulus=5").status_code == 404
    assert viewer.get("/explorer?study=other").status_code == 404
    assert ask(viewer, study="other").status_code == 404
