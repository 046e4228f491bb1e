"""Results pages that change while someone is using them."""

from playwright.sync_api import expect

from tests.support.browsers import sign_in


def test_focus_stays_on_its_participant_as_others_arrive(lab, web, new_page):
    lab.study()
    lab.user()
    for name in "abc":
        lab.enter(name)
    page = sign_in(new_page(), web.url)
    page.goto(f"{web.url}/studies/small/participants")
    page.get_by_role("link", name="p0003").focus()
    lab.enter("d")
    expect(page.get_by_role("link", name="p0004")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="p0003")).to_be_visible()


def test_the_state_follows_on_every_tab(lab, web, new_page):
    lab.study()
    lab.user()
    first = sign_in(new_page(), web.url)
    for tab, state in ("", "paused"), ("/participants", "open"), ("/models", "closed"):
        first.goto(f"{web.url}/studies/small{tab}")
        lab.admin.put("/api/studies/small/state", json={"state": state})
        expect(first.locator("#masthead .badge")).to_have_text(state)


def test_arrow_keys_look_through_the_models_and_enter_chooses(lab, web, new_page):
    lab.study()
    lab.user()
    lab.enter("a").complete(groups=[[0, 1]])
    lab.catch_up()
    page = sign_in(new_page(), web.url)
    page.goto(f"{web.url}/studies/small/stimuli/1")
    page.evaluate("window.isFirstLoad = true")
    models = page.get_by_label("Candidates of")
    for _ in range(2):
        models.press("ArrowDown")
    chosen = models.input_value()
    assert page.evaluate("window.isFirstLoad")
    with page.expect_event("load"):
        models.press("Enter")
    assert f"model={chosen}" in page.url
