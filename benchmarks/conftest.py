from tests.conftest import reference_data  # noqa: F401
