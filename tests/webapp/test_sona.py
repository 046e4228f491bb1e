import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select, update

from tests.support.paper import revise, start_over
from tests.support.sona import TOKEN, mock_sona, recruitment, refusal
from webapp.participation.sona import HANDLER, MAX_TRIES, failed_credit_count
from webapp.participation.sona_service import _fit_to_show
from webapp.storage.models import Job, Participant, QueueEntry, now
from webapp.studies import lifecycle

PAGE, WRONG = "/studies/small/payment", "0badc0ffee0ddf00d0badc0ffee0ddf0"


@pytest.fixture
def sona():
    with mock_sona() as mock:
        yield mock


def finish(lab, *students):
    for student in students:
        person = lab.enter(student).complete()
        person.post("finish")
    lab.catch_up()
    return person


def state(lab, student="54321"):
    return lab.participant(student).recruiter_details["sona_credit"]


def skip_the_pause(lab):
    """Make the next try, and return how many seconds it would have waited."""
    with lab.session() as session:
        credit = QueueEntry.key.in_(select(Job.key).filter_by(handler=HANDLER))
        due = session.scalar(select(QueueEntry.due_at).where(credit))
        session.execute(update(QueueEntry).where(credit).values(due_at=0))
    pause = due - now()
    lab.catch_up()
    return pause


def failures(lab):
    with lab.session():
        return failed_credit_count(lifecycle.find_study("small"))


@pytest.fixture(autouse=True)
def no_try_comes_by_itself(monkeypatch):
    """However slow the machine is."""
    monkeypatch.setattr("webapp.participation.sona.FIRST_PAUSE", 600)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((429, {}, "Slow down"), "429: too many requests"),
        ((503, {}, ""), "answered 503"),
        ((200, {}, "<!doctype html><p>Down for maintenance"), "not as SONA does"),
        ((200, {}, "<html><body>Down for maintenance</body></html>"), "not as SONA does"),
        ((200, {}, '<?xml version="1.0" encoding="x"?><a/>'), "not as SONA does"),
        ((302, {"Location": "/maintenance"}, ""), "a redirect"),
        (None, "did not answer"),
        (refusal("The study is not active."), "SONA says: The study is not active."),
    ],
)
def test_a_failure_is_explained_and_tried_again(lab, sona, reply, reason):
    lab.study(recruitment=recruitment(sona))
    sona.script = [reply]
    finish(lab, "54321")
    assert reason in lab.admin.get(PAGE).text
    assert reason in lab.admin.get("/studies/small/payments.csv").text
    assert (failures(lab), len(sona.calls)) == (1, 1)
    skip_the_pause(lab)
    assert lab.participant("54321").recruiter_details == {"sona_credit": "granted"}
    assert (failures(lab), sona.granted) == (0, ["54321"])


def test_retry_uses_the_corrected_token_and_no_token_is_shown(each_lab, sona, caplog):
    lab = each_lab
    lab.study(recruitment=recruitment(sona, WRONG))
    finish(lab, "54321", "54322", "54323")
    page, log = lab.admin.get(PAGE).text, lab.admin.get("/studies/small/team").text
    assert "Invalid credit token [token] for &lt;b&gt;54321" in page
    assert WRONG not in (page + log + caplog.text + lab.run("payments", "small").stdout).lower()
    assert "could not grant SONA credit" in log and "54321" not in log
    assert "3 students have not received SONA credit" in lab.admin.get("/studies/small").text
    revise(lab, recruitment=recruitment(sona))
    for _ in range(2):  # a double click
        lab.admin.post(f"{PAGE}/retry", data={"participant": "p0002"})
    lab.catch_up()
    assert (sona.granted, failures(lab)) == (["54322"], 2)
    for _ in range(2):
        lab.admin.post(f"{PAGE}/retry")
        lab.catch_up()
    assert (sorted(sona.granted), failures(lab)) == (["54321", "54322", "54323"], 0)
    assert TOKEN not in lab.admin.get(PAGE).text


def test_it_tries_for_a_day_and_for_another_after_a_retry(lab, sona):
    lab.study(recruitment=recruitment(sona, WRONG))
    finish(lab, "54321")
    assert sum(skip_the_pause(lab) for _ in range(MAX_TRIES - 1)) > 86_400
    with lab.session() as session:
        assert session.scalars(select(QueueEntry)).all() == []
    assert state(lab).startswith("failed: SONA says: Invalid credit token")
    assert (len(sona.calls), failures(lab)) == (MAX_TRIES, 1)
    assert lab.admin.get("/studies/small/team").text.count("could not grant") == 1
    lab.admin.post(f"{PAGE}/retry")
    lab.catch_up()
    assert state(lab).startswith("retrying")


def test_it_waits_as_long_as_the_site_asks(lab, sona):
    lab.study(recruitment=recruitment(sona))
    sona.script = [(429, {"Retry-After": "3000"}, "")]
    finish(lab, "54321")
    assert 2_000 < skip_the_pause(lab) <= 3_000


def test_a_grant_whose_reply_was_lost_counts(lab, sona):
    lab.study(recruitment=recruitment(sona))
    sona.script = [None, refusal("You have already received credit for this study.")]
    finish(lab, "54321")
    skip_the_pause(lab)
    assert state(lab) == "granted"


def test_withdrawing_does_not_forfeit_the_credit(lab, sona):
    lab.study(recruitment=recruitment(sona))
    sona.script = [None, None]
    person = finish(lab, "54321")
    assert person.post("withdrawal", secret=person.entry["withdrawal_secret"]).status_code < 300
    skip_the_pause(lab)
    skip_the_pause(lab)
    assert sona.granted == ["54321"]


def test_a_credit_given_by_hand_is_not_asked_for_again(each_lab, sona):
    each_lab.study(recruitment=recruitment(sona, WRONG))
    finish(each_lab, "54321")
    each_lab.admin.post(f"{PAGE}/granted", data={"participant": "p0001"})
    each_lab.admin.post(f"{PAGE}/retry")
    skip_the_pause(each_lab)
    assert (state(each_lab), len(sona.calls), failures(each_lab)) == ("granted: by hand", 1, 0)


def test_a_student_who_starts_over_is_credited_once(each_lab, sona):
    each_lab.study(recruitment=recruitment(sona))
    sona.script = [None]
    finish(each_lab, "54321")
    for pseudonym in ("p0001", "p0002"):
        start_over(each_lab, pseudonym)
        finish(each_lab, "54321")
    skip_the_pause(each_lab)
    assert (sona.granted, failures(each_lab)) == (["54321"], 0)
    assert "1 of 1 granted" in each_lab.admin.get(PAGE).text


def test_a_failure_that_the_release_stored_can_be_retried(each_lab, sona):
    each_lab.study(recruitment=recruitment(sona))
    finish(each_lab, "54321")
    stored = {"sona_credit": "failed: SONA refused; check the ID and the token"}
    with each_lab.session() as session:
        session.execute(update(Participant).values(recruiter_details=stored))
    assert failures(each_lab) == 1
    each_lab.admin.post(f"{PAGE}/retry")
    each_lab.catch_up()
    assert state(each_lab) == "granted"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([TOKEN, TOKEN.upper(), "x" * 140, " ", "="]), max_size=8))
def test_no_part_of_the_token_survives_in_a_reason(pieces):
    assert TOKEN[:4] not in _fit_to_show("".join(pieces), TOKEN).lower()
