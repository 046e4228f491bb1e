"""Whole studies, as researchers and participants go through them."""

import csv
import io
import json
import zipfile
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.support.browsers import serious_findings
from tests.support.taking import DOTS, Taker, fixed_study


def download_export(dashboard):
    dashboard.get_by_role("link", name="Export", exact=True).click()
    with dashboard.expect_download() as download:
        dashboard.get_by_role("button", name="Download the data").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        return {
            name.split("/")[-1]: archive.read(name).decode("utf-8-sig")
            for name in archive.namelist()
        }


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def exported_groups(files):
    found = defaultdict(lambda: defaultdict(list))
    for row in rows(files["responses.csv"]):
        groups = found[row["participant"], row["stimulus"]]
        if row["group"] != "0":
            groups[row["group"]].append(int(row["dot"]))
    return {key: list(groups.values()) for key, groups in found.items()}


def test_lassos_by_mouse_and_touch_reach_the_dashboard_and_the_export(
    lab, server, dashboard, new_page
):
    lab.study(**fixed_study(3), practice_trials=1)
    dashboard.goto(f"{server.url}/studies/small/models")
    expect(dashboard.get_by_text("No scores yet")).to_be_visible()
    dashboard.evaluate("window.neverReloaded = true")
    drawn = {"s0": [[0, 1, 2], [3, 4, 5]], "s1": [], "s2": [[0, 1, 2, 3, 4, 5], [6, 7]]}
    for touch in (False, True):
        taker = Taker(new_page(has_touch=touch), touch)
        taker.page.on("dialog", lambda dialog: dialog.accept())
        taker.page.goto(f"{server.url}/s/small")
        for button in ("I agree to take part", "Start the practice", "Next", "Start the study"):
            taker.press(button)
        for number, groups in enumerate(drawn.values(), start=1):
            for group in groups:
                taker.at_trial(number).circle(*group)
                if number == 3:  # what is drawn outlasts a reload
                    taker.page.reload()
            taker.at_trial(number)
            taker.next()
        assert len(taker.finished()) == 8

    expect(dashboard.locator("#judgments-lasso")).to_have_text("6 judgments")
    expect(dashboard.locator("[data-model=panel] td").first).to_have_text("100.0%")
    assert dashboard.evaluate("window.neverReloaded")
    files = download_export(dashboard)
    assert exported_groups(files) == {
        (person, name): groups for person in ("p0001", "p0002") for name, groups in drawn.items()
    }
    assert [row["input_device"] for row in rows(files["trials.csv"])] == [
        "mouse",
        "",
        "mouse",
        "touch",
        "",
        "touch",
    ]
    assert [
        len(json.loads(line)["strokes"])
        for line in files["strokes.jsonl"].splitlines()
        if json.loads(line)["strokes"]
    ] == [2] * 4


def test_from_the_designer_through_prolific_to_an_export(
    lab, server, dashboard, new_page, tmp_path
):
    table = tmp_path / "dots.csv"
    table.write_text(
        "Stimulus;X;Y\n" + "".join(f"{name};{x},5;{y}\n" for name in ("10", "2") for x, y in DOTS)
    )
    click = lambda name: dashboard.get_by_role("button", name=name).first.click()  # noqa: E731
    dashboard.get_by_role("link", name="New study").click()
    dashboard.get_by_label("Title Participants").fill("Near and far")
    click("Create the draft")
    dashboard.get_by_label("Numbers of dots").fill("5000")
    expect(dashboard.locator("#Stimuli .problem")).to_contain_text("5,000 dots do not fit")
    click("Upload patterns")
    click("Remove this set")
    dashboard.get_by_label("Files of dots").set_input_files(table)
    expect(dashboard.locator("[data-previews] svg")).to_have_count(2)
    for name in ("near", "far"):
        click("Add a condition")
        dashboard.get_by_label("Name of the condition").last.fill(name)
    dashboard.get_by_role("combobox", name="Order").select_option("fixed")
    for label, value in (
        ("Practice trials", "0"),
        ("Attention checks", "0"),
        ("Completed: code", "C0DE"),
    ):
        dashboard.get_by_label(label, exact=True).fill(value)
    dashboard.get_by_label("Recruit through").select_option("prolific")
    dashboard.get_by_label("Completed: redirect").fill(server.url + "/health?cc={code}")
    expect(dashboard.locator("#summary")).to_contain_text("Patterns: 2. Trials a person: 2.")
    assert serious_findings(dashboard) == []
    click("Save")
    expect(dashboard.get_by_text("The draft is saved.")).to_be_visible()
    dashboard.get_by_role("link", name="Open the study and get its link").click()
    click("Open the study")
    expect(dashboard.get_by_text("The study is open.")).to_be_visible()
    link = dashboard.get_by_label("The study's link").input_value()

    for recruit in ("5f1a2b3c4d5e6f7a8b9c0d1e", "6f1a2b3c4d5e6f7a8b9c0d1e"):
        taker = Taker(new_page()).begin(link.replace("{{%PROLIFIC_PID%}}", recruit))
        for number in (1, 2):
            taker.at_trial(number).circle(0, 1, 2)
            taker.next()
        assert taker.finished() == "C0DE"
    taker.page.get_by_role("link", name="Return to the recruiting site").click()
    taker.page.wait_for_url("**/health?cc=C0DE")

    dashboard.get_by_role("link", name="p0001").click()
    dashboard.locator("#trials a").first.click()
    group = dashboard.locator(".replay-stage .group")
    dashboard.get_by_label("Time in the trial").fill("0")
    expect(group).to_have_count(0)
    click("Play")
    expect(group).to_have_count(1)
    dashboard.go_back()
    dashboard.get_by_label("Reason for excluding").fill("took part before")
    click("Exclude")
    expect(dashboard.get_by_text("Excluded: took part before")).to_be_visible()

    files = download_export(dashboard)
    assert exported_groups(files) == {("p0002", name): [[0, 1, 2]] for name in ("10", "2")}
    assert [row["stimulus"] for row in rows(files["trials.csv"])][-2:] == ["10", "2"]
    assert {row["condition"] for row in rows(files["participants.csv"])} == {"near", "far"}
    assert "1a2b3c4d" not in "".join(files.values())


def test_conditions_keep_their_sets_while_one_is_renamed(lab, server, dashboard):
    names = ("set", "set2")
    lab.study(
        state="draft",
        stimuli=[{"name": name, "generator": "random", "dots": [6]} for name in names],
        conditions=[{"name": name, "stimuli": [name]} for name in names],
    )
    dashboard.goto(f"{server.url}/studies/small/design")
    for key in ("End", "Backspace", "B"):
        dashboard.get_by_label("Name of the set").last.press(key)
    dashboard.get_by_role("button", name="Save").click()
    expect(dashboard.get_by_text("The draft is saved.")).to_be_visible()
    conditions = lab.admin.get("/api/studies/small/definition").json["conditions"]
    assert [each["stimuli"] for each in conditions] == [["set"], ["setB"]]


def test_a_draft_can_be_previewed_and_stays_out_of_the_results(lab, web, new_page):
    lab.study(**fixed_study(), state="draft")
    assert lab.client.get("/s/small").status_code == 403
    taker = Taker(new_page()).begin(f"{web.url}/s/small?preview={lab.preview_key()}")
    expect(taker.page.get_by_text("Preview:")).to_be_visible()
    taker.next()
    assert taker.finished() == "PREVIEW"
    assert (lab.roster(), lab.roster(people="preview")[0]["status"]) == ([], "completed")


MARKUP = "</script><img id=injected src=x>\"'&amp;{{7*7}}"
PAGES = ["/", "/new", "/account", "/accounts", "/missing"] + [
    f"/studies/small{page}"
    for page in (
        "",
        "/participants",
        "/participants/1",
        "/participants/1/trials/0",
        "/models?variants=all",
        "/stimuli",
        "/stimuli/1",
        "/report",
        "/design",
        "/export",
        "/team",
    )
]


@pytest.mark.parametrize("width", [1280, 375])
def test_every_page_fits_is_accessible_and_keeps_markup_as_text(lab, server, dashboard, width):
    lab.study(
        title=MARKUP,
        stimuli=[{"name": MARKUP, "patterns": {MARKUP: DOTS, "=1+1": DOTS[1:]}}],
        conditions=[{"name": MARKUP}, {"name": "$x$"}],
        questionnaire=[{"name": "note", "text": MARKUP}],
    )
    for name in ("<b>a</b>x", "b", "c"):
        lab.enter(name).complete(strokes=[[[1, 2, 3]]]).post("answers", answers={"note": MARKUP})
    lab.exclude("p0001", MARKUP)
    dashboard.set_viewport_size({"width": width, "height": 800})
    for page in PAGES:
        dashboard.goto(server.url + page)
        if page.endswith("report"):
            dashboard.locator(".report").wait_for()
        assert serious_findings(dashboard) == [], page
        assert dashboard.evaluate("document.documentElement.scrollWidth") <= width, page
        assert dashboard.locator("#injected").count() == 0, page
        if page.startswith("/studies"):
            expect(dashboard.locator("h1").first).to_have_text(MARKUP)
