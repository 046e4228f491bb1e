import json
import re
import time
from collections import Counter

import frictionless
import openpyxl
import pandas as pd
import pytest

from analysis.files.datasets import read_export
from analysis.files.tables import read_table
from tests.support.exports import (
    HOSTILE,
    RECRUITER_ID,
    STROKE,
    contents,
    dashboard_scores,
    dotlab,
    exported,
    rows,
)
from webapp.cli.export import FORMATS
from webapp.exporting import codebook, workbook
from webapp.participation.answers import TrialBody
from webapp.participation.entry import DeviceFacts

COUNTED = {f"p{number:04}" for number in range(2, 11)}


def people_in(folder):
    files = [folder / f"{name}.csv" for name in ("responses", "counts", "roles")]
    answered = {row["participant"] for file in files if file.exists() for row in rows(file)}
    assert answered == {row["participant"] for row in rows(folder / "trials.csv")}
    return answered


def test_the_export_holds_exactly_what_was_drawn(lab, tmp_path):
    lab.study(stimuli=[{"name": "given", "patterns": {"007": [[0, 0], [1, 0.5], [5, 5], [-6, 5]]}}])
    lab.enter("abc").put(0, groups=[[3, 2], [0]], strokes=[STROKE], undos=2)
    folder = exported(lab, tmp_path / "out")
    assert (
        folder / "stimuli.csv"
    ).read_text() == "stimulus,dot,x,y\n007,0,0,0\n007,1,1,0.5\n007,2,5,5\n007,3,-6,5\n"
    assert (folder / "responses.csv").read_text().splitlines() == [
        "participant,stimulus,presentation,dot,group",
        *(f"p0001,007,1,{dot},{group}" for dot, group in enumerate([0, 0, 1, 1])),
    ]
    (trial,) = rows(folder / "trials.csv")
    assert (trial["answer"], trial["duration_ms"], trial["undos"]) == ("[[3,2],[0]]", "3000", "2")
    assert abs(pd.Timestamp(trial["saved_at"]).timestamp() - time.time()) < 600
    assert re.fullmatch(r"[\d-]{10}T[\d:]{8}\.\d{3}Z", trial["saved_at"])
    assert json.loads((folder / "strokes.jsonl").read_text())["strokes"] == [STROKE]


def test_everything_that_a_browser_reports_has_a_column():
    elsewhere = {"groups", "count", "roles", "nested_groups", "replies", "strokes", "actions"}
    assert {each.name for each in codebook.MEASURES} == set(TrialBody.__struct_fields__) - elsewhere
    assert {each.name for each in codebook.DEVICE} == set(DeviceFacts.__struct_fields__)


def test_everyone_is_listed_but_only_counted_people_have_answers(folder):
    listed = {row["participant"]: row for row in rows(folder / "participants.csv")}
    assert Counter(row["status"] for row in listed.values()) == {
        "completed": 9,
        "unfinished": 1,
        "withdrawn": 1,
    }
    assert (listed["p0001"]["excluded"], listed["p0001"]["exclusion_reason"]) == (
        "TRUE",
        "+careless",
    )
    assert {name for name, row in listed.items() if row["included"] == "TRUE"} == COUNTED
    assert people_in(folder) == COUNTED
    assert not re.search("p0001|p0011|simulated0", (folder / "strokes.jsonl").read_text())


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("--progress=finished", COUNTED - {"p0010"}),
        ("--progress=unfinished", {"p0010"}),
        ("--with-excluded", COUNTED | {"p0001"}),
        ("--people=simulated", {"simulated0001"}),
        ("--people=all", COUNTED | {"simulated0001"}),
    ],
)
def test_filters(varied, tmp_path, option, expected):
    folder = exported(varied, tmp_path, option)
    assert people_in(folder) == expected
    is_mixed = "simulated0001" in expected
    assert read_export(folder).simulated == is_mixed
    assert ("SIMULATED" in (folder / "codebook.md").read_text()) == is_mixed


def test_recruiters_ids_and_codes_are_only_in_the_payment_list(varied, folder):
    everything = b"".join(contents(folder).values()).lower()
    assert RECRUITER_ID[:20].encode() not in everything
    assert b"secretcode" not in everything
    lines = dotlab(varied, "payments", "small").stdout.splitlines()
    assert [line.split(",")[:2] for line in lines[1:]] == [
        [RECRUITER_ID.format(number), f"p{number:04}"] for number in range(1, 12)
    ]


def test_the_scores_are_the_dashboards(varied, folder):
    expected = dashboard_scores(varied, "small")
    assert {("lasso", "panel"), ("count", "code"), ("roles", "voronoi")} <= expected.keys()
    found = pd.read_csv(folder / "scores.csv", index_col="model")
    for (task, model), scores in expected.items():
        scores[{"count": "count_", "roles": "role_"}.get(task, "") + "judgments"] = scores.pop(
            "judgments"
        )
        assert found.loc[model, list(scores)].to_dict() == pytest.approx(scores)


def test_analysing_the_export_gives_its_scores(varied, folder, tmp_path):
    dotlab(varied, "analyze", folder, "--out", tmp_path)
    ours, theirs = (
        pd.read_csv(each / "scores.csv", index_col="model") for each in (folder, tmp_path)
    )
    pd.testing.assert_frame_equal(ours, theirs.loc[ours.index, ours.columns], check_dtype=False)


def test_agreement_and_consensus(lab, tmp_path):
    lab.study(stimuli=[{"name": "given", "patterns": {"a": [[0, 0], [1, 0], [5, 5], [6, 5]]}}])
    for name, groups in {
        "a": [[0, 2], [1, 3]],
        "b": [[0, 1], [2, 3]],
        "c": [[3, 2], [0, 1]],
    }.items():
        lab.enter(name).put(0, groups=groups)
    folder = exported(lab, tmp_path / "out")
    assert [row["consensus_group"] for row in rows(folder / "consensus.csv")] == list("1122")
    # The three pairs have an ARI of 1, -0.5 and -0.5.
    assert (folder / "agreement.csv").read_text().splitlines()[1] == "a,3,3,2,0.6666666667,0,"


@pytest.mark.parametrize("form", FORMATS)
def test_each_format_is_repeatable_and_reads_back(varied, folder, tmp_path, form, monkeypatch):
    first = contents(exported(varied, tmp_path, "--format", form))
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert contents(exported(varied, tmp_path, "--format", form)) == first
    found, expected = read_export(tmp_path), read_export(folder)
    assert (found.title, found.options.grid, found.people) == (HOSTILE, (80, 80), sorted(COUNTED))
    for ours, theirs in zip(found.patterns, expected.patterns, strict=True):
        assert (ours.name, ours.points.tolist()) == (theirs.name, theirs.points.tolist())
        assert ours.groupings.values.tolist() == theirs.groupings.values.tolist()


@pytest.mark.parametrize("form", FORMATS)
def test_frictionless_accepts_each_format(varied, tmp_path, form):
    report = frictionless.validate(
        exported(varied, tmp_path, "--format", form) / "datapackage.json"
    )
    assert report.flatten(["type", "message"]) == []


@pytest.mark.parametrize("form", FORMATS)
def test_resources_have_only_the_type_that_data_package_2_knows(varied, tmp_path, form):
    described = json.loads(
        (exported(varied, tmp_path, "--format", form) / "datapackage.json").read_text()
    )
    assert {each.get("type") for each in described["resources"]} <= {"table", None}


def test_conditions_are_spelt_alike_in_csv_and_parquet(varied, folder, tmp_path):
    stored = pd.read_parquet(
        exported(varied, tmp_path, "--format=parquet") / "participants.parquet"
    )
    text = pd.read_csv(folder / "participants.csv")
    assert "-lasso" in set(text.condition)
    for column in ("condition", "included", "excluded"):
        assert text[column].tolist() == stored[column].tolist()


def test_a_skipped_model_has_its_cause_in_the_codebook(lab, tmp_path):
    lab.study(stimuli=[{"name": "far", "patterns": {"a": [[0, 0], [1, 1], [99, 9]]}}], grid=[9, 9])
    lab.enter("abc").complete()
    text = (exported(lab, tmp_path / "out") / "codebook.md").read_text()
    assert "all 48 CODE variants were skipped on 1 of 1 pattern" in text


def test_a_study_without_participants_exports(lab, tmp_path):
    folder = exported(lab, tmp_path / "out", slug=lab.study(state="draft"))
    assert frictionless.validate(folder / "datapackage.json").flatten(["message"]) == []
    assert read_export(folder).people == []


def test_psych_ds_rules(varied, tmp_path):
    exported(varied, tmp_path, "--format=psych-ds")
    described = json.loads((tmp_path / "dataset_description.json").read_text())
    assert (described["@type"], described["name"]) == ("Dataset", HOSTILE)
    assert "schema.org" in described["@context"] and described["description"]
    tables = list(tmp_path.rglob("*.csv"))
    assert sorted(tables) == sorted((tmp_path / "data").iterdir())
    for table in tables:
        assert re.fullmatch(r"([a-z]+-[a-zA-Z0-9]+)(_[a-z]+-[a-zA-Z0-9]+)*_data\.csv", table.name)
    headers = [table.read_text("utf-8").partition("\n")[0] for table in tables]  # with any BOM
    columns = {name for header in headers for name in header.split(",")}
    assert sorted(each["name"] for each in described["variableMeasured"]) == sorted(columns)


def test_formulas_and_non_latin_text_stay_text_in_csv(folder):
    for path in folder.glob("*.csv"):
        for cell in (cell for row in rows(path) for cell in row.values()):
            assert (
                not cell.startswith(("=", "+", "@", "-"))
                or cell in ("-lasso", "+careless")
                or float(cell) < 0
            )
    assert (folder / "questionnaire.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    replies = read_table(folder / "questionnaire.csv", ["reply"]).texts("reply")
    assert replies[:2] == ["22", f"{HOSTILE}\nI am [ID]"]


def test_formulas_and_non_latin_text_stay_text_in_excel(varied, tmp_path):
    book = openpyxl.load_workbook(exported(varied, tmp_path, "--format=excel") / "tables.xlsx")
    assert all(cell.data_type != "f" for sheet in book for row in sheet.rows for cell in row)
    assert book["codebook"]["A1"].value == HOSTILE
    assert book["questionnaire"]["C3"].value == f"{HOSTILE}\nI am [ID]"
    assert book["responses"].max_row == len(rows(tmp_path / "responses.csv")) + 1


def test_markup_that_looks_like_excels_own_stays_text(lab, tmp_path):
    lab.study(title="<r><t>a & b</r>")
    book = openpyxl.load_workbook(exported(lab, tmp_path / "out", "--format=excel") / "tables.xlsx")
    assert book["codebook"]["A1"].value.strip() == "<r><t>a & b</r>"


def test_a_table_too_long_for_excel_is_left_out_whole(varied, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "EXCEL_ROWS", 30)
    book = openpyxl.load_workbook(exported(varied, tmp_path, "--format=excel") / "tables.xlsx")
    assert "responses" not in book and "participants" in book
    assert any(str(cell.value).startswith("responses has") for cell in book["codebook"]["A"])
