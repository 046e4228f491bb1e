import json

import numpy as np
from playwright.sync_api import expect

import grouping
from tests.support.browsers import serious_findings


def settled(page):
    expect(page.locator("#board")).to_have_attribute("aria-busy", "false")
    return page


def downloaded_dots(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    return np.loadtxt(download.value.path(), delimiter=",", skiprows=1)


def shown_groups(page):
    """For each dot, the outline on the page that holds it."""
    return grouping.canonical(
        page.evaluate("""() => {
          const loops = document.querySelector(".region").getAttribute("d").split("Z");
          const context = document.createElement("canvas").getContext("2d");
          const dots = [...document.querySelectorAll("#dots circle")];
          return dots.map(({ cx, cy }) => 1 + loops.findIndex(
            (loop) => context.isPointInPath(new Path2D(loop), cx.baseVal.value, cy.baseVal.value)));
        }""")
    )


def test_dots_are_edited_and_the_threshold_slides_without_the_server(dashboard, server):
    page, name = dashboard, "code-standard-add-laplace-same-0.25"
    page.goto(f"{server.url}/explorer")
    expect(settled(page).locator("#position")).to_have_text("Threshold 1.000")
    before = downloaded_dots(page)

    page.get_by_label("Dot 16", exact=True).click()
    settled(page).locator("#board").click(position={"x": 5, "y": 5})
    box = settled(page).get_by_label("Dot 1", exact=True).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 45, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    page.get_by_label("Dot 2", exact=True).press("ArrowUp")
    points = downloaded_dots(page)
    assert points[0, 0] > before[0, 0] + 2
    assert points[1:].tolist() == [(before[1] - (0, 1)).tolist(), *before[2:15].tolist(), [0, 0]]

    page.get_by_role("combobox", name="Model").select_option(label="CODE variant…")
    for level in ("standard", "laplace", "same", "0.25"):
        page.get_by_role("radio", name=level, exact=True).check()
    assert settled(page).url.endswith(name)
    assert serious_findings(page) == []
    page.reload()
    assert downloaded_dots(settled(page)).tolist() == points.tolist()

    page.context.set_offline(True)
    prediction, slider = grouping.predict(name, points), page.get_by_role("slider")
    slider.press("Home")
    for labels, (low, high) in zip(prediction.candidates, prediction.log_thresholds, strict=True):
        expect(page.locator("#outcome")).to_contain_text(f"{(labels == 0).sum()} stray")
        if 0.3 < high - low < np.inf:
            assert (shown_groups(page) == labels).all()
        slider.press("ArrowRight")


def test_a_region_that_groups_no_dots_is_drawn_apart_from_the_groups(dashboard, server):
    dashboard.goto(f"{server.url}/explorer")
    slider, dashed = settled(dashboard).get_by_role("slider"), 0
    prediction = grouping.predict("code", downloaded_dots(dashboard))
    slider.press("Home")
    for labels in prediction.candidates:
        expect(dashboard.locator("#outcome")).to_contain_text(f"{(labels == 0).sum()} stray")
        assert (shown_groups(dashboard)[labels == 0] == 0).all()
        dashed += bool(dashboard.locator(".unreached").get_attribute("d"))
        slider.press("ArrowRight")
    assert dashed


def test_peoples_groupings_are_marked_and_lead_to_their_level(lab, dashboard, server):
    page, slug = (
        dashboard,
        lab.study(stimuli=[{"name": "one", "generator": "random", "dots": [8], "count": 1}]),
    )
    page.goto(f"{server.url}/explorer?study={slug}&model=ward")
    points = json.loads(page.locator("#explorer").get_attribute("data-start"))["points"]
    candidate = grouping.labels.to_groups(grouping.predict("ward", points).candidates[2])
    for person, groups in enumerate([candidate, candidate, [[0, 1, 2, 3, 4, 5, 6]]]):
        lab.enter(f"person-{person}").complete(groups=groups)

    page.reload()
    settled(page).get_by_role("button", name="with 2 judgments").click()
    expect(page.locator("#position")).to_have_text("Candidate 3 of 8")
    expect(page.locator("#agreement")).to_contain_text("matches 2 of 3 judgments")
    expect(page.locator(".tile.marked")).to_have_count(1)
    assert serious_findings(page) == []

    page.get_by_label("Dot 1", exact=True).press("Delete")
    expect(page.locator("#agreement")).to_contain_text("The dots have changed")
    page.get_by_role("button", name="Reset").click()
    page.get_by_role("combobox", name="Model").select_option("voronoi")
    settled(page).get_by_role("button", name="Candidates").click()
    expect(page.locator("#agreement")).to_contain_text("of 3 judgments")
    assert page.locator("#stages button").count() > 3
