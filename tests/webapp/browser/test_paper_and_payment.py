import re

from playwright.sync_api import expect

from tests.support.browsers import serious_findings, sign_in
from tests.support.paper import revise
from tests.support.sona import mock_sona, recruitment


def test_a_printed_booklet_is_found_again_after_an_edit(lab, web, new_page):
    lab.study(state="draft", conditions=[{"name": "counting", "task": "count"}])
    lab.user()
    page = sign_in(new_page(), web.url)
    page.goto(f"{web.url}/studies/small/booklet?per_page=2")
    expect(page).to_have_url(re.compile("version=draft-1"))
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 3  # the cover, and two and two
    assert serious_findings(page) == []
    revise(lab, conditions=[{"name": "roles", "task": "roles"}])
    page.reload()
    expect(page.locator(".stamp").last).to_have_text("Draft 1 · Condition counting · Copy 1")

    page.get_by_label("Version").select_option("draft-2")
    expect(page.get_by_role("alert")).to_contain_text("it has none named “counting”")
    page.get_by_label("Condition").select_option("roles")
    expect(page.locator(".legend")).to_have_count(2)
    page.get_by_label("Show this copy's key").check()
    expect(page.locator(".cover")).to_contain_text("interior where they wrote 1")
    assert serious_findings(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Blank answer table").click()
    assert download.value.suggested_filename == "small-d2-c1-copy1-answers.csv"


def test_a_refused_credit_is_put_right_on_the_payment_tab(lab, dashboard, server):
    page = dashboard
    with mock_sona() as sona:
        lab.study(recruitment=recruitment(sona, "mistyped"))
        lab.enter("54321").complete().post("finish")
        page.goto(f"{server.url}/studies/small")
        page.get_by_role("link", name="Payment", exact=True).click()
        expect(page.get_by_text("SONA says: Invalid credit token [token]")).to_be_visible()
        assert serious_findings(page) == []
        page.get_by_role("button", name="Retry").click()
        expect(page.get_by_text("Asking SONA again for 1 credit.")).to_be_visible()
        revise(lab, recruitment=recruitment(sona))
        expect(page.get_by_text("1 of 1 granted")).to_be_visible()
    assert sona.granted == ["54321"]
