"""A timed pattern is shown once, to someone who expects it, and its row says how that went."""

import pytest
from playwright.sync_api import expect

from tests.support.exports import exported, rows
from tests.support.servers import wait_until
from tests.support.taking import fixed_study

READY = "Ready to go on?"
WATCH_FLASHES = """let shown = null;
(function look() {
    const dot = document.querySelector(".dots circle");
    const visible = dot && getComputedStyle(dot).visibility === "visible" ? dot : null;
    if (visible && visible !== shown) noteFlash(document.querySelector("h1").textContent);
    shown = visible;
    requestAnimationFrame(look);
})();"""
ONCE_AT_THE_CROSS = """action => new MutationObserver((_, observer) => {
    if (!document.querySelector(".fixating")) return;
    observer.disconnect();
    requestAnimationFrame(() => window[action]());
}).observe(document.body, { childList: true, subtree: true })"""
ACTIONS = """window.openHelp = () => document.querySelector(".top button").click();
window.hideTab = () => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    delete document.hidden;
};"""


@pytest.fixture
def flashes():
    """The heading at each showing of dots, in any browser."""
    return []


@pytest.fixture
def watched(visit, new_page, flashes):
    def arrive():
        page = new_page()
        page.expose_function("noteFlash", flashes.append)
        page.add_init_script(WATCH_FLASHES + ACTIONS)
        return visit("?id=abc", page)

    return arrive


@pytest.fixture
def at_instructions(lab, watched):
    def start(**settings):
        lab.study(**fixed_study(2, **settings))
        taker = watched()
        taker.press("I agree to take part")
        return taker.sees("vanish after")

    return start


def count(taker, number, answer):
    taker.at_trial(number).press(answer)
    taker.next()


def test_reloading_never_shows_a_pattern_again(lab, at_instructions, flashes, tmp_path):
    taker = at_instructions(task="count", exposure_ms=1000)
    taker.press("Start the study")
    taker.at_trial(1)
    for reload in range(3):
        taker.page.reload()
        taker.sees("It cannot be shown again" if reload == 0 else READY)
    assert flashes == ["Pattern 1 of 2"]
    taker.press("Continue")
    count(taker, 2, "3")
    taker.finished()
    assert flashes == ["Pattern 1 of 2", "Pattern 2 of 2"]

    lab.catch_up()
    folder = exported(lab, tmp_path / "export")
    assert [each["spoilt"] for each in rows(folder / "trials.csv")] == ["reloaded", ""]
    assert [each["stimulus"] for each in rows(folder / "counts.csv")] == ["s1"]
    assert lab.scores()["code"]["judgments"] == 1
    assert lab.roster()[0]["status"] == "completed"
    for path in ("", "/trials/0"):
        assert "spoilt" in lab.admin.get(f"/studies/small/participants/1{path}").text


def test_nor_does_another_browser(lab, at_instructions, watched, flashes):
    taker = at_instructions(task="count")
    with taker.page.expect_response("**/drafts/0"):
        taker.press("Start the study")
    taker.at_trial(1).page.close()
    watched().sees("It cannot be shown again")
    assert flashes == ["Pattern 1 of 2"]
    assert wait_until(lab.stored_trials)[0].spoilt == "reloaded"


@pytest.mark.parametrize("action", ["openHelp", "hideTab"])
def test_an_interruption_during_the_cross_holds_the_dots_back(
    lab, at_instructions, flashes, action
):
    taker = at_instructions(task="count", exposure_ms=1000)
    taker.page.evaluate(ONCE_AT_THE_CROSS, action)
    taker.press("Start the study")
    taker.sees(READY).page.wait_for_timeout(900)
    assert flashes == []
    taker.page.keyboard.press("Escape")
    taker.press("Continue")
    count(taker, 1, "2")
    (body,) = wait_until(lab.stored_trials)
    assert (body.count, body.spoilt, flashes.count("Pattern 1 of 2")) == (2, None, 1)


@pytest.mark.parametrize(
    ("spoilt", "interrupt"),
    [
        ("covered", lambda taker: taker.press("Help")),
        ("hidden", lambda taker: taker.page.evaluate("hideTab()")),
        ("resized", lambda taker: taker.resize(500, 860)),
    ],
)
def test_an_interrupted_showing_is_marked_and_not_scored(lab, at_instructions, spoilt, interrupt):
    taker = at_instructions(exposure_ms=60_000, device={"min_width": 600})
    taker.press("Start the study")
    taker.at_trial(1).circle(0, 1, 2)
    interrupt(taker)
    taker.sees("It cannot be shown again")
    (body,) = wait_until(lab.stored_trials)
    assert (body.spoilt, body.groups, len(body.strokes)) == (spoilt, None, 1)
    assert 0 < body.exposure_ms < 60_000
    lab.catch_up()
    assert lab.scores() == {}


def test_a_showing_that_overruns_is_marked_and_keeps_its_answer(lab, at_instructions):
    taker = at_instructions(task="count", exposure_ms=200)
    taker.page.evaluate(
        """() => { window.noteFlash = () => {
            for (const start = performance.now(); performance.now() < start + 600; );
        } }"""
    )
    taker.press("Start the study")
    count(taker, 1, "2")
    (body,) = wait_until(lab.stored_trials)
    assert (body.count, body.spoilt, body.exposure_ms > 500) == (2, "mistimed", True)


def test_a_count_that_is_typed_while_the_dots_are_there_is_kept(lab, at_instructions):
    taker = at_instructions(task="count", exposure_ms=3000)
    taker.press("Start the study")
    expect(taker.page.locator(".dots circle").first).to_be_visible()
    taker.page.keyboard.type("4")
    taker.at_trial(1).page.keyboard.press("Enter")
    assert wait_until(lab.stored_trials)[0].count == 4
