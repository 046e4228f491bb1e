"""Fixtures for the web application: in this process, or as a real `dotlab serve`."""

import pytest

from tests.support.databases import fresh_postgresql
from tests.support.lab import Lab
from tests.support.servers import Server
from webapp.settings import Settings


@pytest.fixture
def lab(tmp_path):
    """An empty dotlab on SQLite."""
    with Lab(Settings(tmp_path / "data")) as lab:
        yield lab


@pytest.fixture(params=["sqlite", "postgresql"])
def each_lab(request, tmp_path):
    """An empty dotlab on each database in turn."""
    url = fresh_postgresql(request) if request.param == "postgresql" else None
    with Lab(Settings(tmp_path / "data", url)) as lab:
        yield lab


@pytest.fixture
def server(lab):
    """`dotlab serve` with its workers, on the database of `lab`."""
    with Server(lab.settings) as server:
        yield server
