import io
import os
import sys
import zipfile

import pytest
from sqlalchemy import select, update

from tests.support.exports import RECRUITER_ID, contents, exported
from webapp.storage.models import Event, Trial
from webapp.web import subcommands

DOWNLOAD = "/studies/small/export.zip"


def test_a_viewers_token_downloads_what_the_command_writes(varied, folder, tmp_path):
    with varied.researcher("vera", False, small="viewer").get(DOWNLOAD) as reply:
        assert reply.headers["Content-Disposition"] == "attachment; filename=small-csv.zip"
        assert "Content-Length" not in reply.headers  # it streams
        archive = zipfile.ZipFile(io.BytesIO(reply.data))
        assert reply.data == exported(varied, tmp_path / "small.zip").read_bytes()
    assert {name: archive.read(name) for name in archive.namelist()} == contents(folder)
    with varied.session() as session:
        assert session.scalar(select(Event.action).filter_by(actor="vera")) == "exported the data"


def test_a_mistyped_filter_is_refused(varied):
    reply = varied.researcher().get(f"{DOWNLOAD}?progress=finishers")
    assert (reply.status_code, "finished" in reply.json["error"]) == (400, True)


def test_a_failure_breaks_the_download(lab):
    lab.study()
    lab.enter("abc").put(0)
    with lab.session() as session:
        session.execute(update(Trial).values(answer=b"odd"))
    with lab.researcher().get(DOWNLOAD) as reply:
        if reply.status_code != 500:  # some bytes were sent before it failed
            with pytest.raises(subcommands.CommandFailed):
                reply.get_data()


def test_the_command_is_ended_when_the_client_leaves(varied, monkeypatch):
    started, popen = [], subcommands.subprocess.Popen
    # A small real export can finish by itself first.
    endless = [sys.executable, "-uc", "import time; print('x' * 9999); time.sleep(600)"]
    monkeypatch.setattr(
        subcommands.subprocess,
        "Popen",
        lambda _, **options: started.append(popen(endless, **options)) or started[0],
    )
    with varied.researcher().get(DOWNLOAD):
        assert os.getpriority(os.PRIO_PROCESS, started[0].pid) >= 15
    assert started[0].returncode not in (None, 0)


def test_the_payment_list_is_for_editors(varied):
    address = "/studies/small/payments.csv"
    assert varied.researcher("vera", False, small="viewer").get(address).status_code == 403
    assert (
        RECRUITER_ID.format(1) in varied.researcher("ed", False, small="editor").get(address).text
    )
