"""Designs of a lab's own: built in the designer, and shown as they ask."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsers import serious_findings, sign_in
from tests.support.exports import exported, rows
from tests.support.taking import CLUMPS, Taker, fixed_study

# The frames in which the pattern is visible, counted apart from the page's own clock.
COUNT_FRAMES = """window.seen = [];
(function look(now) {
    const dots = document.querySelector(".stage .pattern .dots");
    const isVisible = Boolean(dots) && getComputedStyle(dots).visibility === "visible";
    if (now && isVisible !== (seen.length % 2 === 1)) seen.push(now);
    requestAnimationFrame(look);
})();"""


def test_a_two_block_factorial_study_is_built_in_the_designer_alone(lab, web, new_page):
    lab.user()
    page = sign_in(new_page(), web.url)
    page.get_by_role("link", name="New study").first.click()
    page.get_by_role("textbox", name="Title").fill("Mine")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#summary")).to_contain_text("Patterns:")

    stimuli, blocks = page.locator("#Stimuli"), page.locator("#Blocks")
    stimuli.get_by_label("Generator").first.select_option("clusters")
    for label, value in (
        ("Numbers of dots", "12"),
        ("Patterns of each size", "1"),
        ("Clusters", "2, 3"),
        ("Spread", "3, 5"),
        ("Minimum distance", "2"),
    ):
        stimuli.get_by_role("textbox", name=label, exact=True).first.fill(value)
    for name in "glance", "circle":
        blocks.get_by_role("button", name="Add a block").click()
        blocks.get_by_label("Name of the block").last.fill(name)
    blocks.get_by_label("Task").first.select_option("count")
    blocks.get_by_label("Exposure in ms").first.fill("100, 400")
    blocks.get_by_role("button", name="Ask on each trial").last.click()
    blocks.get_by_role("textbox", name="Question", exact=True).fill("How clear were they?")
    blocks.get_by_label("Order of blocks").select_option("counterbalanced")
    expect(page.locator("#outline")).to_contain_text("How clear were they?")
    expect(page.locator("#outline")).to_contain_text("100 or 400 ms")
    assert serious_findings(page) == []
    with page.expect_event("load"):
        page.get_by_role("button", name="Save", exact=True).first.click()

    assert lab.admin.put("/api/studies/mine/state", json={"state": "open"}).status_code == 200
    orders = set()
    for name in "ab":
        person = lab.enter(name, slug="mine")
        orders.add(tuple((each["name"], each["task"]) for each in person.entry["blocks"]))
        trials = [each for each in person.trials() if not each["is_check"]]
        glances = [each for each in trials if each["exposure_ms"]]
        assert sorted(each["exposure_ms"] for each in glances) == [100, 100, 400, 400]
        assert len({each["stimulus"] for each in trials}) == 4
    both = (("glance", "count"), ("circle", "lasso"))
    assert orders == {both, both[::-1]}


def test_500_coloured_dots_are_shown_within_a_frame_of_what_was_asked(lab, web, new_page, tmp_path):
    look = {"colour": ["black", "#d55e00", "#0072b2"], "shape": ["circle", "square"]}
    dense = {"name": "dense", "generator": "random", "dots": [500], "min_distance": 2}
    lab.study(
        task="count", exposure_ms=100, mask_ms=200, stimuli=[dense | {"count": 7, "look": look}]
    )
    taker = Taker(new_page())
    taker.page.add_init_script(COUNT_FRAMES)
    taker.begin(f"{web.url}/s/small")
    for number in range(1, 8):
        taker.at_trial(number).press("3")
        taker.next()
    taker.finished()
    seen = np.diff(np.reshape(taker.page.evaluate("seen"), (7, 2)))
    trials = rows(exported(lab, tmp_path / "export") / "trials.csv")
    # The shortest, since a busy machine can drop frames. The row then says so.
    for times, asked in (
        (seen, 100),
        ([float(each["exposure_ms"]) for each in trials], 100),
        ([float(each["mask_ms"]) for each in trials], 200),
    ):
        assert abs(np.min(times) - asked) < 1000 / 60


def test_a_mask_takes_the_place_of_the_dots(lab, visit):
    lab.study(**fixed_study(task="count", exposure_ms=100, mask_ms=10_000))
    taker = visit()
    taker.press("I agree to take part")
    taker.press("Start the study")
    picture = Image.open(io.BytesIO(taker.page.locator(".masked .mask").screenshot()))
    assert 0.3 < (np.array(picture.convert("L")) < 128).mean() < 0.5


def test_nested_groups_are_tapped_together_and_survive_a_reload(lab, begin):
    taker = begin(task="nested", touch=True)
    taker.next()
    taker.sees("Please circle at least one group.")
    for clump in CLUMPS[:2]:
        taker.circle(*clump)
    taker.tap(0)
    taker.tap(3)
    taker.page.reload()
    taker.at_trial(1)
    assert sorted(taker.submit(lab).nested_groups) == [[0, 1, 2], [0, 1, 2, 3, 4, 5], [3, 4, 5]]


def test_a_loop_that_cuts_a_nested_group_leaves_it_whole_and_says_so(lab, begin):
    taker = begin(task="nested")
    taker.circle(*CLUMPS[0])
    taker.circle(1, *CLUMPS[1])
    taker.sees("A loop takes whole groups")
    taker.circle(*range(9))
    taker.press("Undo")
    assert sorted(taker.submit(lab).nested_groups) == [[0, 1, 2], [3, 4, 5]]
