"""Consent and withdrawal always work, and the page never claims what did not happen."""

import pytest
from playwright.sync_api import expect

from tests.support.servers import wait_until
from tests.support.taking import fixed_study

AGREE, DECLINE = "I agree to take part", "I do not agree"
CODES = {name: {"code": name.upper()} for name in ("completed", "no_consent")}
PROLIFIC = {"service": "prolific", "endings": CODES}
LINK = "?PROLIFIC_PID=abc"


def started(visit, link=""):
    taker = visit(link)
    taker.press(AGREE)
    taker.press("Start the study")
    return taker.at_trial(1)


@pytest.mark.parametrize("reloads", [False, True])
def test_someone_cut_off_by_closing_is_told_so_and_can_withdraw(lab, visit, reloads):
    lab.study(**fixed_study(3))
    taker = started(visit)
    taker.do_trials([1])
    wait_until(lab.stored_trials)
    lab.set_state("closed")
    taker.do_trials([2])
    taker.sees("closed before you finished")
    if reloads:
        taker.page.reload()
    taker.sees("closed before you finished").withdraw()
    taker.sees("You have withdrawn")
    assert lab.stored_trials() == []


def test_a_trial_that_closing_held_back_is_stored_when_the_study_reopens(lab, visit):
    lab.study(**fixed_study())
    taker = started(visit)
    lab.set_state("closed")
    taker.do_trials([1])
    taker.sees("closed before you finished")
    lab.set_state("open")
    taker.page.reload()
    taker.finished()
    assert lab.stored_trials()[0].groups == [[3, 4, 5]]


def test_an_offline_withdrawal_says_that_it_waits_and_is_done_at_the_next_visit(lab, visit):
    lab.study(**fixed_study(3))
    taker = started(visit)
    taker.do_trials([1])
    wait_until(lab.stored_trials)
    context = taker.page.context
    context.set_offline(True)
    taker.do_trials([2])
    taker.at_trial(3).press("Help")
    taker.withdraw()
    taker.sees("Your answers are not deleted yet")
    with taker.page.expect_event("dialog") as warning:
        taker.page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    wait_until(lambda: context.cookies() == [] and taker.page.is_closed())
    context.set_offline(False)
    assert len(lab.stored_trials()) == 1
    again = visit(page=context.new_page()).sees("You have withdrawn")
    assert lab.stored_trials() == []
    assert not again.page.evaluate("JSON.stringify(localStorage).includes('strokes')")


def test_withdrawal_is_offered_on_the_screens_between_trials(lab, visit):
    lab.study(**fixed_study(2, break_every=1, questionnaire=[{"name": "note", "text": "Notes?"}]))
    taker = started(visit)
    taker.next()
    expect(taker.sees("Time for a break").button("Withdraw and delete my data")).to_be_visible()
    taker.press("Continue")
    taker.at_trial(2).next()
    taker.sees("A few questions").withdraw()
    taker.sees("You have withdrawn")


def test_nobody_is_recorded_under_a_consent_text_that_they_did_not_see(lab, visit):
    lab.study(consent="The old text.")
    first, second = visit().sees("The old text."), visit().sees("The old text.")
    lab.revise(title="Another title")
    first.press(AGREE)
    first.sees("What to do")
    lab.revise(consent="The new text.")
    second.press(AGREE)
    second.sees("has just been changed").sees("The new text.")
    assert len(lab.roster()) == 1
    second.press(AGREE)
    second.sees("What to do")


def test_someone_at_work_keeps_the_words_and_device_rules_of_their_version(lab, visit):
    lab.study(**fixed_study())
    taker = started(visit)
    lab.revise(language="de", texts={"next": "Weiter"}, device={"min_width": 4000})
    taker.page.reload()
    taker.at_trial(1)
    assert taker.page.locator("html").get_attribute("lang") == "en"


@pytest.mark.parametrize(("choice", "request_"), [(AGREE, "participants"), (DECLINE, "turnaways")])
def test_a_choice_shows_at_once_however_slow_the_server(lab, visit, choice, request_):
    lab.study()
    taker, held = visit(), []
    taker.page.route(f"**/{request_}", lambda route: held.append(route))
    taker.press(choice)
    taker.sees("One moment")
    assert taker.page.get_by_role("button").count() == 0
    wait_until(lambda: taker.page.title() and held)[0].continue_()
    taker.sees("What to do" if choice == AGREE else "nothing about you is stored")


def test_someone_who_has_completed_is_never_told_that_nothing_is_stored(lab, visit):
    lab.study(**fixed_study(recruitment=PROLIFIC))
    opened_before = visit(LINK).sees(AGREE)
    started(visit, LINK).submit(lab)
    assert visit(LINK).finished() == "COMPLETED"
    opened_before.press(DECLINE)
    opened_before.sees("what you have done since is stored").sees("To withdraw, open your personal")
    opened_before.press("Continue")
    assert opened_before.finished() == "COMPLETED"
    assert "no consent" not in lab.admin.get("/studies/small").text


@pytest.mark.parametrize(
    ("state", "told"),
    [("open", "all the participants"), ("paused", "not taking"), ("closed", "is closed")],
)
def test_no_place_is_said_before_consent_with_a_way_back(lab, visit, state, told):
    lab.study(target=1, recruitment=PROLIFIC)
    opened_before = visit("?PROLIFIC_PID=early").sees(AGREE)
    lab.enter("other").complete().post("finish")
    lab.set_state(state)
    opened_before.press(AGREE)
    for taker in (visit(LINK), opened_before):
        taker.sees(told).sees("return your submission")
        assert taker.button(AGREE).count() == 0
        assert taker.page.get_by_role("link").get_attribute("href") == "https://app.prolific.com/"


@pytest.mark.parametrize(
    ("before", "link", "after"),
    [
        ({}, "", PROLIFIC),
        (PROLIFIC, LINK, {}),
        (PROLIFIC, LINK, PROLIFIC | {"service": "connect"}),
        (PROLIFIC, LINK, PROLIFIC | {"id_parameter": "pid"}),
    ],
)
def test_switching_the_recruiter_locks_nobody_out(lab, visit, before, link, after):
    lab.study(**fixed_study(2, recruitment=before))
    taker = started(visit, link)
    taker.do_trials([1])
    lab.revise(recruitment=after)
    taker.page.reload()
    taker.do_trials([2])
    taker.finished()
    assert [each["status"] for each in lab.roster()] == ["completed"]
    visit(link.replace("abc", "new")).sees("lacks your participant ID" if after else AGREE)


@pytest.mark.parametrize(("answer", "outcome"), [("yes", "completed"), ("no", "screened_out")])
def test_a_page_with_a_link_to_keep_stays_also_after_back(lab, web, visit, answer, outcome):
    question = {"name": "sight", "text": "Can you see?", "kind": "choice", "when": "start"}
    question |= {"choices": ["yes", "no"], "screen_out": ["no"], "required": True}
    endings = {outcome: {"redirect": f"{web.url}/health"}}
    lab.study(**fixed_study(questionnaire=[question], recruitment={"endings": endings}))
    taker = visit()
    page = taker.page
    page.clock.install()
    taker.press(AGREE)
    page.get_by_label(answer).check()
    taker.press("Continue")
    if outcome == "completed":
        taker.press("Start the study")
        taker.do_trials([1])
    for _ in range(2):
        taker.sees("Keep this personal link")
        page.clock.run_for(10_000)
        page.get_by_role("link", name="Return to the recruiting site").click()
        page.wait_for_url("**/health")
        page.go_back()


def test_a_second_submission_is_told_why_it_gets_no_code(lab, visit):
    lab.study(**fixed_study(recruitment=PROLIFIC))
    taker = started(visit, f"{LINK}&SESSION_ID=1")
    taker.submit(lab)
    taker.page.goto(taker.page.url.replace("SESSION_ID=1", "SESSION_ID=2"))
    taker.sees("already taken part").sees("return your submission")
    assert taker.page.locator("#code").count() == 0
    taker.withdraw()
    taker.sees("You have withdrawn")
