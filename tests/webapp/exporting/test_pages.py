import io
import zipfile

import pytest
import requests
from sqlalchemy import select, update

from tests.support.exports import RECRUITER_ID, contents, exported
from tests.support.servers import Server, after, wait_until
from webapp.storage.models import Event, Job, Trial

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


def test_a_failure_is_told_or_breaks_the_download(lab):
    lab.study()
    lab.enter("abc").put(0)
    with lab.session() as session:
        session.execute(update(Trial).values(answer=b"odd"))
    with lab.researcher().get(DOWNLOAD) as reply:
        assert (reply.status_code, reply.json["code"]) == (500, "export_failed")
    with (
        Server(lab.settings, "--jobs=0", program=exporting("time.sleep(1); 1 / 0")) as server,
        pytest.raises(requests.exceptions.ChunkedEncodingError),
    ):
        requests.get(server.url + DOWNLOAD, headers=bearer(lab), timeout=120)


def exporting(then):
    """A server whose exports write a file and then run this Python, again and again."""
    return after(f"""
import os, time
from webapp.exporting import downloads
def export_study(study, scope, form, destination, actor):
    while True:
        destination.write(os.urandom(8).hex(), os.urandom(9999).hex())
        {then}
downloads.export_study = export_study""")


def bearer(lab):
    return {"Authorization": f"Bearer {lab.user()}"}


def test_an_export_is_ended_when_its_client_leaves(lab, tmp_path):
    lab.study()
    beat = tmp_path / "beat"
    program = exporting(f"open({str(beat)!r}, 'w').write(str(os.nice(0))); time.sleep(0.1)")
    with Server(lab.settings, "--jobs=0", program=program) as server:
        with requests.get(server.url + DOWNLOAD, headers=bearer(lab), stream=True, timeout=120):
            assert int(wait_until(lambda: beat.exists() and beat.read_text())) >= 10
        wait_until(lambda: "CancelExecution" in server.log)
    with lab.session() as session:
        assert session.scalars(select(Job).filter_by(study_id=None)).all() == []


def test_each_of_two_nodes_exports_and_imports_with_no_worker(each_lab, tmp_path):
    each_lab.study()
    each_lab.enter("abc").complete()
    with Server(each_lab.settings, "--jobs=0") as one, Server(each_lab.settings, "--jobs=0") as two:
        asking = {"headers": bearer(each_lab), "timeout": 240}
        archive = requests.get(one.url + DOWNLOAD, **asking).content
        files = {"export": ("small.zip", archive)}
        reply = requests.post(two.url + "/import", {"slug": "copy"}, files=files, **asking)
        assert (reply.status_code, reply.json()) == (201, {"slug": "copy"})
        again = requests.get(two.url + "/studies/copy/export.zip", **asking).content
    first, second = (zipfile.ZipFile(io.BytesIO(each)) for each in (archive, again))
    assert first.read("responses.csv") == second.read("responses.csv")


def test_the_payment_list_is_for_editors(varied):
    address = "/studies/small/payments.csv"
    assert varied.researcher("vera", False, small="viewer").get(address).status_code == 403
    assert (
        RECRUITER_ID.format(1) in varied.researcher("ed", False, small="editor").get(address).text
    )
