"""Input means what the person meant, in any locale, on any keyboard and with any pointer."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.exports import exported, rows
from tests.support.servers import wait_until
from tests.support.taking import DOTS, PHONE, fixed_study

NUMBER = {"name": "sleep", "text": "Hours of sleep?", "kind": "number", "when": "start"}
READ_NUMBERS = """async (typed) => {
    const { readNumber } = await import("/static/js/study/numbers.js");
    return typed.map(each => readNumber(each).value ?? null);
}"""


def at_questions(lab, visit, questions, language="en", **options):
    lab.study(**fixed_study(questionnaire=questions, language=language))
    taker = visit("?id=abc", **options)
    taker.press("I agree to take part")
    return taker.sees("A few questions")


def press_on_layout(taker, key, code, control=False):
    for kind in ("keyDown", "keyUp"):
        event = {"type": kind, "key": key, "code": code, "modifiers": 2 * control}
        taker.devtools.send("Input.dispatchKeyEvent", event)


def test_a_decimal_comma_is_kept_and_only_typing_changes_a_number(lab, visit, tmp_path):
    taker = at_questions(lab, visit, [NUMBER])
    box = taker.page.get_by_label("Hours of sleep?")
    box.press_sequentially("7 or 8")
    taker.press("Continue")
    assert "Please type a number" in box.evaluate("box => box.validationMessage")
    box.clear()
    box.press_sequentially("7,5")
    box.press("ArrowUp")
    box.hover()
    taker.page.mouse.wheel(0, -120)
    taker.press("Continue")
    taker.sees("What to do")
    assert rows(exported(lab, tmp_path / "export") / "questionnaire.csv")[0]["reply"] == "7.5"


@pytest.mark.parametrize(
    ("language", "locale", "comma", "point"),
    [("en", "en-US", None, 1.234), ("de", "de-DE", 1.234, None), ("en", "de-DE", None, None)],
)
def test_a_number_is_read_in_any_script_unless_it_has_two_readings(
    lab, visit, language, locale, comma, point
):
    expected = {"1,234": comma, "1.234": point, "1,2340": 1.234, "0,125": 0.125, " −3 ": -3}
    expected |= {"٧٫٥": 7.5, "１２": 12, "१२": 12, ",5": 0.5, "007": 7, "0": 0}
    expected |= dict.fromkeys(["5²", "1e3", "1.2.3", "1 000", "-", "7h", "1" * 16])
    page = at_questions(lab, visit, [NUMBER], language, locale=locale).page
    assert page.evaluate(READ_NUMBERS, list(expected)) == list(expected.values())


def test_nothing_typed_or_chosen_is_dropped_or_sent_by_accident(lab, visit):
    questions = [
        NUMBER,
        {"name": "story", "text": "Your story?", "when": "start"},
        {"name": "hand", "text": "Hand?", "kind": "choice", "choices": ["left"], "when": "start"},
    ]
    taker = at_questions(lab, visit, questions)
    page, story = taker.page, taker.page.get_by_label("Your story?")
    page.get_by_label("Hours of sleep?").press_sequentially("8\n")
    expect(story).to_be_focused()
    page.keyboard.insert_text("a" * 5001)
    page.get_by_label("left").check()
    taker.press("Continue")
    assert "5001 characters" in story.evaluate("box => box.validationMessage")
    story.fill("short")
    page.reload()
    expect(page.get_by_label("left")).to_be_checked()
    page.get_by_label("No answer").check()
    taker.press("Continue")
    taker.sees("What to do")
    assert lab.participant("abc").answers == {"sleep": 8, "story": "short", "hand": None}


def test_the_last_count_that_was_given_is_stored(lab, begin):
    taker = begin(count=4, task="count", exposure_ms=500)
    keys = taker.page.keyboard
    taker.press("2")
    keys.type("5\n")
    taker.at_trial(2).page.get_by_label("10 or more").fill("1x")
    keys.press("Enter")
    taker.sees("Please choose or type a whole number")
    taker.press("7")
    keys.press("Enter")
    taker.at_trial(3).press("1")
    taker.button("4").focus()
    keys.press("Enter")
    taker.next()
    taker.at_trial(4).page.get_by_label("10 or more").fill("١٢")
    taker.submit(lab)
    assert [(body.count, body.input_device) for body in lab.stored_trials()] == [
        (5, "keyboard"),
        (7, "mouse"),
        (4, "keyboard"),
        (12, "keyboard"),
    ]


def test_a_tap_on_a_count_is_touch_where_clicks_have_no_pointer_type(lab, begin, new_page):
    page = new_page(**PHONE)
    page.add_init_script(
        """addEventListener("click", event =>
            Object.defineProperty(event, "pointerType", { value: undefined }), true)"""
    )
    taker = begin(page=page, task="count")
    taker.button("2").tap()
    assert taker.submit(lab).input_device == "touch"


def test_a_tap_right_after_a_quick_loop_is_not_lost(begin):
    taker = begin(touch=True)
    box = taker.button("Undo").bounding_box()
    undo = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    path = taker.loop([0, 1, 2], margin=35)

    def touch(kind, at, *fingers):
        points = [{"x": x, "y": y} for x, y in fingers]
        event = {"type": kind, "touchPoints": points, "timestamp": at}
        taker.devtools.send("Input.dispatchTouchEvent", event)

    for _ in range(8):
        start = time.time()
        for step, point in enumerate(path):
            touch("touchMove" if step else "touchStart", start + 0.008 * step, point)
        touch("touchEnd", start + 0.008 * len(path))
        touch("touchStart", start + 0.2, undo)
        touch("touchEnd", start + 0.25)
        expect(taker.page.locator(".group")).to_have_count(0, timeout=10_000)
        expect(taker.button("Redo")).to_be_enabled()


def test_turning_the_phone_cancels_the_stroke(lab, begin):
    taker = begin(touch=True)
    path = taker.loop([0, 1, 2])
    taker.draw(path[:9], release=False)
    taker.resize(740, 390)
    for point in path[9:]:
        taker.touch("touchMove", point)
    taker.touch("touchEnd")
    taker.sees("that loop was not taken")
    taker.circle(3, 4, 5)
    body = taker.submit(lab)
    assert (body.groups, [each.type for each in body.actions]) == (
        [[3, 4, 5]],
        ["cancel", "stroke"],
    )


def test_enter_goes_on_after_a_click_on_a_tool_or_on_help(lab, begin):
    taker = begin(count=2)
    for clump in ([0, 1, 2], [3, 4, 5], [6, 7]):
        taker.circle(*clump)
    taker.press("Undo")
    taker.page.keyboard.press("Enter")
    taker.at_trial(2).press("Help")
    taker.press("Close")
    expect(taker.page.locator("dialog")).to_have_count(0)
    taker.page.keyboard.press("Enter")
    taker.finished()
    assert [body.groups for body in lab.stored_trials()] == [[[0, 1, 2], [3, 4, 5]], []]


def test_enter_does_not_end_a_trial_from_a_used_up_button_or_during_a_stroke(lab, begin):
    taker = begin()
    taker.circle(0, 1, 2)
    taker.button("Undo").focus()
    for _ in range(3):
        taker.page.keyboard.press("Enter")
    path = taker.loop([3, 4, 5])
    taker.draw(path, release=False)
    taker.page.keyboard.press("Enter")
    taker.mouse("mouseReleased", *path[-1])
    assert taker.submit(lab).groups == [[3, 4, 5]]


def test_a_held_space_takes_a_dot_once(lab, begin):
    taker = begin()
    keys = taker.page.keyboard
    keys.press("ArrowRight")
    for _ in range(4):
        keys.down("Space")
    keys.up("Space")
    body = taker.submit(lab)
    assert (body.groups, len(body.actions)) == ([[0]], 1)


def test_tapping_goes_on_in_the_same_group_after_undo_and_redo(lab, begin):
    taker = begin()
    for step in (0, 1, 2, "Undo", 3, 4, "Undo", "Redo", 5, "Escape", 6, "Undo", 7, 8):
        if step == "Escape":
            taker.page.keyboard.press(step)
        else:
            (taker.press if isinstance(step, str) else taker.tap)(step)
    assert taker.submit(lab).groups == [[0, 1, 3, 4, 5], [7, 8]]


def test_shortcuts_work_on_other_keyboard_layouts(lab, begin):
    taker = begin(task="roles")
    press_on_layout(taker, "é", "Digit2")  # French
    taker.circle(0, 1, 2)
    taker.circle(3, 4, 5)
    press_on_layout(taker, "я", "KeyZ", control=True)  # Russian
    press_on_layout(taker, "z", "KeyY", control=True)  # German: undo, though it is in Y's place
    press_on_layout(taker, "y", "KeyZ", control=True)
    press_on_layout(taker, "4", "Numpad4")
    press_on_layout(taker, "1", "Digit1", control=True)  # the browser's own, to change tabs
    taker.press("Mark the rest")
    assert taker.submit(lab).roles == ["border"] * 3 + ["isolated"] * 6


def test_a_line_through_a_dot_leaves_it_plainly_in_or_out(lab, begin):
    taker = begin()
    dots = taker.dots()
    (left, top), bottom = dots[:3].min(axis=0) - 40, dots[2][1]
    taker.draw(
        [(left, top), (dots[1][0] - 2, top), (dots[1][0] - 2, bottom + 2), (left, bottom + 2)]
    )
    x, y = dots[6]
    taker.draw([(x, y - 50), (x, y + 50), (x + 110, y + 50), (x + 110, y - 50)])
    seen = taker.groups_on_screen()
    assert seen[0] == [0, 2]
    assert taker.submit(lab).groups == seen


def test_no_dot_seems_to_be_in_a_group_that_it_is_not_in(lab, begin):
    in_a_row = [[10, 40], [20, 40], [30, 40], [50, 40], [60, 40], [70, 40], [60, 55]]
    taker = begin(stimuli=[{"name": "own", "field": [80, 80], "patterns": {"row": in_a_row}}])
    taker.tap(0)
    taker.tap(2)
    assert taker.groups_on_screen() == [[0, 2]]
    taker.circle(4, 6)
    taker.circle(3, 4, 5)
    assert taker.groups_on_screen() == [[0, 2], [3, 5], [4, 6]]
    taker.tap(6)
    taker.press("Remove group")
    assert taker.groups_on_screen() == [[0, 2], [3, 5]]
    taker.circle(4)
    assert taker.groups_on_screen() == sorted(taker.submit(lab).groups) == [[0, 2], [3, 5], [4]]


def test_a_stroke_that_leaves_a_zoomed_stage_takes_no_dot_that_is_out_of_sight(lab, begin):
    taker = begin(annotation={})
    taker.page.mouse.move(*taker.dots()[2])
    taker.page.mouse.wheel(0, -150)
    taker.page.wait_for_function(
        "() => document.querySelector('.stage svg').viewBox.baseVal.width < 80"
    )
    stage = taker.page.locator(".stage svg").bounding_box()
    dots = taker.dots()
    in_sight = np.flatnonzero(
        (dots[:, 1] > stage["y"]) & (dots[:, 1] < stage["y"] + stage["height"])
    )
    assert 0 < len(in_sight) < len(DOTS)
    taker.draw([(stage["x"] + 5, 300), (-500, -500), (2000, -500), (2000, 2000), (-500, 2000)])
    assert taker.submit(lab).groups == [in_sight.tolist()]


def test_a_pointer_that_the_study_forbids_gives_no_count(lab, begin):
    taker = begin(task="count", device={"pointers": ["mouse"]})
    box = taker.button("2").bounding_box()
    taker.device = "pen"
    taker.draw([(box["x"] + 10, box["y"] + 10)])
    taker.sees("It needs one of these")
    taker.press("3")
    taker.next()
    assert wait_until(lab.stored_trials)[0].count == 3
