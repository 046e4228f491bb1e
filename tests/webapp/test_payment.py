import csv
import re
from html import unescape

import pytest

from tests.support.paper import revise, start_over

PAGE = "/studies/small/payment"
PROLIFIC = {
    "service": "prolific",
    "endings": {"completed": {"code": "DONE"}, "failed_attention": {"code": "FAILED"}},
}


def to_approve(lab):
    listed = re.search("<textarea.*?>(.*?)</textarea>", lab.admin.get(PAGE).text, re.DOTALL)
    return unescape(listed[1]).split("\n") if listed else []


def apart(lab):
    """The IDs under each heading of the part that the researcher decides."""
    parts = lab.admin.get(PAGE).text.split("<h3>")[1:]
    return {
        part.partition(" <")[0]: [unescape(each) for each in re.findall("<code>(.*?)<", part)]
        for part in parts
    }


def payment_list(lab):
    return list(csv.DictReader(lab.run("payments", "small").stdout.splitlines()))


def finish(lab, recruiter_id, session="s1", **fields):
    person = lab.enter(recruiter_id, details={"SESSION_ID": session}, **fields).complete()
    assert person.post("finish").status_code == 200
    return person


def test_only_those_who_completed_are_listed_for_approval(each_lab):
    lab = each_lab
    lab.study(recruitment=PROLIFIC)
    for name in ("done", "excluded", "done", "odd,<b>"):
        finish(lab, name)
    finish(lab, "robot", simulated=True)
    gone = finish(lab, "withdrew")
    gone.post("withdrawal", secret=gone.entry["withdrawal_secret"])
    lab.enter("left").put(0)
    lab.enter("silent").complete()
    lab.exclude("p0002", "<i>careless")
    question = {"name": "adult", "text": "?", "kind": "choice", "choices": ["yes", "no"]}
    screening = question | {"when": "start", "required": True, "screen_out": ["no"]}
    revise(lab, attention={"checks": 1, "allowed_failures": 0})
    finish(lab, "inattentive")
    revise(lab, questionnaire=[screening])
    lab.enter("young").post("answers", answers={"adult": "no"})
    assert to_approve(lab) == ["done", "withdrew"]
    assert apart(lab) == {
        "Excluded": ["excluded"],
        "Failed the attention checks": ["inattentive"],
        "Screened out": ["young"],
        "Did every trial, but have no code": ["silent"],
        "Completed, with an odd ID": ["odd,<b>"],
    }
    assert not re.search("<[bi]>", lab.admin.get(PAGE).text)
    assert len(payment_list(lab)) == 8


@pytest.mark.parametrize("sessions", [("s1", "s1"), ("s1", ""), ("", "s1")])
def test_starting_over_is_paid_once(each_lab, sessions):
    lab = each_lab
    lab.study(recruitment=PROLIFIC)
    finish(lab, "again", sessions[0])
    start_over(lab, "p0001")
    second = lab.enter("again", details={"SESSION_ID": sessions[1]})
    assert (to_approve(lab), apart(lab)) == ([], {"Excluded": ["again"]})
    second.complete().post("finish")
    assert (to_approve(lab), apart(lab)) == (["again"], {})
    (row,) = payment_list(lab)
    assert (row["participant"], row["other_attempts"]) == ("p0002", "p0001")


def test_each_share_of_a_pool_is_a_submission_but_its_id_is_listed_once(each_lab):
    lab = each_lab
    lab.study(recruitment=PROLIFIC, annotation={"patterns_per_annotator": 1})
    for session in ("s1", "s2", "s2", "s3"):
        finish(lab, "keen", session)
    assert [row["details"] for row in payment_list(lab)] == [f"SESSION_ID=s{n}" for n in (1, 2, 3)]
    assert (to_approve(lab), apart(lab)) == (["keen"], {})
    lab.exclude("p0002")
    assert (to_approve(lab), apart(lab)) == (["keen"], {"Excluded": ["keen"]})
    assert "also completed another submission" in lab.admin.get(PAGE).text


def test_a_pilot_by_anonymous_link_is_not_on_prolifics_list(each_lab):
    each_lab.study()
    finish(each_lab, "colleague")
    assert "Approve on" not in each_lab.admin.get(PAGE).text
    revise(each_lab, recruitment=PROLIFIC)
    finish(each_lab, "paid")
    assert to_approve(each_lab) == ["paid"]
    assert [row["recruiter_id"] for row in payment_list(each_lab)] == ["colleague", "paid"]


def test_the_tab_is_for_editors_and_a_look_is_logged_once(lab):
    lab.study(recruitment=PROLIFIC)
    viewer = lab.researcher("vera", False, small="viewer")
    editor = lab.researcher("ed", False, small="editor")
    assert viewer.get(PAGE).status_code == 403
    assert PAGE not in viewer.get("/studies/small/export").text
    assert [editor.get(PAGE).status_code for _ in range(3)] == [200] * 3
    assert lab.admin.get("/studies/small/team").text.count("opened the Payment tab") == 1
