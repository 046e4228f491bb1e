"""What is withdrawn or deleted is gone: from results, from the log and from the files' bytes."""

import random
import re
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
import requests
from sqlalchemy import event, func, select, update

import grouping
from grouping.cohesion.weights import shipped
from tests.support.lab import SMALL_STUDY
from tests.support.servers import Server, wait_until
from webapp.definition import parse_definition
from webapp.erasure import deletion, withdrawal
from webapp.jobs import BACKGROUND
from webapp.jobs.running import huey_for, run_next
from webapp.results import fits, predictions, reports
from webapp.results.selection import Selection
from webapp.storage import Base, db, gradual, scrubbing
from webapp.storage.models import Draft, Event, Job, Participant, StoredPrediction, Study, Trial
from webapp.studies import lifecycle

ASKING = {"questionnaire": [{"name": "note", "text": "Anything else?"}]}
SECRET = "I live at 12 Quince Lane"
OTHER_DOTS = [SMALL_STUDY["stimuli"][0] | {"seed": 99}]


def withdraw(person):
    assert person.post("withdrawal", secret=person.entry["withdrawal_secret"]).status_code == 200


def confide(lab, name="leaver", text=SECRET):
    person = lab.enter(name).complete()
    assert person.post("answers", answers={"note": text}).status_code == 200
    return person


def folder_bytes(lab):
    """Read by another process: closing a file here would drop this one's SQLite locks."""
    return subprocess.check_output(["cat", *lab.settings.data.iterdir()])


def count(lab, table):
    with lab.session() as session:
        return session.scalar(select(func.count()).select_from(table))


def all_rows(lab):
    with lab.session() as session:
        return repr([session.execute(select(each)).all() for each in Base.metadata.sorted_tables])


def delete(lab, slug="small"):
    with lab.session():
        deletion.delete_study(lifecycle.find_study(slug))


@pytest.fixture
def quick_fit(monkeypatch):
    """A fit whose weights tell how many people it had."""

    def summarise(dataset):
        people = [{"name": name} for name in dataset.people]
        return {"weights": dict(shipped(), fitted_to=str(len(people))), "people": people}

    monkeypatch.setattr("analysis.fitting.fit", lambda model, dataset, on_progress: dataset)
    monkeypatch.setattr("analysis.fitting.summarise", summarise)


@pytest.mark.parametrize(
    ("module", "start"),
    [
        (reports, reports.report_job),
        (fits, lambda study, chosen: fits.start_fit(study, "cohesion", chosen)),
    ],
)
def test_a_job_that_runs_during_a_withdrawal_writes_nothing_and_runs_again(
    each_lab, quick_fit, monkeypatch, module, start
):
    each_lab.study()
    leaver, *_ = [each_lab.enter(name).complete() for name in "abc"]
    each_lab.catch_up()
    load, loaded = module.load_dataset, []

    def load_then_withdraw(*arguments):
        loaded.append(load(*arguments))
        if len(loaded) == 1:
            with each_lab.app.app_context():
                withdraw(leaver)
        return loaded[-1]

    monkeypatch.setattr(module, "load_dataset", load_then_withdraw)
    result = select(Job.result).where(Job.stamp != "")
    with each_lab.session() as session:
        start(lifecycle.find_study("small"), Selection())
        assert run_next(huey_for(each_lab.app, BACKGROUND))
        assert session.scalars(result).one() is None
    each_lab.catch_up()
    assert [each.people for each in loaded] == [["p0001", "p0002", "p0003"], ["p0002", "p0003"]]
    with each_lab.session() as session:
        assert session.scalars(result).one()
        assert "p0001" not in str(session.scalars(result).one())


def test_weights_go_with_someone_they_were_fitted_to_and_with_nobody_else(each_lab, quick_fit):
    def in_use():
        with each_lab.session():
            study = lifecycle.find_study("small")
            return bool(study.parameters), bool(
                fits.latest_fit(study, "cohesion", Selection()).result
            )

    each_lab.study()
    fitted, _ = [each_lab.enter(name).complete() for name in "ab"]
    with each_lab.session():
        fits.start_fit(lifecycle.find_study("small"), "cohesion", Selection())
    each_lab.catch_up()
    with each_lab.session():
        study = lifecycle.find_study("small")
        lifecycle.use_weights(
            study, "cohesion", fits.latest_fit(study, "cohesion", Selection()).result["weights"]
        )
    each_lab.catch_up()
    withdraw(each_lab.enter("later").complete())
    assert in_use() == (True, True)
    withdraw(fitted)
    assert in_use() == (False, False)
    assert "went back to the shipped weights" in all_rows(each_lab)
    each_lab.catch_up()
    assert each_lab.scores()["cohesion"]["judgments"] == 4
    assert count(each_lab, StoredPrediction) == 4 * len(grouping.names())


def test_drafts_and_reasons_for_exclusion_go_too(each_lab):
    each_lab.study(**ASKING)
    leaver, _ = confide(each_lab), confide(each_lab, "stayer", "nothing")
    each_lab.exclude("p0001", f"wrote {SECRET}")
    each_lab.exclude("p0002", "too quick")
    with each_lab.session() as session:
        for person in session.scalars(select(Participant.id)).all():
            session.add(Draft(participant_id=person, position=0, body=b"{}"))
    withdraw(leaver)
    assert SECRET not in all_rows(each_lab)
    assert all_rows(each_lab).count("too quick") == 2
    assert count(each_lab, Draft) == 1


@pytest.mark.parametrize("how", ["withdrawal", "deletion"])
def test_free_text_leaves_the_data_folder_at_once(lab, server, how):
    lab.study(**ASKING)
    leaver = confide(lab)
    assert SECRET.encode() in folder_bytes(lab)
    withdraw(leaver) if how == "withdrawal" else delete(lab)
    wait_until(lambda: SECRET.encode() not in folder_bytes(lab), 30)


def test_it_needs_no_worker_and_waits_for_no_long_reader(lab):
    lab.study(**ASKING)
    first, second = confide(lab), confide(lab, "second", "Call me on 555 0100")
    withdraw(first)
    assert SECRET.encode() not in folder_bytes(lab)
    with closing(sqlite3.connect(lab.settings.url.database)) as export:
        export.execute("BEGIN")
        export.execute("SELECT * FROM participants").fetchall()
        withdraw(second)
        lab.catch_up()
        lab.enter("newcomer").complete()
        assert b"555 0100" in folder_bytes(lab)
    lab.catch_up()
    assert b"555 0100" not in folder_bytes(lab)


@pytest.mark.parametrize("when", ["lull", "stop"])
def test_no_copy_stays_in_a_page_that_the_row_was_moved_from(lab, monkeypatch, when):
    def traces():
        return {int(each) for each in re.findall(rb"SECRET(\d+)\.", folder_bytes(lab))}

    lab.study(**ASKING)
    lab.enter("first")
    rng, model = random.Random(0), lab.participant("first")
    with lab.session() as session:
        shared = {"study_id": model.study_id, "version_id": model.version_id, "kind": "real"}
        shared["task"] = model.task
        for number in range(2, 1500):
            own = {"number": number, "pseudonym": f"p{number}", "trial_count": 4, "plan": b"." * 99}
            session.add(Participant(**shared, **own))
            earlier = number - rng.randrange(30)
            answers = {"note": f"SECRET{earlier}." + "z" * rng.randrange(300)}
            session.execute(update(Participant).filter_by(number=earlier).values(answers=answers))
        session.execute(update(Participant).values(answers={}))
        withdrawal.erase(session.get_one(Participant, model.id))
    assert traces(), "overwriting in place was enough, so this test shows nothing"
    if when == "lull":
        lab.catch_up()
        assert traces()
        monkeypatch.setattr(scrubbing, "LULL_SECONDS", 0)
        lab.catch_up()
    else:
        with Server(lab.settings, "--jobs", "0") as server:
            requests.get(f"{server.url}/health")
            server.process.send_signal(signal.SIGTERM)
            assert server.wait() == 0
    assert traces() == set()


def test_a_deleted_study_leaves_nothing_and_takes_nothing_from_its_twin(each_lab):
    each_lab.study()
    each_lab.enter("a").complete()
    scene = {"model": "code", "points": [[0, 0], [1, 1], [9, 9]], "frame": [[0, 0], [9, 9]]}
    assert (
        each_lab.admin.post("/explorer/scene", json=scene | {"study": "small"}).status_code == 202
    )
    each_lab.catch_up()
    each_lab.study("twin")
    each_lab.catch_up()
    delete(each_lab)
    assert count(each_lab, StoredPrediction) == 4 * len(grouping.names())
    each_lab.enter("b", "twin").complete()
    each_lab.catch_up()
    assert each_lab.scores("twin")["code"]["judgments"] == 4
    delete(each_lab, "twin")
    left = {each.name for each in Base.metadata.sorted_tables if count(each_lab, each)}
    assert left == {"settings", "users", "api_tokens", "events"}
    with each_lab.session() as session:
        assert session.scalars(select(Event.detail).filter_by(action="deleted a study")).all() == [
            "small",
            "twin",
        ]


def test_a_replaced_draft_keeps_only_its_present_predictions(each_lab, monkeypatch):
    def replace(**changes):
        with each_lab.session() as session:
            lifecycle.revise(lifecycle.find_study("small"), parse_definition(SMALL_STUDY | changes))
        each_lab.catch_up()
        with each_lab.session() as session:
            return set(session.scalars(select(StoredPrediction.key)))

    each_lab.study(state="draft")
    first, second = replace(), replace(stimuli=OTHER_DOTS)
    assert len(first) == len(second)
    assert first.isdisjoint(second)
    monkeypatch.setattr(grouping, "predict_each", None)  # the same dots are not computed again
    assert replace(stimuli=OTHER_DOTS, title="Renamed") == second


def test_the_job_of_a_replaced_draft_spares_the_new_drafts_predictions(each_lab, monkeypatch):
    each_lab.study(state="draft")
    compute = predictions.ensure_predictions

    def replace_meanwhile(*arguments):
        monkeypatch.undo()
        with each_lab.session():
            on_grid = parse_definition(SMALL_STUDY | {"grid": [80, 80]})
            lifecycle.revise(lifecycle.find_study("small"), on_grid)
        each_lab.catch_up()
        return compute(*arguments)

    monkeypatch.setattr(predictions, "ensure_predictions", replace_meanwhile)
    each_lab.catch_up()
    assert count(each_lab, StoredPrediction) == 4 * len(grouping.names())


def test_others_save_while_a_study_is_deleted_and_a_cut_off_deletion_ends(each_lab, monkeypatch):
    for slug in ("small", "other"):
        each_lab.study(slug)
    for name in range(10):
        each_lab.enter(str(name)).complete()
    saver, left = each_lab.enter("saver", "other"), []
    monkeypatch.setattr(gradual, "FIRST_ROWS", 5)
    monkeypatch.setattr(gradual, "MOST_ROWS", 5)

    def save_between_commits(_session):
        with each_lab.app.app_context():
            left.append(count(each_lab, Trial) - len(left))
            assert saver.put(len(left) - 1).status_code == 201
        if len(left) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), each_lab.app.app_context():
        event.listen(db.session(), "after_commit", save_between_commits)
        deletion.delete_study(lifecycle.find_study("small"))
    assert left == [40, 35, 30, 25]
    assert [each["slug"] for each in each_lab.admin.get("/api/studies").json["studies"]] == [
        "other"
    ]
    with each_lab.session() as session:
        earlier = Study.created_at - deletion.RESUME_DELETION_SECONDS
        session.execute(update(Study).values(created_at=earlier))
    each_lab.catch_up()
    assert (count(each_lab, Study), count(each_lab, Trial)) == (1, 4)
