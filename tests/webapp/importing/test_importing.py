import io
import json
import shutil
import threading

import pytest
from sqlalchemy import func, select, update

from analysis.files.datasets import read_export
from tests.support.exports import (
    HOSTILE,
    contents,
    dashboard_scores,
    dotlab,
    exported,
    fill_varied_study,
    rows,
)
from tests.support.lab import Lab
from webapp.importing import storing
from webapp.settings import Settings
from webapp.storage import Base
from webapp.storage.models import Participant, Study, Trial

STIMULI = "stimulus,dot,x,y\n<i>a,0,0,0\n<i>a,1,1,0\n<i>a,2,5,5\n"
RESPONSES = "participant;stimulus;dot;group\n" + "".join(
    f"{who};<i>a;{dot};{group}\n"
    for who in ("=1+1", "007", "p0007")
    for dot, group in enumerate("aab")
)
DESCRIBING = ("participants.csv", "datapackage.json")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The varied study's export, and its dashboard's scores."""
    with Lab(Settings(tmp_path_factory.mktemp("data"))) as lab:
        fill_varied_study(lab)
        return exported(lab, tmp_path_factory.mktemp("export")), dashboard_scores(lab, "small")


@pytest.fixture
def tables(tmp_path):
    folder = tmp_path / "Études 2"
    folder.mkdir()
    (folder / "stimuli.csv").write_text(STIMULI)
    (folder / "responses.csv").write_text(RESPONSES)
    return folder


def row_counts(lab):
    with lab.session() as session:
        tables = [each for name, each in Base.metadata.tables.items() if name != "settings"]
        return {
            each.name: session.scalar(select(func.count()).select_from(each)) for each in tables
        }


def test_an_export_comes_back_with_the_same_data_and_scores(each_lab, original, tmp_path):
    folder, scores = original
    assert dotlab(each_lab, "import", folder, "--slug=small").stdout == "small\n"
    found = dashboard_scores(each_lab, "small")
    assert found == {key: pytest.approx(row) for key, row in scores.items()}
    again, before = contents(exported(each_lab, tmp_path / "again")), contents(folder)
    changed = {name for name in before if again[name] != before[name]}
    assert changed <= {"participants.csv", "datapackage.json"}
    listed = rows(folder / "participants.csv")
    listed[0]["trials_stored"] = "0"  # excluded, so their trials were not exported
    assert rows(tmp_path / "again" / "participants.csv") == listed
    (study,) = each_lab.researcher().get("/api/studies").json["studies"]
    assert (study["title"], study["state"]) == (HOSTILE, "closed")


@pytest.mark.parametrize("form", ["parquet", "psych-ds"])
def test_other_formats_come_back_too(lab, original, tmp_path, form):
    dotlab(lab, "import", original[0], "--slug=small")
    dotlab(lab, "import", exported(lab, tmp_path / "out.zip", "--format", form), "--slug=again")
    again, before = contents(exported(lab, tmp_path / "again", slug="again")), contents(original[0])
    assert all(again[name] == before[name] for name in before if name not in DESCRIBING)


def test_outside_tables_become_a_study_whose_pages_keep_text_as_text(lab, tables, tmp_path):
    assert dotlab(lab, "import", tables, "--grid=20x20").stdout == "etudes-2\n"
    assert dotlab(lab, "import", tables).stdout == "etudes-2-2\n"
    dataset = read_export(exported(lab, tmp_path / "out", slug="etudes-2"))
    assert (dataset.people, dataset.options.grid) == (["007", "=1+1", "p0007"], (20, 20))
    assert dataset.patterns[0].groupings.values.tolist() == [[1, 1, 0]] * 3
    lab.catch_up()
    for page in ("", "/stimuli", "/participants/1", "/participants/1/trials/0", "/booklet?key"):
        reply = lab.researcher().get(f"/studies/etudes-2{page}")
        assert (reply.status_code, "<i>a" in reply.text) == (200, False)


def test_a_reopened_import_gives_newcomers_new_pseudonyms(lab, tables, tmp_path):
    dotlab(lab, "import", tables, "--slug=small")
    lab.researcher().put("/api/studies/small/state", json={"state": "open"})
    for number in range(5):
        lab.enter(f"new-{number}").complete()
    listed = rows(exported(lab, tmp_path / "out") / "participants.csv")
    assert len({row["participant"] for row in listed}) == 8


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("strokes.jsonl", '"p0010"', '"p0003"', "must stay sorted"),
        ("strokes.jsonl", "[9,9,33.5]", "[9,9]", "strokes are not valid"),
        ("trials.csv", '"[[2,3,4],[0,1]]"', '"[[2,3],[0,1]]"', "differs from the responses"),
        ("participants.csv", "p0010,real", "p0010,robot", "row 11: kind 'robot' is not one of"),
        ("participants.csv", "Z,0,", "Z,many,", "row 2: resumes 'many' is not a valid integer"),
        ("study.json", '"task": "lasso"', '"task": 3', "study.json"),
        (
            "datapackage.json",
            '"parameters": {',
            '"parameters": {"cohesion": {"a": 1}',
            "not usable",
        ),
    ],
)
def test_a_failed_import_leaves_nothing(
    lab, original, tmp_path, monkeypatch, name, old, new, cause
):
    monkeypatch.setattr(storing, "BATCH_ROWS", 5)
    path = shutil.copytree(original[0], tmp_path / "copy") / name
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    before = row_counts(lab)
    assert cause in dotlab(lab, "import", path.parent, fails=True).stderr
    assert row_counts(lab) == before


def test_a_taken_name_is_refused_and_its_study_kept(lab, tables):
    lab.study()
    before = row_counts(lab)
    assert "is taken" in dotlab(lab, "import", tables, "--slug=small", fails=True).stderr
    assert row_counts(lab) == before


def test_other_studies_keep_saving_between_batches(each_lab, tables, monkeypatch):
    each_lab.study()
    person, store, saved = each_lab.enter("abc"), storing._store, []

    def save_first(*arguments):
        thread = threading.Thread(target=lambda: saved.append(person.put(len(saved)).status_code))
        thread.start()
        thread.join()
        store(*arguments)

    monkeypatch.setattr(storing, "BATCH_ROWS", 1)
    monkeypatch.setattr(storing, "_store", save_first)
    dotlab(each_lab, "import", tables)
    assert saved == [201] * 3


def test_what_a_killed_import_left_is_removed_by_the_next(lab, tables):
    dotlab(lab, "import", tables)
    with lab.session() as session:
        session.execute(update(Study).values(slug=f"{storing.HIDDEN}killed", created_at=0))
    dotlab(lab, "import", tables)
    counts = row_counts(lab)
    assert [counts[each.__tablename__] for each in (Study, Participant, Trial)] == [1, 3, 3]


def test_an_upload_belongs_to_its_sender_and_errors_name_their_file(lab):
    def upload(responses):
        files = {
            "stimuli": (io.BytesIO(STIMULI.encode()), "../dots.csv"),
            "responses": (io.BytesIO(responses.encode("utf-16")), "Données.txt"),
        }
        return client.post("/import", data=files | {"title": "--help"})

    client = lab.researcher("ada", is_admin=False)
    refused = upload(RESPONSES + "x;b;0;1\n")
    assert refused.status_code == 422
    assert refused.json["error"] == "Données.txt, row 11: stimulus 'b' is not among the stimuli"
    assert client.post("/import").status_code == 422
    assert upload(RESPONSES).json == {"slug": "help"}
    assert client.get("/studies/help/payments.csv").status_code == 200


def test_the_reference_people_import_whole(lab, reference_data):
    dotlab(lab, "import", reference_data / "people")
    listed = json.loads(lab.researcher().get("/api/studies/people/participants").data)[
        "participants"
    ]
    assert (len(listed), sum(each["trials"] for each in listed)) == (43, 2408)
    assert {each["status"] for each in listed} == {"completed"}
