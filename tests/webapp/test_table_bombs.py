"""A small upload that stands for millions of dots is refused quickly, and in little memory."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.bombs import write_bombs, zipped

MEMORY_CAP = 1 << 30
# CPU time, with room for a busy machine. Reading any of these files whole takes far longer.
MOST_SECONDS = {"designer": 2, "import": 4}
# The cap would stay with a process for good, so each server is one of its own.
SERVER = f"""
import json, os, resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP}, {MEMORY_CAP}))
from tests.support.lab import Lab
from webapp.settings import Settings

lab = Lab(Settings(Path(sys.argv[1])))
lab.study(state="draft")
for address, fields in json.load(sys.stdin):
    before = sum(os.times()[:4])
    reply = lab.admin.post(address, data={{k: open(path, "rb") for k, path in fields.items()}})
    print(json.dumps([reply.status_code, reply.text, sum(os.times()[:4]) - before]))
"""


@pytest.fixture(scope="module")
def bombs(tmp_path_factory):
    return write_bombs(tmp_path_factory.mktemp("bombs"))


def assert_refused(folder, requests, causes, most_seconds):
    printed = subprocess.check_output(
        [sys.executable, "-c", SERVER, folder / "data"],
        input=json.dumps(requests, default=str),
        text=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"},
    )
    for line, cause in zip(printed.splitlines(), causes, strict=True):
        status, text, seconds = json.loads(line)
        assert (status, cause in text) == (422, True), text
        assert seconds < most_seconds, cause


def test_in_the_designer(bombs, tmp_path):
    requests = [("/studies/small/design/upload", {"files": path}) for path in bombs]
    assert_refused(tmp_path, requests, bombs.values(), MOST_SECONDS["designer"])


def test_in_an_import(bombs, tmp_path):
    (responses := tmp_path / "responses.csv").write_text("participant,stimulus,count\n")
    requests = [("/import", {"stimuli": path, "responses": responses}) for path in bombs]
    causes = list(bombs.values())
    by_name = {path.name: path.read_bytes() for path in bombs}
    listed = [{"name": "stimuli", "path": "many.parquet"}]
    descriptor = json.dumps({"resources": listed, "dotlab": {"version": "0.1.0"}})
    archives = {
        "unpacks to over 250 times": {"stimuli.csv": by_name["many.csv"]},
        "more than 5,000,000 rows": {
            "datapackage.json": descriptor,
            "many.parquet": by_name["many.parquet"],
        },
    }
    for number, (cause, members) in enumerate(archives.items()):
        (path := tmp_path / f"{number}.zip").write_bytes(zipped(**members, **{"responses.csv": ""}))
        requests.append(("/import", {"export": path}))
        causes.append(cause)
    assert_refused(tmp_path, requests, causes, MOST_SECONDS["import"])
