"""Edits in the designer survive whatever happens around them."""

import pytest
from playwright.sync_api import expect

from tests.support.browsers import serious_findings, sign_in
from tests.support.lab import PASSWORD, SMALL_STUDY

TWO_SETS = {
    "stimuli": [{"name": name, "generator": "random", "dots": [6]} for name in ("a", "b")],
    "conditions": [{"name": "near", "stimuli": ["a"]}, {"name": "far", "stimuli": ["a", "b"]}],
}


@pytest.fixture
def editor(lab, web, new_page):
    """Opens the designer of the study `small`, in a browser of that user's own."""

    def open_designer(name="admin"):
        lab.user(name)
        return design(sign_in(new_page(), web.url, name), web)

    return open_designer


def design(page, web):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{web.url}/studies/small/design")
    expect(page.locator("#summary")).to_contain_text("Patterns:")
    return page


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True).last


def edit(page, label, text):
    field(page, label).fill(text)
    expect(page.get_by_text("Your edits are kept in this browser.")).to_be_visible()


def save(page):
    with page.expect_event("load"):
        click(page, "Save")
    expect(page.locator("#summary")).to_contain_text("Patterns:")
    expect(page.locator("#unsaved")).to_be_hidden()


def stored(lab):
    return lab.admin.get("/api/studies/small/definition").json


def test_edits_are_saved_after_signing_in_again_in_another_tab(lab, web, editor):
    lab.study()
    page = editor()
    other = page.context.new_page()
    other.goto(web.url)
    click(other, "Sign out")
    other.get_by_label("Password").wait_for()
    edit(page, "Title", "Edited while signed out")
    click(page, "Save")
    expect(page.locator("#problems")).to_contain_text("You are signed out.")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in").click()
    opened.value.get_by_label("Name or email").fill("admin")
    opened.value.get_by_label("Password").fill(PASSWORD)
    click(opened.value, "Sign in")
    expect(page.locator("#problems")).to_be_hidden()
    save(page)
    assert stored(lab)["title"] == "Edited while signed out"


def test_edits_come_back_after_a_reload_and_a_sign_out_until_discarded(lab, web, editor):
    lab.study()
    page = editor()
    edit(page, "Consent", "An hour's work")
    edit(page, "Practice trials", "not yet valid")
    page.reload()
    expect(page.get_by_text("Your unsaved edits are back.")).to_be_visible()
    expect(field(page, "Practice trials")).to_have_value("not yet valid")
    expect(page.locator("#problems")).to_have_text("Practice trials: Give a whole number")
    click(page, "Sign out")
    page.get_by_label("Password").wait_for()
    lab.user("colleague")
    sign_in(page, web.url, "colleague").goto(f"{web.url}/studies/small/design")
    expect(field(page, "Consent")).to_have_value("")
    lab.admin.put("/api/studies/small/definition", json=SMALL_STUDY | {"title": "Meanwhile"})
    sign_in(page, web.url).goto(f"{web.url}/studies/small/design")
    expect(field(page, "Consent")).to_have_value("An hour's work")
    expect(field(page, "Title")).to_have_value("Meanwhile")
    click(page, "Discard")
    expect(page.locator("#summary")).to_contain_text("Patterns:")
    page.reload()
    expect(field(page, "Consent")).to_have_value("")


def test_two_tabs_keep_their_own_edits(lab, web, editor):
    lab.study()
    first = editor()
    edit(first, "Title", "First tab")
    second = design(first.context.new_page(), web)
    edit(second, "Consent", "Second tab")
    save(second)
    first.reload()
    expect(field(first, "Title")).to_have_value("First tab")
    save(first)
    assert (stored(lab)["title"], stored(lab)["consent"]) == ("First tab", "Second tab")


def test_a_lost_connection_or_a_proxys_page_is_explained_and_loses_nothing(lab, editor):
    lab.study()
    page = editor()
    page.context.set_offline(True)
    edit(page, "Title", "Edited offline")
    click(page, "Save")
    expect(page.locator("#problems")).to_contain_text("The server cannot be reached.")
    page.context.set_offline(False)
    expect(page.locator("#problems")).to_be_hidden()

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    for answer, words in (
        (lambda route: route.fulfill(status=502, body="<html>"), "not answering properly"),
        (lambda route: route.fulfill(status=413, body="<html>"), "too large"),
        (lambda route: route.fulfill(status=200, body="<html>"), "not answering properly"),
        (lose_the_answer, "cannot be reached"),
    ):
        page.route("**/design", answer, times=1)
        click(page, "Save")
        expect(page.locator("#problems")).to_contain_text(words)
    save(page)
    assert stored(lab)["title"] == "Edited offline"
    assert lab.admin.get("/api/studies").json["studies"][0]["version"] == 2


def test_the_designer_works_where_storage_is_blocked(lab, web, new_page):
    lab.study()
    lab.user()
    page = sign_in(new_page(), web.url)
    page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError') }")
    field(design(page, web), "Title").fill("Unkept")
    expect(page.get_by_text("This browser cannot keep your edits")).to_be_visible()
    save(page)
    assert stored(lab)["title"] == "Unkept"


def test_two_editors_changes_are_both_kept(lab, editor):
    lab.study(**TWO_SETS, state="draft")
    ann, ben = editor("ann"), editor("ben")
    edit(ann, "Name of the set", "renamed")
    edit(ann, "Title", "Ann's title")
    save(ann)
    ben.get_by_text("Factors, look and more").last.click()
    edit(ben, "Seed", "7")
    ben.get_by_role("group", name="condition 1").get_by_label("b", exact=True).check()
    save(ben)
    expect(ben.get_by_text("Their changes are combined with yours.")).to_be_visible()
    study = stored(lab)
    assert (study["title"], study["stimuli"][1]["seed"]) == ("Ann's title", 7)
    assert [each["stimuli"] for each in study["conditions"]] == [["a", "renamed"]] * 2


def test_where_two_editors_collide_the_second_chooses(lab, editor):
    lab.study()
    ann, ben = editor("ann"), editor("ben")
    for page, name in ((ann, "Ann"), (ben, "Ben")):
        click(page, "Add a question")
        for label in ("Title", "Consent", "Question"):
            edit(page, label, f"{label} by {name}")
    save(ann)
    click(ben, "Save")
    click(ben, "Not now")
    expect(field(ben, "Title")).to_have_value("Title by Ben")
    click(ben, "Save")
    ben.get_by_role("radio", name="Title by Ann").check()
    ben.get_by_role("radio", name="Consent by Ben").check()
    assert serious_findings(ben) == []
    click(ben, "Combine")
    expect(ben.get_by_text("Yours is now “question2”.")).to_be_visible()
    save(ben)
    study = stored(lab)
    assert (study["title"], study["consent"]) == ("Title by Ann", "Consent by Ben")
    assert [each["text"] for each in study["questionnaire"]] == [
        "Question by Ann",
        "Question by Ben",
    ]


def test_a_second_upload_adds_to_the_first_and_asks_before_replacing(lab, web, new_page):
    def upload(rows):
        table = f"stimulus,x,y\n{rows}".encode()
        file = {"name": "dots.csv", "mimeType": "text/csv", "buffer": table}
        page.get_by_label("Files of dots").set_input_files(file)

    lab.study(state="draft")
    lab.user()
    page = sign_in(new_page(), web.url)
    page.goto(f"{web.url}/studies/small/design")
    click(page, "Upload patterns")
    upload("10,0,0\n10,1,1\n")
    expect(page.get_by_text("Added 1 pattern.")).to_be_visible()
    upload("2,0,0\n2,2,2\n")
    expect(page.get_by_text("Added 1 pattern to the 1 in this set.")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.dismiss())
    upload("10,0,0\n10,9,9\n")
    expect(page.get_by_text("Nothing was added.")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    upload("2,0,0\n2,3,3\n")
    save(page)
    patterns = stored(lab)["stimuli"][1]["patterns"]
    assert list(patterns.items()) == [("10", [[0, 0], [1, 1]]), ("2", [[0, 0], [3, 3]])]


def test_a_new_question_never_gets_a_removed_ones_name(lab, editor):
    lab.study(questionnaire=[{"name": "question", "text": "Age?"}])
    lab.enter("abc")
    page = editor()
    for saves_between in (False, True):
        click(page, "Remove this question")
        if saves_between:
            save(page)
        click(page, "Add a question")
        expect(field(page, "Name in the export")).to_have_value("question2")


def test_removing_a_set_takes_it_out_of_the_conditions_and_says_so(lab, editor):
    lab.study(**TWO_SETS)
    page = editor()
    click(page, "Remove this set")
    expect(page.locator("#note")).to_contain_text(
        "“near” showed the set “a”. It now shows every set"
    )
    save(page)
    assert [each["stimuli"] for each in stored(lab)["conditions"]] == [[], ["b"]]


def test_the_first_click_after_renaming_a_set_counts(lab, editor):
    lab.study(**TWO_SETS)
    page = editor()
    field(page, "Name of the set").press_sequentially("x")
    click(page, "Add a condition")
    field(page, "Name of the set").fill("c")
    page.get_by_role("group", name="condition 3").get_by_label("c", exact=True).click(delay=400)
    save(page)
    assert [each["stimuli"] for each in stored(lab)["conditions"]] == [["a"], ["a", "c"], ["c"]]


def test_nothing_that_was_entered_is_changed_in_passing(lab, editor):
    question = {"name": "q", "text": "?", "kind": "choice", "choices": ["yes", "no"]}
    stimuli = [SMALL_STUDY["stimuli"][0] | {"seed": 2**60 + 1}]
    lab.study(stimuli=stimuli, questionnaire=[question], annotation={"annotators_per_pattern": 7})
    before, page = stored(lab), editor()
    for kind in ("text", "choice"):
        page.get_by_role("combobox", name="Answer").select_option(kind)
        page.get_by_label("Annotation project").click()
    edit(page, "Title", "Only this")
    save(page)
    assert stored(lab) == before | {"title": "Only this"}


def test_a_new_sample_is_asked_for_with_its_consequence_in_view(lab, editor):
    lab.study(target=4)
    page = editor()
    expect(page.locator("#count")).to_contain_text("still count towards the 4 wanted")
    page.get_by_label("Start a new sample").check()
    expect(page.locator("#count")).to_contain_text("up to 4 more people are admitted")
    save(page)
    expect(page.get_by_label("Start a new sample")).not_to_be_checked()
    assert stored(lab)["sample"] == 2


def test_double_clicks_reloads_and_older_tabs_do_no_harm(lab, web, new_page):
    lab.user()
    page = sign_in(new_page(), web.url)
    page.goto(f"{web.url}/new")
    page.get_by_label("Title Participants").fill("Pilot")
    sign_in(page.context.new_page(), web.url)
    page.get_by_role("button", name="Create the draft").dblclick()
    page.wait_for_url("**/studies/pilot/design")

    page.goto(f"{web.url}/accounts")
    page.get_by_label("Invite someone").fill("guest")
    page.get_by_role("button", name="Add the account").dblclick()
    link = page.get_by_label("Password link").input_value()
    page.reload()
    assert page.request.get(link).status == 200


def test_an_upload_says_which_columns_it_leaves_out(lab, editor):
    lab.study()
    page = editor()
    click(page, "Upload patterns")
    file = {"name": "dots.csv", "mimeType": "text/csv", "buffer": b"x,y,weight\n0,0,3\n1,1,4"}
    page.get_by_label("Files of dots").set_input_files(file)
    expect(page.locator(".upload")).to_contain_text("weight")


def test_a_live_page_keeps_what_was_typed_when_the_session_ends(lab, web, new_page):
    lab.study()
    lab.enter("abc")
    lab.user()
    page = sign_in(new_page(), web.url)
    page.goto(f"{web.url}/studies/small/participants/1")
    page.get_by_label("Reason for excluding").fill("Half a reason")
    page.context.clear_cookies()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.get_by_label("Reason for excluding")).to_have_value("Half a reason")
