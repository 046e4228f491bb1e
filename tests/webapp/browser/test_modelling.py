from playwright.sync_api import expect

from tests.support.browsers import serious_findings
from tests.webapp.test_fitting import definition, take_part


def test_a_researcher_refits_the_model_and_uses_it(lab, server, dashboard):
    lab.study()
    take_part(lab)
    dashboard.goto(f"{server.url}/studies/small")
    dashboard.get_by_role("link", name="Fit", exact=True).click()
    dashboard.get_by_role("button", name="Refit to this study").click()
    dashboard.get_by_role("button", name="Use these weights").click()
    expect(dashboard.get_by_text("These weights are in use")).to_be_visible()
    assert serious_findings(dashboard) == []
    dashboard.get_by_role("button", name="Go back to the shipped weights").click()
    expect(dashboard.get_by_role("button", name="Use these weights")).to_be_visible()


def test_a_researcher_adds_disputed_patterns(lab, server, dashboard):
    lab.study(state="draft")
    dashboard.goto(f"{server.url}/studies/small/planning")
    dashboard.get_by_label("Model 1").select_option("ward")
    dashboard.get_by_label("Dots").fill("9")
    dashboard.get_by_label("Patterns to search").fill("10")
    dashboard.get_by_role("button", name="Search").click()
    dashboard.get_by_role("checkbox").first.uncheck()
    assert serious_findings(dashboard) == []
    dashboard.get_by_role("button", name="Add the ticked patterns").click()
    expect(dashboard.get_by_text("The patterns are now in the study")).to_be_visible()
    assert definition(lab).stimuli[1].sizes == [9, 9, 9]
