import json

import numpy as np
import pytest
from playwright.sync_api import expect

from analysis.files.points import read_stimuli
from tests.support.browsers import sign_in
from tests.support.taking import DOTS


def test_the_geometry_selects_what_500_real_paths_did(web, new_page, reference_data):
    stimuli = read_stimuli(reference_data / "people" / "stimuli.csv")
    lines = (reference_data / "people" / "strokes.jsonl").read_text().splitlines()
    strokes = [json.loads(line) for line in lines]
    page = new_page()
    page.goto(f"{web.url}/login")
    selected = page.evaluate(
        """async (cases) => {
            const { dotsInside } = await import("/static/js/study/geometry.js");
            return JSON.parse(cases).map(([path, dots]) => dotsInside(path, dots));
        }""",
        json.dumps([[each["path"], stimuli[each["stimulus"]].tolist()] for each in strokes]),
    )
    assert len(selected) == 500
    assert selected == [sorted(each["dots"]) for each in strokes]


def test_a_stroke_absorbs_whole_groups_and_leaves_partly_enclosed_ones(lab, begin):
    taker = begin()
    untouched = taker.page.locator(".dots").inner_html()
    taker.circle(0, 1)
    taker.circle(3, 4)
    taker.circle(0, 1, 2)
    taker.circle(4, 5)
    expect(taker.page.locator(".cue")).to_contain_text("already in a group")
    assert taker.page.locator(".dots").inner_html() == untouched
    assert taker.submit(lab).groups == [[3, 4], [0, 1, 2], [5]]


def test_undo_redo_remove_and_clear_are_applied_recorded_and_replayed(lab, web, begin):
    taker = begin()
    taker.circle(0, 1, 2)
    taker.press("Clear")
    taker.press("Undo")
    taker.circle(3, 4, 5)
    taker.circle(6, 7)
    taker.page.keyboard.press("Control+z")
    taker.press("Redo")
    taker.tap(4)
    taker.press("Remove group")
    body = taker.submit(lab)
    assert (body.groups, body.undos, len(body.strokes)) == ([[0, 1, 2], [6, 7]], 2, 3)
    done = "stroke clear undo stroke stroke undo redo remove"
    assert [action.type for action in body.actions] == done.split()
    times = [ms for stroke in body.strokes for _, _, ms in stroke]
    assert times == sorted(times)
    assert 0 < times[-1] <= body.duration_ms

    lab.user()
    replay = sign_in(taker.page, web.url)
    replay.goto(f"{web.url}/studies/small/participants/1/trials/0")
    expect(replay.locator(".replay-stage .past")).to_have_count(3)
    expect(replay.locator(".replay-stage .group")).to_have_count(2)
    replay.get_by_label("Time in the trial").fill(str(round(body.actions[4].ms)))
    expect(replay.locator(".replay-stage .group")).to_have_count(3)


@pytest.mark.parametrize(
    ("task", "drawn"), [("lasso", ".group"), ("roles", ".mark.interior[d^=M]")]
)
def test_an_answer_by_taps_and_keys_is_replayed(lab, web, begin, task, drawn):
    taker = begin(task=task)
    taker.tap(3)
    for key in ("PageDown", "Space"):
        taker.page.keyboard.press(key)
    if task == "roles":
        taker.press("Mark the rest")
    taker.submit(lab)
    lab.user()
    replay = sign_in(taker.page, web.url)
    replay.goto(f"{web.url}/studies/small/participants/1/trials/0")
    expect(replay.locator(f".replay-stage {drawn}")).to_have_count(1)
    replay.get_by_label("Time in the trial").fill("0")
    expect(replay.locator(f".replay-stage {drawn}")).to_have_count(0)


def test_figure_eights_and_double_loops_select_what_they_show(lab, begin):
    taker = begin()
    (left, top), (right, bottom) = (
        taker.dots()[:6].min(axis=0) - 90,
        taker.dots()[:6].max(axis=0) + 90,
    )
    taker.draw([(left + 60, top), (right - 60, bottom), (right - 60, top), (left + 60, bottom)])
    taker.draw(taker.loop([6, 7], laps=2))
    filled = taker.groups_on_screen()
    assert taker.submit(lab).groups == filled == [[0, 1, 2, 3, 4, 5], [6, 7]]


def test_a_stroke_takes_the_same_dots_after_resize_and_zoom(lab, begin, new_page):
    taker = begin(page=new_page(device_scale_factor=2), annotation={})
    taker.circle(0, 1, 2)
    taker.resize(700, 330)
    taker.draw(taker.loop([3, 4, 5], margin=6))
    taker.page.set_viewport_size({"width": 1000, "height": 800})
    whole = taker.dots()
    taker.page.mouse.move(*whole[6])
    taker.page.mouse.wheel(0, -150)
    taker.page.wait_for_function(
        "() => !document.querySelector('.stage svg').getAttribute('viewBox').includes(',')"
    )
    assert np.ptp(taker.dots()[:, 0]) > 1.2 * np.ptp(whole[:, 0])
    taker.press("Move")
    taker.draw([(500, 400), (520, 370), (540, 340)])
    taker.press("Move")
    taker.circle(6, 7)
    body = taker.submit(lab)
    assert body.groups == [[0, 1, 2], [3, 4, 5], [6, 7]]
    assert body.pixel_ratio == 2
    assert body.rendered_width == pytest.approx(np.ptp(whole[:, 0]) * 80 / 56, abs=0.5)


def test_touch_draws_without_scrolling_and_ends_cleanly(lab, begin):
    taker = begin(touch=True)
    taker.draw(taker.loop([3, 4, 5]), release=False)
    taker.touch("touchCancel")
    path = taker.loop([6, 7])
    taker.draw(path, release=False)
    taker.touch("touchStart", path[-1], (300, 300))
    taker.touch("touchEnd")
    expect(taker.page.locator(".group")).to_have_count(0)
    expect(taker.page.locator(".ink[d]")).to_have_count(0)

    taker.resize(390, 330)
    taker.draw(taker.loop([0, 1, 2], margin=9))
    assert taker.page.evaluate("window.scrollY") == 0
    body = taker.submit(lab)
    assert (body.groups, body.input_device) == ([[0, 1, 2]], "touch")


def test_a_pen_draws_and_taps_group(lab, begin):
    taker = begin()
    taker.device = "pen"
    taker.circle(0, 1, 2)
    for dot in (3, 4, 8, 8, 5):
        taker.tap(dot)
    taker.draw([taker.dots().mean(axis=0).tolist()])
    for dot in (6, 7):
        taker.tap(dot)
    body = taker.submit(lab)
    assert (body.groups, body.method, body.input_device) == (
        [[0, 1, 2], [3, 4, 5], [6, 7]],
        "mixed",
        "pen",
    )


def test_the_keyboard_alone_groups_every_dot(lab, begin):
    taker = begin(group_every_dot=True)
    keys = taker.page.keyboard
    for key in ("ArrowRight", "Space", "ArrowRight", "Space", "Escape", "Enter"):
        keys.press(key)
    expect(taker.page.locator(".cue")).to_have_text("Dots still to do: 7")
    for key in ["PageDown", "Space"] * 7 + ["Enter"]:
        keys.press(key)
    taker.finished()
    (body,) = lab.stored_trials()
    assert (body.groups, body.method) == ([[0, 1], list(range(2, 9))], "keyboard")


def test_a_turned_repeat_is_mapped_back(lab, begin):
    taker = begin(repeats={"presentations": 3, "rotate": True, "mirror": True})
    shown = []
    for number in (1, 2, 3):
        shown.append(taker.at_trial(number).dots())
        taker.circle(0, 1, 2)
        taker.next()
    taker.finished()
    assert min(np.abs(shown[0] - other).max() for other in shown[1:]) > 100
    for body in lab.stored_trials():
        assert body.groups == [[0, 1, 2]]
        assert np.allclose(np.mean(body.strokes[0], axis=0)[:2], np.mean(DOTS[:3], axis=0), atol=2)


def test_a_double_click_does_not_skip_a_pattern(lab, begin):
    taker = begin(count=2)
    taker.page.get_by_role("button", name="Next").dblclick()
    taker.at_trial(2).circle(6, 7)
    assert taker.submit(lab).groups == [[6, 7]]
