"""The stimulus is what the researcher designed, and the controls fit, on any screen."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsers import serious_findings
from tests.support.taking import PHONE, fixed_study

UNSUITABLE = "This device does not suit the study"
ENDINGS = {"endings": {"incompatible_device": {"code": "DEVICE"}}}
# As in Safari, whose outer width and screen, like its pixel ratio, ignore the zoom.
UNZOOMED = """for (const [owner, name, value] of
    [[window, "outerWidth", 1280], [screen, "width", 1280], [screen, "height", 900]])
    Object.defineProperty(owner, name, { value })"""
IN_SIGHT = """all => all.filter(each => {
    const { x, y, width, height } = each.getBoundingClientRect();
    const corners = [[x + 3, y + height / 2], [x + width - 3, y + height / 2],
        [x + width / 2, y + 1], [x + width / 2, y + height - 1]];
    return !corners.every(corner => each.contains(document.elementFromPoint(...corner)));
}).map(each => each.textContent)"""


def out_of_sight(page, selector):
    return page.locator(selector).evaluate_all(IN_SIGHT)


def phone(width, height):
    return PHONE | {"viewport": {"width": width, "height": height}}


def calibrated(lab, visit, millimetres, card=204, **options):
    lab.study(**fixed_study(2, device={"calibrate_mm": millimetres}, recruitment=ENDINGS))
    taker = visit(**options)
    taker.press("I agree to take part")
    taker.page.get_by_role("slider").fill(str(card))
    taker.press("Continue")
    return taker


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("setting", ["automatic dark mode", "forced colours"])
def test_dots_are_black_on_white_whatever_the_display_settings(begin, new_page, setting, scheme):
    forced = "active" if setting == "forced colours" else "none"
    page = new_page(color_scheme=scheme, forced_colors=forced)
    darkening = {"enabled": setting == "automatic dark mode"}
    page.context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", darkening)
    taker = begin(page=page)
    taker.circle(0, 1, 2)
    pixels = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    (x, y), (inside_x, inside_y) = taker.dots()[8].astype(int), taker.dots()[:3].mean(0).astype(int)
    assert (pixels[y, x].tolist(), pixels[y, x - 40].tolist()) == ([17] * 3, [255] * 3)
    assert pixels[inside_y, inside_x].tolist() == [0xEF, 0xF3, 0xFC]


def test_a_calibrated_size_that_does_not_fit_ends_the_study_and_frees_the_place(lab, visit):
    taker = calibrated(lab, visit, 120, **phone(390, 720))
    taker.sees(UNSUITABLE).sees("The pattern does not fit")
    taker.press("Leave the study")
    assert taker.finished() == "DEVICE"
    assert [(each["status"], each["trials"]) for each in lab.roster()] == [("abandoned", 0)]


def test_a_window_that_shrinks_hides_the_pattern_and_keeps_the_work(lab, visit, new_page):
    page = new_page()
    page.add_init_script(UNZOOMED)
    taker = calibrated(lab, visit, 120, page=page)
    taker.press("Start the study")
    taker.at_trial(1).circle(0, 1, 2)
    taker.resize(1280, 500)
    taker.sees(UNSUITABLE)
    assert page.locator(".dots").count() == 0
    taker.resize(1280, 860)
    taker.press("Check again")
    assert taker.at_trial(1).groups_on_screen() == [[0, 1, 2]]


def test_a_zoom_that_leaves_the_pixel_ratio_alone_asks_for_a_new_calibration(lab, visit, new_page):
    page = new_page()
    page.add_init_script(UNZOOMED)
    taker = calibrated(lab, visit, 100, card=216, page=page)
    taker.press("Start the study")
    taker.do_trials([1])
    taker.at_trial(2).resize(1024, 688)
    taker.sees("Your zoom or screen has changed")
    page.get_by_role("slider").fill("173")
    taker.press("Continue")
    taker.at_trial(2).submit(lab)
    sizes = [body.rendered_width for body in lab.stored_trials()]
    assert sizes == pytest.approx([400, 320], abs=1)


def test_a_pinch_hides_a_calibrated_pattern(lab, visit):
    taker = calibrated(lab, visit, 50, **PHONE)
    taker.press("Start the study")
    taker.at_trial(1).devtools.send("Emulation.setPageScaleFactor", {"pageScaleFactor": 2})
    taker.sees("The page is zoomed in")


@pytest.mark.parametrize("task", ["lasso", "count", "roles"])
def test_the_pattern_and_every_control_are_in_sight_on_small_screens(begin, task):
    taker = begin(touch=True, task=task, annotation={})
    for size in ((844, 340), (640, 280), (375, 553), (320, 480)):
        taker.resize(*size)
        assert out_of_sight(taker.page, ".trial :is(button, input, .stage)") == [], size
        assert (
            min(taker.page.locator(".stage").bounding_box()[side] for side in ("width", "height"))
            > 150
        )
    assert serious_findings(taker.page) == []


def test_a_personal_link_does_not_skip_the_device_check(lab, begin, visit):
    taker = begin(count=2, device={"min_width": 900})
    taker.press("Help")
    link = taker.page.get_by_label("personal link").input_value()
    on_the_phone = visit(link, **PHONE).sees(UNSUITABLE)
    expect(on_the_phone.button("Withdraw and delete my data")).to_be_visible()
    taker.press("Close")
    taker.do_trials([1, 2])
    code = taker.finished()
    on_the_phone.page.reload()
    assert on_the_phone.finished() == code


@pytest.mark.parametrize(
    ("settings", "told", "not_told"),
    [
        ({}, ["Space takes a dot", "centres"], ["role", "Move", "vanish"]),
        ({"annotation": {}}, ["While Move is on", "+ and −"], ["role", "vanish"]),
        ({"exposure_ms": 1500}, ["vanish after 1.5 s"], ["role", "Move"]),
        ({"task": "roles"}, ["1 to 4 choose a role"], ["the group", "Move", "vanish"]),
        ({"task": "count", "annotation": {}}, ["vanish after 0.2 s"], ["loop", "role", "Move"]),
    ],
)
def test_help_fits_the_task_and_opens_at_its_top(begin, new_page, settings, told, not_told):
    taker = begin(page=new_page(**phone(375, 553)), **settings)
    taker.press("Help")
    text = taker.page.locator("dialog").inner_text()
    assert [words for words in told + not_told if words in text] == told
    assert out_of_sight(taker.page, "dialog :is(h2, .prose > :first-child, .row button)") == []
    assert serious_findings(taker.page) == []


def test_being_offline_covers_nothing_and_moves_no_dot(begin, new_page):
    taker = begin(count=2, page=new_page(**phone(375, 553)))
    before = taker.page.locator(".stage").bounding_box()
    taker.page.context.set_offline(True)
    taker.next()
    expect(taker.page.locator(".offline-note")).to_be_visible()
    assert out_of_sight(taker.at_trial(2).page, ".trial :is(h1, button, .stage, .cue)") == []
    assert taker.page.locator(".stage").bounding_box() == before
    taker.next()
    expect(taker.page.locator("#offline")).to_be_visible()
    assert out_of_sight(taker.page, "h1, main p") == []
