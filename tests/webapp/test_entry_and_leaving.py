import re
import sqlite3
import time
from contextlib import closing

import pytest
from sqlalchemy import update

from webapp.settings import DATABASE_FILE
from webapp.storage.models import Trial

PROLIFIC = {
    "service": "prolific",
    "endings": {
        outcome: {"code": f"C-{outcome}"}
        for outcome in ("completed", "no_consent", "failed_attention", "screened_out")
    },
}


def test_entering_again_resumes_but_shows_no_answer_and_no_secret(each_lab):
    each_lab.study()
    first = each_lab.enter("1234")
    first.put(0, groups=[[2, 3]])
    first.put(2)
    again = each_lab.enter(" 1234 ")
    assert (again.entry["next_trial"], again.entry["missing_trials"]) == (1, [1, 3])
    assert again.trials() == first.trials()
    assert again.entry["withdrawal_secret"] is None
    assert again.post("withdrawal", secret="guess").status_code == 403
    assert "entered again" in each_lab.admin.get("/studies/small/team").text


def test_a_retry_after_a_lost_reply_still_gets_the_secret(lab):
    lab.study()
    secrets = [lab.enter("abc", entry_key=key * 16).entry["withdrawal_secret"] for key in "aab"]
    assert secrets[0] == secrets[1] != secrets[2] is None


@pytest.mark.parametrize(
    "given", ["{{%PROLIFIC_PID%}}", "%SURVEY_CODE%", "${e://Field/id}", " ", "[ID]"]
)
def test_an_unfilled_placeholder_is_a_broken_link(lab, given):
    lab.study(recruitment=PROLIFIC)
    body = {"participant_id": given, "consent": True}
    assert (
        lab.client.post("/api/studies/small/participants", json=body).json["code"] == "broken_link"
    )
    assert lab.client.get("/s/small", query_string={"PROLIFIC_PID": given}).status_code == 400
    assert lab.roster() == []


def test_nobody_enters_without_consent(lab):
    lab.study(recruitment=PROLIFIC)
    reply = lab.client.post("/api/studies/small/participants", json={"participant_id": "abc"})
    assert (reply.status_code, lab.roster()) == (422, [])
    ending = lab.client.post("/api/studies/small/turnaways", json={"reason": "no_consent"}).json
    assert ending["redirect"] == "https://app.prolific.com/submissions/complete?cc=C-no_consent"


def test_no_code_leaves_the_server_until_all_trials_are_stored(each_lab):
    each_lab.study(recruitment=PROLIFIC)
    person = each_lab.enter("abc")
    for index in (0, 1, 3):
        person.put(index)
    early = person.post("finish")
    assert early.status_code == 409
    page = each_lab.client.get("/s/small?PROLIFIC_PID=abc")
    assert "C-completed" not in page.text + early.text + str(person.entry)
    assert "Set-Cookie" not in page.headers
    person.put(2)
    assert person.post("finish").json == person.post("finish").json
    assert person.post("finish").json["code"] == "C-completed"


def test_each_recruiter_gets_its_link(lab):
    redirect = {"completed": {"redirect": "https://example.org/done?id={participant_id}"}}
    for service, query in (
        (
            "prolific",
            "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
        ),
        ("sona", "?id=%SURVEY_CODE%"),
        ("connect", ""),
    ):
        lab.study(service, recruitment={"service": service, "endings": redirect})
        assert (
            lab.admin.get("/api/studies")
            .json["studies"][0]["link"]
            .endswith(f"/s/{service}{query}")
        )
        assert lab.client.get(f"/s/{service}").status_code == 400
    person = lab.enter("a&b", "connect", details={"assignmentId": "7", "other": "x"}).complete()
    assert person.post("finish").json["redirect"] == "https://example.org/done?id=a%26b"
    assert lab.participant("a&b").recruiter_details == {"assignmentId": "7"}


def test_failed_attention_checks_change_the_ending_but_exclude_nobody(lab):
    lab.study(recruitment=PROLIFIC, attention={"checks": 2, "allowed_failures": 0})
    careful = lab.enter("careful")
    for index, trial in enumerate(careful.trials()):
        near = [
            tuple(j for j, (u, v) in enumerate(trial["dots"]) if abs(x - u) + abs(y - v) < 15)
            for x, y in trial["dots"]
        ]
        careful.put(index, groups=[[0, 1]] if trial["stimulus"] else list(set(near)))
    assert careful.post("finish").json["code"] == "C-completed"
    assert lab.enter("careless").complete().post("finish").json["code"] == "C-failed_attention"
    lab.catch_up()
    assert [[flag["name"] for flag in each["flags"]] for each in lab.roster()] == [
        [],
        ["failed checks"],
    ]
    assert lab.scores()["code"]["judgments"] == 8


def test_an_ending_that_was_emptied_leaves_nobody_without_a_code(lab):
    recruitment = PROLIFIC | {"endings": PROLIFIC["endings"] | {"failed_attention": {}}}
    lab.study(recruitment=recruitment, attention={"checks": 1, "allowed_failures": 0})
    assert lab.enter("careless").complete().post("finish").json["code"] == "C-completed"


def test_a_screening_answer_ends_the_study_and_frees_the_place(lab):
    sight = {"name": "sight", "text": "Can you see well?", "kind": "choice", "when": "start"}
    sight |= {"choices": ["yes", "no"], "screen_out": ["no"], "required": True}
    age = {"name": "age", "text": "Age?", "kind": "number", "required": True}
    lab.study(recruitment=PROLIFIC, target=1, questionnaire=[sight, age])
    out = lab.enter("out")
    assert "screen_out" not in out.entry["questions"][0]
    assert out.post("answers", answers={"sight": "maybe"}).status_code == 422
    assert out.post("answers", answers={"sight": "no"}).json["screened_out"]
    assert out.post("answers", answers={"sight": "yes"}).json["screened_out"]
    assert (out.put(0).status_code, out.post("finish").json["code"]) == (403, "C-screened_out")

    kept = lab.enter("kept").complete()
    kept.post("answers", answers={"sight": "yes"})
    assert kept.post("finish").json["code"] == "answers_missing"
    kept.post("answers", answers={"age": 30})
    assert kept.post("finish").json["outcome"] == "completed"


def test_withdrawal_deletes_the_data_and_is_not_abandonment(each_lab):
    lab = each_lab
    lab.study(questionnaire=[{"name": "note", "text": "Anything else?"}])
    lab.enter("abandons").put(0)
    leaver = lab.enter("leaves", entry_key="k" * 16).complete()
    leaver.post("answers", answers={"note": "private"})
    lab.catch_up()
    assert leaver.post("withdrawal", secret=leaver.entry["withdrawal_secret"]).status_code == 200
    lab.pass_time(minutes=60)
    assert [(each["status"], each["trials"]) for each in lab.roster()] == [
        ("abandoned", 1),
        ("withdrawn", 0),
    ]
    assert (lab.participant("leaves").answers, lab.scores()["code"]["judgments"]) == ({}, 1)
    assert leaver.put(0).status_code == 401
    body = {"participant_id": "leaves", "consent": True, "entry_key": "k" * 16}
    assert lab.client.post("/api/studies/small/participants", json=body).json["code"] == "withdrawn"


def test_no_address_is_stored(lab):
    lab.study()
    lab.client.environ_base["REMOTE_ADDR"] = "127.9.8.7"
    lab.enter("abc").complete().post("finish")
    lab.client.environ_base["REMOTE_ADDR"] = "127.9.8.6"
    assert lab.enter("abc").entry["next_trial"] == 4
    with closing(sqlite3.connect(lab.settings.data / DATABASE_FILE)) as database:
        assert not re.search(r"127\.9\.8", "".join(database.iterdump()))


def test_times_are_utc_wherever_the_server_stands(lab, monkeypatch, tmp_path):
    lab.study()
    lab.enter("abc").put(0)
    with lab.session() as session:
        session.execute(update(Trial).values(saved_at=1_800_000_000))
    try:
        monkeypatch.setenv("TZ", "NZST-12")
        time.tzset()
        page = lab.admin.get("/studies/small/participants/1/trials/0").text
        lab.run("export", "small", "--out", tmp_path / "export")
    finally:
        monkeypatch.undo()
        time.tzset()
    assert "2027-01-15 08:00 UTC" in page
    assert "2027-01-15T08:00:00.000Z" in (tmp_path / "export" / "trials.csv").read_text()
