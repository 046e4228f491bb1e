"""dotlab as users install it: into a clean environment, and started somewhere else."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.support.servers import Server
from webapp.settings import Settings

ROOT = Path(__file__).resolve().parents[1]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    yield folder / "bin"
    shutil.rmtree(folder)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_dotlab_serves_the_demo(environment, source, tmp_path):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        (wanted,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        wanted = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git clone")
    run(environment / "pip", "uninstall", "--yes", "dotlab")
    run(environment / "pip", "install", "--no-compile", wanted)
    assert not list(environment.parent.glob("lib/*/site-packages/templates"))

    (tmp_path / "dots.csv").write_text("x,y\n0,0\n1,0\n0,1\n9,9\n9,8\n8,9\n")
    grouped = run(environment / "dotlab", "group", "dots.csv", "--model", "cohesion", cwd=tmp_path)
    assert [line[-1] for line in grouped.split()[1:]] == list("111222")
    with Server(
        Settings(tmp_path / "data"),
        "--demo",
        "--jobs",
        "0",
        program=[environment / "dotlab"],
        cwd=tmp_path,
    ) as server:
        page = requests.get(f"{server.url}/s/demo").text
        assets = re.findall(r'(?:src|href)="(/static/[^"]+)', page)
        assert len(assets) >= 3
        assert all(requests.get(server.url + asset).ok for asset in assets)
        entry = requests.post(
            f"{server.url}/api/studies/demo/participants", json={"consent": True}
        ).json()
        headers = {"Authorization": f"Bearer {entry['token']}"}
        saved = requests.put(
            f"{server.url}/api/participant/trials/0", json={"groups": [[0, 1]]}, headers=headers
        )
        assert (entry["trial_count"], saved.status_code) == (64, 201)
        assert (
            "Create the account"
            in requests.get(re.search(r"http\S+/setup/\S+", server.log)[0]).text
        )
    run(environment / "dotlab", "export", "demo", "--data", "data", "--out", "export", cwd=tmp_path)
    assert "p0001" in (tmp_path / "export" / "responses.csv").read_text()
