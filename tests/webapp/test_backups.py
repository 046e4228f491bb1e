import pytest

from tests.support.crowds import Crowd
from tests.support.lab import Lab
from tests.support.servers import Server, wait_until
from webapp.settings import Settings


def exported(lab, folder):
    lab.run("export", "small", "--out", folder)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def fill(lab):
    lab.study(questionnaire=[{"name": "note", "text": "Anything else?"}])
    for name in ("a", "b", "c"):
        person = lab.enter(name).complete(strokes=[[[0.1, 2, 3]]])
        person.post("answers", answers={"note": "naïve 点"})
    lab.exclude("p0002")
    lab.enter("unfinished").put(0)
    lab.catch_up()


def test_a_restored_backup_gives_an_identical_export(each_lab, tmp_path):
    fill(each_lab)
    each_lab.run("backup", tmp_path / "backup")
    assert (tmp_path / "backup").stat().st_mode & 0o077 == 0
    assert "exists already" in each_lab.run("backup", tmp_path / "backup", status=1).output
    assert "use an empty one" in each_lab.run("restore", tmp_path / "backup", status=1).output
    with Lab(Settings(tmp_path / "restored")) as restored:
        restored.run("restore", tmp_path / "backup")
        assert exported(restored, tmp_path / "after") == exported(each_lab, tmp_path / "before")


def test_a_study_goes_on_after_a_move_to_postgresql(lab, postgresql, tmp_path):
    fill(lab)
    before = exported(lab, tmp_path / "before")
    with Server(lab.settings) as server:
        wait_until(lambda: lab.client.get("/health").json["worker"] == "ok")
        lab.close()
        assert "stop it first" in lab.run("move", postgresql, status=1).output
        server.kill()
    lab.run("move", postgresql)
    with Lab(Settings(tmp_path, postgresql)) as moved:
        assert exported(moved, tmp_path / "after") == before
        assert moved.enter("unfinished").entry["next_trial"] == 1
        moved.enter("newcomer").complete()
        assert moved.roster()[-1]["pseudonym"] == "p0005"


def test_a_backup_during_a_study_holds_what_was_acknowledged_and_stops_no_save(lab, web, tmp_path):
    lab.study(repeats={"presentations": 10})
    crowd = Crowd([web.url], 8)
    wait_until(lambda: len(crowd.acknowledged) > 40)
    acknowledged = len(crowd.acknowledged)
    lab.run("backup", tmp_path / "backup")
    crowd.wait()
    assert set(crowd.statuses) == {200, 201}
    with Lab(Settings(tmp_path / "restored")) as restored:
        restored.run("restore", tmp_path / "backup")
        assert len(restored.stored_trials()) >= acknowledged


@pytest.mark.parametrize("keep", [0, 100, 50_000])
def test_a_cut_off_backup_is_refused(lab, tmp_path, keep):
    lab.run("backup", tmp_path / "whole")
    (tmp_path / "cut").write_bytes((tmp_path / "whole").read_bytes()[:keep])
    assert "not a dotlab backup" in lab.run("restore", tmp_path / "cut", status=1).output
