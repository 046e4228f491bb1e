"""Throwaway PostgreSQL servers on loopback, and databases on them."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url

from tests.support.servers import free_port


class Cluster:
    def __enter__(self):
        debian = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
        self.pg_ctl = shutil.which("pg_ctl", path=os.pathsep.join([*debian, os.environ["PATH"]]))
        if self.pg_ctl is None:
            pytest.skip("PostgreSQL is not installed")
        self.folder, port = tempfile.mkdtemp(), free_port()
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.options = f"-p {port} -c listen_addresses=127.0.0.1 -k {self.folder}"
        self.url = f"postgresql://dotlab@127.0.0.1:{port}/postgres"
        self.control("initdb", "-o", "-A trust -E UTF8 -U dotlab --no-sync")
        self.start()
        return self

    def start(self):
        self.control("start", "-o", self.options, "-l", f"{self.folder}/log")

    def crash(self):
        self.control("stop", "-m", "immediate")

    def control(self, *arguments):
        command = [self.pg_ctl, "-s", "-D", f"{self.folder}/data", *arguments]
        subprocess.run(command, check=True, user=self.user, cwd=self.folder)

    def __exit__(self, *error):
        self.crash()
        shutil.rmtree(self.folder)


@contextmanager
def empty_database(server_url):
    name = f"dotlab_test_{secrets.token_hex(6)}"

    def run(statement):
        with psycopg.connect(server_url, autocommit=True) as connection:
            connection.execute(statement)

    run(f"CREATE DATABASE {name}")
    yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    run(f"DROP DATABASE {name} WITH (FORCE)")
