from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

REFERENCE_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
NO_DATA = "the reference data sets are not beside this clone"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that lacks a program")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # A user's clone has no reference data, and that is no fault.
    if report.skipped and item.config.getoption("no_skips") and NO_DATA not in report.longrepr[2]:
        report.outcome, report.longrepr = "failed", f"{report.longrepr[2]} (--no-skips)"
    return report


@pytest.fixture(scope="session")
def reference_data():
    """The folder with `people/` and `classic/`, which may not be redistributed."""
    if not REFERENCE_DATA.is_dir():
        pytest.skip(NO_DATA)
    return REFERENCE_DATA
