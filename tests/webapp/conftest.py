"""Fixtures for the web application: in this process, or as a real `dotlab serve`."""

import os

import pytest

from tests.support.databases import Cluster, empty_database
from tests.support.lab import Lab
from tests.support.servers import Server
from webapp.settings import Settings


@pytest.fixture
def lab(tmp_path):
    """An empty dotlab on SQLite."""
    with Lab(Settings(tmp_path / "data")) as lab:
        yield lab


@pytest.fixture(scope="session")
def postgresql_server():
    """The URL of a server on which the tests may create databases."""
    if url := os.environ.get("DOTLAB_TEST_POSTGRESQL"):
        yield url
    else:
        with Cluster() as cluster:
            yield cluster.url


@pytest.fixture
def postgresql(postgresql_server):
    """The URL of an empty database."""
    with empty_database(postgresql_server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def each_lab(request, tmp_path):
    """An empty dotlab on each database in turn."""
    url = request.getfixturevalue("postgresql") if request.param == "postgresql" else None
    with Lab(Settings(tmp_path / "data", url)) as lab:
        yield lab


@pytest.fixture
def server(lab):
    """`dotlab serve` with its workers, on the database of `lab`."""
    with Server(lab.settings) as server:
        yield server


@pytest.fixture
def web(lab):
    """`dotlab serve` without workers, for tests that need no scores."""
    with Server(lab.settings, "--jobs", "0", "--web", "1") as server:
        yield server
