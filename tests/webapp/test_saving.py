import json
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import func, select, update

from analysis.tasks import LASSO
from webapp.participation.answers import TrialBody, unpack_answers, unpack_body
from webapp.storage.models import Participant, Trial
from webapp.studies import lifecycle
from webapp.web.security import MAX_BODY_BYTES


def stored(lab, table=Trial):
    with lab.session() as session:
        return session.scalar(select(func.count()).select_from(table))


def put_raw(person, data):
    return person.client.put("/api/participant/trials/0", data=data, headers=person.headers)


def test_a_trial_is_stored_once_and_never_changes(each_lab):
    each_lab.study(order="fixed")
    person = each_lab.enter("abc")
    body = {"groups": [[5, 2], [0, 1], [3]], "strokes": [[[1, 2, 0], [3.5, 4, 16]]]}
    assert person.put(0, **body).status_code == 201
    assert person.put(0, **body).status_code == 200
    assert person.put(0, groups=[[0, 1]]).status_code == 409
    with each_lab.session() as session:
        trial = session.scalars(select(Trial)).one()
    assert unpack_answers([trial.answer], LASSO).tolist() == [[1, 1, 2, 0, 0, 2]]
    assert unpack_body(trial.body).groups == body["groups"]
    assert unpack_body(trial.body).strokes == [[(1, 2, 0), (3.5, 4, 16)]]


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        ('{"groups": [[0, 1], [1, 2]]}', 422, "dot 1 is listed twice"),
        ('{"groups": [[0, 99]]}', 422, "unknown dot 99"),
        ('{"groups": [[0, true]]}', 422, "$.groups[0][1]"),
        ('{"groups": [], "strokes": [[[1, 2]]]}', 422, "$.strokes[0][0]"),
        ('{"groups": [], "duration_ms": -1}', 422, "$.duration_ms"),
        ("{}", 422, "needs `groups`"),
        ('{"groups": [[0, 1]', 400, "not valid JSON"),
        pytest.param('{"x": ' + "[" * 100_000, 400, "not valid JSON", id="deep"),
        pytest.param(" " * (MAX_BODY_BYTES + 1), 413, "too large", id="oversized"),
    ],
)
def test_a_bad_trial_is_refused_with_its_cause(lab, data, status, cause):
    lab.study()
    reply = put_raw(lab.enter("abc"), data)
    assert (reply.status_code, stored(lab)) == (status, 0)
    assert cause in reply.json["error"]


def test_a_wrong_token_or_index_is_refused(each_lab):
    each_lab.study()
    person = each_lab.enter("abc")
    assert [person.put(index).status_code for index in (4, -1, 10**30)] == [404] * 3
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer "}):
        person.headers = headers
        assert person.put(0).status_code == 401
    assert stored(each_lab) == 0


def test_pausing_lets_people_go_on_and_closing_does_not(lab):
    lab.study()
    person = lab.enter("abc")
    newcomer = {"participant_id": "new", "consent": True}
    for state, index, status in (("paused", 0, 201), ("closed", 0, 200), ("closed", 1, 403)):
        with lab.session():
            lifecycle.set_state(lifecycle.find_study("small"), state)
        assert person.put(index).status_code == status
        assert lab.client.post("/api/studies/small/participants", json=newcomer).status_code == 403
    assert person.put(1).json["code"] == "study_closed"
    assert (stored(lab), stored(lab, Participant)) == (1, 1)


def test_each_task_checks_its_own_answer(lab):
    lab.study("every", group_every_dot=True, order="fixed")
    lab.study("count", task="count")
    lab.study("roles", task="roles", order="fixed")
    for slug, wrong, right in (
        ("every", {"groups": [[0, 1, 2, 3, 4]]}, {"groups": [[0, 1, 2, 3, 4], [5]]}),
        ("count", {}, {"count": 3}),
        ("roles", {"roles": ["border"] * 5}, {"roles": ["border"] * 6}),
    ):
        person = lab.enter("abc", slug)
        assert (person.put(0, **wrong).status_code, person.put(0, **right).status_code) == (
            422,
            201,
        )


def test_simultaneous_entries_and_saves_have_one_effect(each_lab):
    each_lab.study()
    with ThreadPoolExecutor(8) as pool:
        people = list(pool.map(lambda _: each_lab.enter("abc"), range(8)))
        statuses = list(pool.map(lambda person: person.put(0).status_code, people))
    assert len({person.entry["token"] for person in people}) == 1
    assert sum(person.entry["withdrawal_secret"] is not None for person in people) == 1
    assert sorted(statuses) == [200] * 7 + [201]
    assert (stored(each_lab), stored(each_lab, Participant)) == (1, 1)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.integers(0, 7),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=12,
)
BODIES = st.dictionaries(st.sampled_from(TrialBody.__struct_fields__), JSON_VALUES, max_size=3)


def test_no_body_causes_a_server_error(lab):
    lab.study()
    numbers = iter(range(10_000))

    @given(st.binary() | BODIES.map(lambda body: json.dumps({"groups": []} | body)))
    def check(data):
        before = stored(lab)
        reply = put_raw(lab.enter(str(next(numbers))), data)
        assert reply.status_code in (201, 400, 422)
        assert stored(lab) - before == (reply.status_code == 201)

    check()


def test_only_what_was_validated_is_stored(each_lab):
    each_lab.study()
    deep = '{"groups": [], "x": ' + "[" * 500 + "]" * 500 + ', "duration_ms": 5}'
    assert put_raw(each_lab.enter("abc"), deep).status_code == 201
    with each_lab.session() as session:
        body = zlib.decompress(session.scalar(select(Trial.body)))
    assert json.loads(body) == {"groups": [], "duration_ms": 5}


def test_a_stored_body_that_cannot_be_read_spoils_nothing_else(each_lab):
    each_lab.study()
    each_lab.enter("abc").complete()
    with each_lab.session() as session:
        deep = zlib.compress(b'{"groups": [[0, 1]], "x": ' + b"[" * 982 + b"]" * 982 + b"}")
        session.execute(update(Trial).filter_by(position=1).values(body=deep))
    each_lab.catch_up()
    assert each_lab.scores()["code"]["judgments"] == 4
    assert each_lab.admin.get("/studies/small/participants/1/trials/1").status_code == 200
