import json
import shutil
from pathlib import Path

import pytest

from tests.support.lab import Lab
from tests.webapp.conftest import each_lab, postgresql, postgresql_server  # noqa: F401
from webapp.settings import Settings

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))


@pytest.fixture(params=RELEASES, ids=lambda file: file.stem)
def release(request, tmp_path):
    """A folder with what `make.py` stored at one release."""
    shutil.unpack_archive(request.param, tmp_path / "release")
    return tmp_path / "release"


@pytest.fixture
def facts(release):
    return json.loads((release / "facts.json").read_text())


@pytest.fixture
def upgraded(release):
    """Today's dotlab on that release's database."""
    with Lab(Settings(release / "data")) as lab:
        yield lab
