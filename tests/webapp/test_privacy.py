"""Recruiters' IDs, completion codes and unfinished work stay with those who may see them."""

import pytest

from tests.support.exports import contents, exported, rows
from webapp.storage.models import Draft

PROLIFIC = {"service": "prolific", "endings": {"completed": {"code": "REALCODE"}}}
SONA = {"service": "sona", "endings": {"completed": {"redirect": "https://example.org/"}}}
QUESTIONS = [{"name": "note", "text": "Notes?"}, {"name": "number", "text": "?", "kind": "number"}]
KEY = "k" * 16


def test_no_id_reaches_the_export_or_a_viewer(each_lab, tmp_path):
    lab = each_lab
    lab.study(recruitment=SONA, questionnaire=QUESTIONS)
    answers = {"note": "I am id48213, sent by 7730542.", "number": 48213}
    lab.enter("48213").complete().post("answers", answers=answers)
    lab.enter("7730542").complete().post("answers", answers={"note": "482130 dots", "number": 31})
    lab.enter("914").complete()
    lab.exclude("p0003", "the same person as 48213 and 914")
    folder = exported(lab, tmp_path / "export")
    assert [each["reply"] for each in rows(folder / "questionnaire.csv")] == [
        "I am id[ID], sent by [ID].",
        "[ID]",
        "482130 dots",
        "31",
    ]
    reason = "the same person as [ID] and [ID]"
    assert rows(folder / "participants.csv")[2]["exclusion_reason"] == reason
    assert not any(b"7730542" in content for content in contents(folder).values())

    viewer = lab.researcher("viewer", False, small="viewer")
    for path in ("/participants/1", "/participants/3", "/team"):
        page = viewer.get(f"/studies/small{path}").text
        assert "[ID]" in page
        assert "id48213" not in page
        assert "as 48213" not in page
    assert reason in viewer.get("/api/studies/small/participants").text
    assert "id48213" in lab.admin.get("/studies/small/participants/1").text


def test_a_short_id_does_not_eat_other_peoples_answers(lab, tmp_path):
    lab.study(questionnaire=QUESTIONS)
    lab.enter("23").complete().post("answers", answers={"note": "code 23, in 2023", "number": 23})
    lab.enter("2023").complete().post("answers", answers={"note": "I am 23", "number": 23})
    replies = rows(exported(lab, tmp_path / "export") / "questionnaire.csv")
    assert [each["reply"] for each in replies] == ["code [ID], in 2023", "23", "I am 23", "23"]


def test_a_preview_shows_no_real_code_and_ends_with_its_editors_role(each_lab):
    lab = each_lab
    lab.study(recruitment=PROLIFIC)
    key = lab.preview_key(researcher=lab.researcher("editor", False, small="editor"))
    ending = lab.enter("A", preview=key).complete().post("finish").json
    assert (ending["code"], ending["redirect"]) == ("PREVIEW", None)
    lab.user("editor", False, small="viewer")
    assert lab.client.get(f"/s/small?preview={key}").status_code == 403
    assert lab.visit("participants", "B", consent=True, preview=key).status_code == 403
    lab.study("other")
    assert lab.client.get(f"/s/other?preview={lab.preview_key()}").status_code == 403


@pytest.mark.parametrize(("recruitment", "is_shown"), [(SONA, False), (PROLIFIC, True)])
def test_a_guessable_id_shows_no_draft_and_a_withdrawal_deletes_it(each_lab, recruitment, is_shown):
    lab = each_lab
    lab.study(recruitment=recruitment)
    person, draft = lab.enter("1234", entry_key=KEY), {"duration_ms": 5}
    for index, status in ((0, 200), (1, 200), (4, 404)):
        reply = lab.client.put(
            f"/api/participant/drafts/{index}", json=draft, headers=person.headers
        )
        assert reply.status_code == status
    person.put(0)
    assert lab.enter("1234", entry_key=KEY).entry["drafts"] == {"1": draft}
    assert lab.enter("1234").entry["drafts"] == {"1": draft if is_shown else {}}

    assert lab.visit("withdrawals", "1234", entry_key="x" * 16).status_code == 403
    for _ in range(2):
        assert lab.visit("withdrawals", "1234", entry_key=KEY).json == {"withdrawn": True}
    with lab.session() as session:
        assert session.query(Draft).count() == 0


def test_a_stranger_cannot_find_out_answers_by_guessing_them(lab):
    lab.study(questionnaire=QUESTIONS)
    person = lab.enter("1234")
    secret = person.entry["withdrawal_secret"]
    person.post("answers", answers={"number": 30})
    heard = [
        person.post("answers", answers={"number": number}, secret=given).json["already_answered"]
        for given in (secret, "")
        for number in (30, 31)
    ]
    assert heard == [[], ["number"], ["number"], ["number"]]
