import pytest

from tests.support.exports import exported, fill_varied_study
from tests.support.lab import Lab
from webapp.settings import Settings


@pytest.fixture(scope="package")
def varied(tmp_path_factory):
    """A lab with the varied study. Tests only read it."""
    with Lab(Settings(tmp_path_factory.mktemp("varied"))) as lab:
        fill_varied_study(lab)
        yield lab


@pytest.fixture(scope="package")
def folder(varied, tmp_path_factory):
    """Its export with the default options."""
    return exported(varied, tmp_path_factory.mktemp("export"))
