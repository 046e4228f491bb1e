"""An export is one state of the study, and is whole or plainly not there."""

import io
import threading
import zipfile

import pytest

from tests.support.exports import contents, dotlab, exported, rows
from webapp.exporting import package, people
from webapp.exporting.destinations import into_folder


@pytest.fixture
def full_disk(monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    return lambda: monkeypatch.setattr(package, "_describe", fail)


def test_saving_goes_on_during_an_export_and_does_not_show_in_it(each_lab, tmp_path, monkeypatch):
    each_lab.study()
    person = each_lab.enter("first")
    person.put(0)
    original, saved = people.participants_table, []

    def save():
        saved.extend([person.put(1).status_code, each_lab.enter("second").put(0).status_code])

    def save_midway(*arguments):
        (thread := threading.Thread(target=save)).start()
        thread.join()
        return original(*arguments)

    monkeypatch.setattr(people, "participants_table", save_midway)
    folder = exported(each_lab, tmp_path / "out")
    assert saved == [201, 201]
    assert [row["trials_stored"] for row in rows(folder / "participants.csv")] == ["1"]
    assert len(rows(folder / "trials.csv")) == 1


def test_a_failure_leaves_the_earlier_export_or_nothing(varied, tmp_path, full_disk):
    before = contents(exported(varied, tmp_path))
    full_disk()
    for out in (tmp_path, tmp_path / "new", tmp_path / "new.zip"):
        failed = dotlab(varied, "export", "small", "--people=all", "--out", out, fails=True)
        assert "No space left" in failed.stderr
        assert contents(tmp_path) == before
    assert not (tmp_path / "new").exists()


def test_a_zip_stream_that_failed_does_not_open(varied, full_disk):
    full_disk()
    streamed = dotlab(varied, "export", "small", "--out=-", fails=True).stdout_bytes
    assert streamed.startswith(b"PK")
    assert not zipfile.is_zipfile(io.BytesIO(streamed))


def test_a_new_export_replaces_all_of_the_old_one_and_nothing_else(varied, folder, tmp_path):
    exported(varied, tmp_path, "--format=psych-ds")
    (tmp_path / "notes.txt").write_text("mine")
    assert contents(exported(varied, tmp_path)) == contents(folder) | {"notes.txt": b"mine"}
    assert not (tmp_path / "data").exists()


def test_someone_elses_file_is_never_overwritten(varied, tmp_path):
    (tmp_path / "responses.csv").write_text("mine")
    failed = dotlab(varied, "export", "small", "--out", tmp_path, fails=True)
    assert "responses.csv is not from an export" in failed.stderr
    assert contents(tmp_path) == {"responses.csv": b"mine"}


def test_two_exports_cannot_mix_in_one_folder(varied, tmp_path):
    with into_folder(tmp_path):
        failed = dotlab(varied, "export", "small", "--out", tmp_path, fails=True)
    assert "another export is writing" in failed.stderr
