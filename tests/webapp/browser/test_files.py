import re
import zipfile

from playwright.sync_api import expect

from tests.support.browsers import serious_findings
from tests.support.exports import HOSTILE
from tests.webapp.importing import test_outside_tables as outside
from tests.webapp.importing.test_importing import RESPONSES, STIMULI


def as_file(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def test_the_form_asks_what_0_means_and_keeps_its_files_meanwhile(dashboard, tmp_path):
    page = dashboard
    (dots := tmp_path / "dots.csv").write_text("stimulus,x\n")

    def refused(words):
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("alert")).to_contain_text(words)

    page.get_by_role("link", name="Import data").click()
    page.get_by_label("Stimuli").set_input_files(dots)
    tables = [as_file("lasso.csv", outside.FROM_ZERO), as_file("counts.csv", outside.COUNTS)]
    page.get_by_label("Responses").set_input_files(tables)
    refused("no column is named 'y'")
    dots.write_text(outside.STIMULI)
    refused("dots.csv has changed")
    page.get_by_label("Stimuli").set_input_files([])
    page.get_by_label("Stimuli").set_input_files(dots)
    page.get_by_label("A dot without a row").check()
    page.context.set_offline(True)
    refused("cannot be reached")
    page.context.set_offline(False)
    refused("label 0 is in nearly every answer")
    page.get_by_label("Stray label").fill("-1")
    page.get_by_role("button", name="Import").dblclick()
    expect(page.get_by_text("the column 'note' is not used").first).to_be_visible()
    assert page.url.endswith("/studies/lasso")


def test_tables_are_imported_then_exported_and_printed(dashboard):
    page = dashboard

    def upload(responses):
        page.get_by_label("Stimuli").set_input_files(as_file("dots.csv", STIMULI))
        page.get_by_label("Responses").set_input_files(as_file("answers.csv", responses))
        page.get_by_role("button", name="Import").click()

    page.get_by_role("link", name="Import data").click()
    page.get_by_label(re.compile("^Title")).fill(HOSTILE)
    upload(RESPONSES + "late;<i>a;0;1\n")
    expect(page.get_by_role("alert")).to_contain_text("answers.csv, row 11: participant 'late'")
    assert serious_findings(page) == []
    upload(RESPONSES)
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)

    page.get_by_role("link", name="Export", exact=True).click()
    expect(page.get_by_text("3 trials by 3 participants")).to_be_visible()
    assert serious_findings(page) == []
    page.get_by_role("radio", name="Excel").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the data").click()
    archive = zipfile.ZipFile(download.value.path())
    assert "tables.xlsx" in archive.namelist()
    assert "'=1+1,<i>a,1,0,1" in archive.read("responses.csv").decode()

    page.get_by_role("link", name="Open the booklet").click()
    expect(page.locator(".sheet circle")).to_have_count(3)
    assert serious_findings(page) == []
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 2  # the cover and the pattern
