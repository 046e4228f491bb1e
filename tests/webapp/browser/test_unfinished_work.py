"""No work is lost, and whoever's answer does not stand is told."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.servers import wait_until
from tests.support.taking import fixed_study, loop_around

DENSE = [{"name": "dense", "generator": "random", "dots": [300], "min_distance": 2}]
NOTE = [{"name": "note", "text": "Notes?"}]


def draw_four_groups(taker):
    dots = taker.dots()
    for corner in ((0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)):
        centre = dots.min(axis=0) + np.ptp(dots, axis=0) * corner
        taker.draw(loop_around(centre[None], margin=90))
    groups = taker.groups_on_screen()
    assert len(groups) == 4
    return groups


def started(visit, link="?id=abc", **options):
    taker = visit(link, **options)
    taker.press("I agree to take part")
    taker.press("Start the study")
    return taker.at_trial(1)


def test_an_unfinished_trial_comes_back_with_its_history_and_its_time(lab, begin):
    taker = begin(stimuli=DENSE)
    groups = draw_four_groups(taker)
    taker.press("Undo")
    for _ in range(2):
        taker.page.reload()
        assert len(taker.at_trial(1).groups_on_screen()) == 3
    taker.press("Redo")
    body = taker.submit(lab)
    assert (sorted(body.groups), body.reloads, len(body.strokes)) == (groups, 2, 4)
    times = [action.ms for action in body.actions] + [body.duration_ms]
    assert times == sorted(times)


def test_marked_roles_come_back_with_storage_blocked(lab, begin, new_page):
    page = new_page()
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 0; } })")
    taker = begin(page=page, task="roles")
    taker.press("Curve")
    taker.circle(0, 1, 2)
    page.reload()
    taker.at_trial(1).press("Border")
    taker.press("Mark the rest")
    assert taker.submit(lab).roles == ["curve"] * 3 + ["border"] * 6


def test_an_annotator_goes_on_in_another_browser_and_back(lab, visit):
    lab.study(stimuli=DENSE, annotation={})
    first = started(visit)
    groups = draw_four_groups(first)

    def actions_on_the_server():
        return len(lab.enter("abc").entry["drafts"].get("0", {}).get("actions", []))

    wait_until(lambda: actions_on_the_server() == 4)
    second = visit("?id=abc").at_trial(1)
    assert second.groups_on_screen() == groups
    second.press("Undo")
    wait_until(lambda: actions_on_the_server() == 5)
    first.page.reload()
    assert first.at_trial(1).groups_on_screen() == second.groups_on_screen() != groups


def test_a_questionnaire_that_is_on_its_way_cannot_be_edited_in_vain(lab, visit):
    lab.study(**fixed_study(questionnaire=NOTE))
    taker = started(visit)
    taker.next()
    taker.page.context.set_offline(True)
    taker.page.get_by_label("Notes?").fill("first")
    taker.press("Continue")
    taker.sees("Saving your answers")
    assert taker.page.get_by_label("Notes?").count() == 0
    taker.page.context.set_offline(False)
    taker.sees("All your answers are stored")
    assert lab.participant("abc").answers == {"note": "first"}


def test_a_second_tab_takes_over_with_the_work_so_far(lab, visit):
    lab.study(**fixed_study())
    first = started(visit, "")
    first.circle(0, 1, 2)
    second = visit(page=first.page.context.new_page()).at_trial(1)
    first.sees("The study is open in another tab")
    first.page.keyboard.press("Enter")
    second.circle(3, 4, 5)
    first.page.bring_to_front()
    first.press("Continue here instead")
    second.sees("The study is open in another tab")
    assert first.at_trial(1).submit(lab).groups == [[0, 1, 2], [3, 4, 5]]
    assert len(lab.roster()) == 1


def test_whoever_answers_second_in_another_browser_is_told(lab, visit):
    lab.study(**fixed_study(3, questionnaire=NOTE))
    first, second = started(visit), visit("?id=abc")
    second.press("Start the study")
    first.do_trials([1, 2])
    wait_until(lambda: len(lab.stored_trials()) == 2)
    second.at_trial(1).next()
    second.sees("Pattern 1 was already answered in another window").press("Continue")
    second.do_trials([3])
    second.page.get_by_label("Notes?").fill("second")
    second.press("Continue")
    code = second.finished()

    first.at_trial(3).next()
    first.page.get_by_label("Notes?").fill("first")
    first.press("Continue")
    first.sees("Pattern 3 was already").sees("questions were already answered").press("Continue")
    assert first.finished() == code
    assert [body.groups for body in lab.stored_trials()] == [[[3, 4, 5]], [[6, 7]], [[0, 1, 2]]]
    assert lab.participant("abc").answers == {"note": "second"}


def test_a_trial_that_the_server_refuses_is_asked_again_with_a_word(lab, begin):
    taker = begin()
    refusal = {"error": "no", "code": "invalid_field"}
    taker.page.route("**/trials/0", lambda route: route.fulfill(status=422, json=refusal), times=1)
    taker.next()
    taker.sees("pattern 1 could not be stored").press("Continue")
    taker.at_trial(1).circle(6, 7)
    assert taker.submit(lab).groups == [[6, 7]]


@pytest.mark.parametrize("cut", [3, 15, 35])
def test_a_personal_link_that_is_cut_short_harms_nothing(lab, begin, visit, cut):
    taker = begin()
    taker.submit(lab)
    link = taker.page.get_by_label("personal link").input_value()
    elsewhere = visit(link[:-cut]).sees("The personal link that you opened is incomplete")
    assert elsewhere.button("Withdraw and delete my data").count() == 0
    elsewhere.page.goto(link)
    expect(elsewhere.button("Withdraw and delete my data")).to_be_visible()

    taker.page.goto(link[:-cut])
    taker.page.goto(link.partition("?")[0])
    taker.withdraw()
    taker.sees("You have withdrawn")
    assert [each["status"] for each in lab.roster()] == ["withdrawn"]


def test_someone_who_is_let_start_over_begins_afresh_in_the_same_browser(lab, visit):
    lab.study(**fixed_study(2))
    taker = started(visit)
    taker.do_trials([1])
    wait_until(lab.stored_trials)
    taker.at_trial(2).circle(0, 1, 2)
    lab.admin.post("/studies/small/participants/1/restart")
    taker.next()
    taker.sees("Your session has ended").page.reload()
    taker.press("I agree to take part")
    taker.press("Start the study")
    taker.at_trial(1).next()
    assert taker.at_trial(2).groups_on_screen() == []
    taker.submit(lab)
    assert [each["trials"] for each in lab.roster()] == [1, 2]
