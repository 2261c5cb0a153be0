"""A real PostgreSQL on loopback, in a folder of its own."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest
import sqlalchemy as sa


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, programs, folder):
        self.programs, self.data, self.port = programs, folder / "data", free_port()
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--auth=trust", "--username=nlg", "--encoding=UTF8", "--no-sync")

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.data} -F"
        self._run("pg_ctl", "start", "--wait", "--log", self.data / "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self):
        base, name = f"postgresql+psycopg://nlg@127.0.0.1:{self.port}", f"d{uuid.uuid4().hex}"
        engine = sa.create_engine(
            f"{base}/postgres", isolation_level="AUTOCOMMIT", poolclass=sa.NullPool
        )
        with engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        return f"{base}/{name}"

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.data, *arguments]
        subprocess.run(command, check=True, user=self.user, cwd="/", stdout=subprocess.DEVNULL)


@pytest.fixture(scope="session")
def postgres():
    found = [
        *filter(None, [shutil.which("initdb")]),
        *Path("/usr/lib/postgresql").glob("*/bin/initdb"),
    ]
    if not found:
        assert not os.environ.get("NLG_PLUGIN_NEEDS_POSTGRES"), "initdb is not installed"
        pytest.skip("needs PostgreSQL's initdb")
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(found[0]).resolve().parent, Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The URL of an empty database."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/own.db"
    return request.getfixturevalue("postgres").new_database()
