"""What goes wrong for participants in online studies, and the tasks other than the lasso."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browsers import serious_findings
from tests.support.servers import wait_until
from tests.support.taking import CLUMPS, Taker, fixed_study
from webapp.definition.texts import TEXTS

TRIALS = "**/api/participant/trials/*"
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
    Object.defineProperty(window, name, { get() { throw new Error("blocked"); } });
}"""


def assert_all_stored(lab, count):
    assert [body.groups for body in lab.stored_trials()] == [
        [CLUMPS[n % 3]] for n in range(1, count + 1)
    ]
    assert [each["status"] for each in lab.roster()] == ["completed"]


def test_ten_trials_offline_are_all_kept_and_no_code_shows_until_then(lab, web, new_page):
    lab.study(**fixed_study(11))
    taker = Taker(new_page()).begin(f"{web.url}/s/small")
    taker.do_trials([1])
    wait_until(lab.stored_trials)
    taker.page.context.set_offline(True)
    taker.do_trials(range(2, 12))
    expect(taker.page.locator("h1")).to_have_text("Saving your answers")
    expect(taker.page.locator("#offline")).to_be_visible()
    assert (len(lab.stored_trials()), taker.page.locator("#code").count()) == (1, 0)
    taker.page.context.set_offline(False)
    taker.finished()
    assert_all_stored(lab, 11)


@pytest.mark.parametrize("storage", ["allowed", "blocked"])
def test_a_reload_keeps_trials_that_were_not_sent_yet(lab, web, new_page, storage):
    lab.study(**fixed_study(4))
    page = new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    if storage == "blocked":
        page.add_init_script(BLOCK_STORAGE)
    taker = Taker(page).begin(f"{web.url}/s/small")
    page.route(TRIALS, lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"))
    taker.do_trials([1, 2])
    taker.at_trial(3)
    page.reload()
    taker.at_trial(3)
    page.unroute(TRIALS)
    taker.do_trials([3, 4])
    taker.finished()
    assert_all_stored(lab, 4)
    assert page.context.cookies() == []


def test_dropped_replies_double_nothing(lab, web, new_page):
    lab.study(**fixed_study(3))
    page, seen = new_page(), set()

    def drop_the_first_reply(route):
        reply = route.fetch()
        if route.request.url in seen:
            route.fulfill(response=reply)
        else:
            seen.add(route.request.url)
            route.abort()

    page.route("**/api/**", drop_the_first_reply)
    taker = Taker(page).begin(f"{web.url}/s/small")
    taker.do_trials([1, 2, 3])
    taker.finished()
    assert_all_stored(lab, 3)
    expect(page.get_by_role("button", name="Withdraw")).to_be_visible()


def test_the_personal_link_withdraws_from_another_browser(lab, web, new_page):
    lab.study(**fixed_study())
    taker = Taker(new_page()).begin(f"{web.url}/s/small")
    taker.do_trials([1])
    elsewhere = Taker(new_page())
    elsewhere.page.goto(taker.page.get_by_label("personal link").input_value())
    elsewhere.withdraw()
    expect(elsewhere.page.locator("h1")).to_have_text("You have withdrawn")
    assert (lab.stored_trials(), lab.roster()[0]["status"]) == ([], "withdrawn")


def test_declining_and_an_unsuitable_device_go_back_to_the_recruiter(lab, web, new_page):
    endings = {
        name: {"redirect": f"{web.url}/health?to={name}"}
        for name in ("completed", "no_consent", "incompatible_device")
    }
    lab.study(device={"min_width": 900}, recruitment={"service": "connect", "endings": endings})
    for width, button, outcome in (
        (600, "Leave the study", "incompatible_device"),
        (1000, "I do not agree", "no_consent"),
    ):
        taker = Taker(new_page(viewport={"width": width, "height": 700}))
        taker.page.goto(f"{web.url}/s/small?participantId=abc")
        taker.press(button)
        taker.page.wait_for_url(f"**/health?to={outcome}")
    assert lab.roster() == []


def test_counting_follows_a_flash_of_whole_frames(lab, web, new_page):
    lab.study(**fixed_study(2, task="count", exposure_ms=150))
    taker = Taker(new_page()).begin(f"{web.url}/s/small")
    expect(taker.page.locator(".dots circle").first).to_be_hidden()
    assert serious_findings(taker.page) == []
    taker.next()
    taker.press("3")
    taker.next()
    taker.at_trial(2).page.keyboard.type("12\n")
    taker.finished()
    bodies = lab.stored_trials()
    assert [body.count for body in bodies] == [3, 12]
    assert all(body.exposure_ms > 100 and body.exposure_frames >= 1 for body in bodies)


def test_roles_are_marked_by_lasso_tap_and_key(lab, web, new_page):
    lab.study(**fixed_study(task="roles"))
    taker = Taker(new_page()).begin(f"{web.url}/s/small")
    taker.press("Curve")
    taker.circle(6, 7)
    taker.page.keyboard.press("4")
    taker.tap(8)
    taker.next()
    expect(taker.page.locator(".cue")).to_have_text("Dots still to do: 6")
    taker.press("Border")
    taker.press("Mark the rest")
    assert serious_findings(taker.page) == []
    taker.next()
    taker.finished()
    assert lab.stored_trials()[0].roles == ["border"] * 6 + ["curve"] * 2 + ["isolated"]


def test_every_screen_is_translated_accessible_and_keeps_markup_as_text(lab, web, new_page):
    markup = "<img src=x onerror=alert(1)>"
    questions = [
        {
            "name": "hand",
            "text": "Ж",
            "kind": "choice",
            "choices": ["Ж1", "Ж2"],
            "when": "start",
            "required": True,
        },
        {"name": "note", "text": "Ж"},
    ]
    texts = {key: f"Ж{number}" for number, key in enumerate(TEXTS)}
    settings = {
        "practice_trials": 1,
        "break_every": 1,
        "device": {"calibrate_mm": 100},
        "annotation": {},
    }
    lab.study(
        **fixed_study(2, **settings),
        title="Ж",
        language="ru",
        texts=texts,
        questionnaire=questions,
        consent=f"**Ж** {markup}",
    )
    taker = Taker(page := new_page())
    page.goto(f"{web.url}/s/small")

    def go_on(heading, button):
        expect(page.locator("h1")).to_have_text(texts.get(heading, heading))
        assert not re.search("[A-Za-z]", page.locator("body").inner_text().replace(markup, ""))
        assert serious_findings(page) == []
        taker.press(texts[button])

    expect(page.locator(".prose")).to_have_text(f"Ж {markup}")
    go_on("Ж", "agree")
    page.get_by_label("Ж2").check()
    go_on("questions_title", "continue")
    page.get_by_role("slider").fill("216")
    go_on("calibration_title", "continue")
    go_on("instructions_title", "start_practice")
    go_on("practice_progress", "help")
    go_on("practice_progress", "close")
    go_on("practice_progress", "next")
    go_on("ready_title", "start")
    go_on("progress", "next")
    go_on("break_title", "continue")
    go_on("progress", "next")
    page.locator("textarea").fill("=Ж")
    go_on("questions_title", "continue")
    taker.finished()
    assert serious_findings(page) == []
    assert [body.rendered_width for body in lab.stored_trials()] == [
        pytest.approx(400, abs=0.5)
    ] * 2
    assert "=Ж" in lab.admin.get("/studies/small/participants/1").text
