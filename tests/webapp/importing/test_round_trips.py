"""Whatever a study holds, its export imports again, whole."""

import json
import zlib
from itertools import count

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from sqlalchemy import func, select, update

from analysis.files.datasets import read_dataset, read_export
from tests.support.exports import STROKE, contents, dotlab, exported, fill_varied_study, rows
from webapp.cli.export import FORMATS
from webapp.definition import parse_definition
from webapp.exporting import results
from webapp.storage.models import Participant, Trial
from webapp.studies.lifecycle import find_study, revise

DOTS = [[0, 0], [1, 1], [5, 9], [6, 9]]
AWKWARD = [
    *"#%'\"=+-@,;| \uffff\ufffe\ufeff\u2028\x80\x85\xa0é田😀",
    *("e\u0301", "//", "NA", "stimulus", "check-1", "@v2", "007", "a" * 190),
]
names = (
    st.lists(st.sampled_from(AWKWARD) | st.characters(min_codepoint=128, codec="utf-8"), max_size=3)
    .map(lambda pieces: "".join(pieces)[:200].strip())
    .filter(bool)
)
replies = st.lists(st.sampled_from([*AWKWARD, *"\t\r\n"]), max_size=4).map("".join)
slugs = (f"study-{number}" for number in count())


def assert_comes_back(lab, folder, slug="small", form="csv"):
    """Return the folder of the original's export."""
    before, copy = exported(lab, folder / "before", slug=slug), next(slugs)
    dotlab(
        lab, "import", exported(lab, folder / "a.zip", "--format", form, slug=slug), "--slug", copy
    )
    after, wanted = contents(exported(lab, folder / "after", slug=copy)), contents(before)
    assert after | {"datapackage.json": ""} == wanted | {"datapackage.json": ""}
    return before


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(names, min_size=2, max_size=2, unique=True), replies, st.sampled_from(FORMATS))
@example(["\uffff", "# a"], "#", "csv")
@example(["é", "e\u0301"], "\ufeff田", "psych-ds")
@example(["'+cue", "+cue"], "=1\r\n", "excel")
@example(["a" * 200, "check-1"], "", "parquet")
def test_any_names_and_replies_come_back(lab, tmp_path, monkeypatch, two, reply, form):
    monkeypatch.setattr(results, "result_tables", lambda dataset: [])  # they are not imported
    first, second = two
    slug = lab.study(
        next(slugs),
        title=first,
        stimuli=[
            {"name": first, "patterns": dict.fromkeys(two, DOTS)},
            {"name": second, "generator": "random", "dots": [4]},
        ],
        conditions=[{"name": name} for name in two],
        attention={"checks": 1},
        questionnaire=[{"name": "reply", "text": first}],
    )
    for name in ("one", "two"):
        person = lab.enter(name, slug).complete()
        assert person.post("answers", answers={"reply": reply}).status_code < 300
    assert_comes_back(lab, tmp_path / slug, slug, form)


def three_versions(lab):
    """The third goes back to the first's dots."""

    def version(x, condition, checks, **more):
        stimuli = [
            {"name": condition, "patterns": {"a": [[0, 0], [1, 1], [x, 9]]}},
            {"name": "made", "generator": "random", "dots": [5], "seed": x},
        ]
        conditions = [{"name": condition, "stimuli": [condition, "made"]}]
        return {
            "stimuli": stimuli,
            "conditions": conditions,
            "attention": {"checks": checks},
        } | more

    lab.study(**version(5, "old", 2))
    lab.enter("early").complete()
    for name, later in {
        "late": version(6, "new", 0),
        "last": version(5, "new", 1, sample=2),
    }.items():
        with lab.session():
            revise(find_study("small"), parse_definition({"title": name} | later))
        lab.enter(name).complete()


def test_everyone_keeps_the_version_that_they_took(each_lab, tmp_path):
    three_versions(each_lab)
    before = assert_comes_back(each_lab, tmp_path)
    assert [row["version"] for row in rows(before / "participants.csv")] == ["1", "2", "3"]
    versions = json.loads((before / "study.json").read_text())["versions"]
    assert [(each["counted_with"], each["stimuli"][0]) for each in versions] == [
        (1, "a"),
        (1, "a@v2"),
        (3, "a"),
    ]


def test_versions_are_worked_out_where_an_older_export_does_not_list_their_stimuli(lab, tmp_path):
    three_versions(lab)
    path = exported(lab, tmp_path / "before") / "study.json"
    described = json.loads(path.read_text())
    shown = [each.pop("stimuli") for each in described["versions"]]
    path.write_text(json.dumps(described))
    with (path.parent / "stimuli.csv").open("a") as table:
        table.write("by hand,0,1,1\n")
    dotlab(lab, "import", path.parent, "--slug=again")
    again = json.loads((exported(lab, tmp_path / "after", slug="again") / "study.json").read_text())
    assert [each["stimuli"] for each in again["versions"]] == [*shown[:2], [*shown[2], "by hand"]]
    for page in ("", "/design", "/stimuli"):
        assert lab.researcher().get(f"/studies/again{page}").status_code == 200


def test_spoilt_trials_and_checks_come_back(each_lab, tmp_path):
    each_lab.study(exposure_ms=200, attention={"checks": 1})
    each_lab.enter("fine").complete(reloads=2)
    each_lab.enter("hidden").complete(spoilt="hidden", groups=None)
    each_lab.enter("mistimed").complete(spoilt="mistimed", strokes=[STROKE])
    before = assert_comes_back(each_lab, tmp_path)
    columns = ("participant", "spoilt", "reloads", "answer", "check_passed")
    checks = [row for row in rows(before / "trials.csv") if row["is_check"] == "TRUE"]
    assert [[row[name] for name in columns] for row in checks] == [
        ["p0001", "", "2", "[[0,1]]", "FALSE"],
        ["p0002", "hidden", "", "", ""],
        ["p0003", "mistimed", "", "[[0,1]]", ""],
    ]
    assert read_export(before).people == ["p0001"]


@pytest.mark.parametrize(
    "body",
    [zlib.compress(b'{"groups":[],"x":%b}' % (b"[" * 20_000 + b"]" * 20_000)), b"damaged"],
    ids=["deep", "damaged"],
)
def test_a_body_that_cannot_be_decoded_spoils_nothing_else(each_lab, tmp_path, body):
    each_lab.study()
    each_lab.enter("abc").complete()
    with each_lab.session() as session:
        session.execute(update(Trial).filter_by(position=1).values(body=body))
    trials = rows(assert_comes_back(each_lab, tmp_path) / "trials.csv")
    assert [row["answer"] for row in trials] == ["[[0,1]]"] * 4
    assert [row["duration_ms"] for row in trials] == ["3000", "", "3000", "3000"]


def test_a_filtered_export_counts_only_the_trials_that_it_brings(each_lab, tmp_path):
    fill_varied_study(each_lab)
    folder = exported(each_lab, tmp_path / "out", "--progress=unfinished")
    told = dotlab(each_lab, "import", folder, "--slug=part").stderr
    assert "left out the answers of 9 participants" in told
    with each_lab.session() as session:
        own = (
            select(func.count(Trial.id)).join(Participant).filter_by(study_id=find_study("part").id)
        )
        assert session.scalar(own) == 2
    listed = each_lab.roster("part")
    assert sum(each["trials"] for each in listed) == 2
    assert sum(each["status"] == "completed" for each in listed) == 9


def test_someone_who_owed_an_answer_stays_unfinished(each_lab, tmp_path):
    each_lab.study(questionnaire=[{"name": "age", "text": "Age?", "required": True}])
    each_lab.enter("abc").complete()
    (row,) = rows(assert_comes_back(each_lab, tmp_path) / "participants.csv")
    assert (row["status"], row["trials_stored"]) == ("unfinished", "4")


def test_an_exports_0_is_a_stray_however_common_also_as_two_tables(lab, tmp_path):
    lab.study(stimuli=[{"name": "given", "patterns": {"a": DOTS}}])
    for name in "abcd":
        lab.enter(name).complete()
    folder = exported(lab, tmp_path / "out")
    apart = read_dataset(folder / "stimuli.csv", folder / "responses.csv")
    for dataset in (read_export(folder), apart):
        assert dataset.patterns[0].groupings.values.tolist() == [[1, 1, 0, 0]] * 4
