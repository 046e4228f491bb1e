"""Throwaway PostgreSQL databases, on the server that DOTLAB_TEST_POSTGRESQL names."""

import os
import secrets

import psycopg
import pytest
from sqlalchemy import make_url


def fresh_postgresql(request):
    server = os.environ.get("DOTLAB_TEST_POSTGRESQL")
    if not server:
        pytest.skip("set DOTLAB_TEST_POSTGRESQL to a PostgreSQL URL to test on it too")
    name = f"dotlab_test_{secrets.token_hex(6)}"

    def run(statement):
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(statement)

    run(f"CREATE DATABASE {name}")
    request.addfinalizer(lambda: run(f"DROP DATABASE {name} WITH (FORCE)"))
    return make_url(server).set(database=name).render_as_string(hide_password=False)
