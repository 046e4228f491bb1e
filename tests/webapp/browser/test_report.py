import zipfile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.browsers import serious_findings

WORDS = """() => {
    const report = document.querySelector(".report").cloneNode(true);
    for (const each of report.querySelectorAll(".download, .files")) each.remove();
    return report.textContent;
}"""


def assert_readable(page):
    figures = page.locator(".report img").evaluate_all("all => all.map(each => each.naturalWidth)")
    assert figures
    assert all(figures)
    page.locator("details").evaluate_all("all => all.forEach(each => { each.open = true; })")
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_dashboard_and_the_command_give_one_report(lab, server, dashboard, new_page, tmp_path):
    lab.study()
    rng = np.random.default_rng(0)
    for number in range(6):
        lab.enter(f"person{number}").complete(groups=[rng.permutation(4)[:3].tolist()])
    lab.catch_up()
    dashboard.goto(f"{server.url}/studies/small/report")
    expect(dashboard.locator("#report-agreement img")).to_be_visible()

    lab.run("export", "small", "--out", tmp_path / "export")
    lab.run("analyze", tmp_path / "export", "--out", tmp_path / "report")
    page = new_page()
    page.goto((tmp_path / "report/report.html").as_uri())
    assert page.evaluate(WORDS).split() == dashboard.evaluate(WORDS).split()
    exported, analysed = (pd.read_csv(tmp_path / f"{n}/scores.csv") for n in ("export", "report"))
    assert analysed.best_ari.tolist() == pytest.approx(exported.best_ari.tolist())
    assert_readable(dashboard)
    assert_readable(page)


def test_the_dashboard_gives_the_files_that_the_command_writes(lab, server, dashboard, tmp_path):
    sets = [
        {"name": name, "generator": "random", "dots": [6], "count": 3, "factors": {"kind": name}}
        for name in ("near", "far")
    ]
    lab.study(stimuli=sets, models=["code", "voronoi"])
    rng = np.random.default_rng(0)
    for number in range(6):
        lab.enter(f"person{number}").complete(groups=[rng.permutation(6)[:3].tolist()])
    lab.catch_up()
    lab.run("export", "small", "--out", tmp_path / "export")
    lab.run("analyze", tmp_path / "export", "--out", folder := tmp_path / "report")
    written = {str(each.relative_to(folder)): each.read_bytes() for each in folder.rglob("[!.]*.*")}

    def downloaded(name):
        with dashboard.expect_download() as download:
            dashboard.get_by_role("link", name=name, exact=True).first.click()
        return download.value.path()

    dashboard.goto(f"{server.url}/studies/small/report")
    with zipfile.ZipFile(downloaded("Download the report")) as whole:
        assert sorted(whole.namelist()) == sorted(written)
        assert [name for name in written if whole.read(name) != written[name]] == []
    assert downloaded("Methods paragraph").read_bytes() == written["methods.txt"]
    for path in "tables/judgments.csv", "figures/scores.pdf":
        assert downloaded(f"Download {path}").read_bytes() == written[path]
    offered = dashboard.locator("a.download").evaluate_all("all => all.map(a => a.ariaLabel)")
    assert {each.removeprefix("Download ") for each in offered} == {
        name for name in written if "/" in name
    }
