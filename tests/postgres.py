"""A throw-away PostgreSQL server. `python -m tests.postgres COMMAND...` runs a command with one."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
from sqlalchemy import make_url

VARIABLE = "SHORTLIST_TEST_POSTGRES"


@contextmanager
def server():
    """Run the system's PostgreSQL on loopback, and yield its URL."""
    programs = _programs()
    password = secrets.token_hex(16)
    # PostgreSQL refuses to run as root.
    owner = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="shortlist-postgres-") as name:
        folder = Path(name)
        log = folder / "log"
        (folder / "password").write_text(password)
        if owner:
            shutil.chown(folder, owner)
            shutil.chown(folder / "password", owner)

        def run(program, *arguments, check=True):
            command = [programs / program, "--pgdata", folder / "data", *arguments]
            done = subprocess.run(command, user=owner, cwd=folder, capture_output=True, text=True)
            if check and done.returncode:
                logged = log.read_text() if log.exists() else ""
                raise RuntimeError(f"{program} failed:\n{done.stderr}{logged}")

        run(
            "initdb",
            *("--username=shortlist", "--pwfile=password", "--auth=password"),
            *("--encoding=UTF8", "--no-locale", "--no-sync"),
        )
        port = _free_port()
        options = f"-h 127.0.0.1 -p {port} -k '' -c fsync=off -c max_connections=200"
        try:
            run("pg_ctl", "start", "--wait", "--log", log, "--options", options)
            yield f"postgresql://shortlist:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate", check=False)


@contextmanager
def fresh_database(server_url):
    """Create an empty database on the server, yield its URL, and drop it."""
    name = f"test_{secrets.token_hex(8)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    versions = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    if newest := max(versions, key=lambda path: float(path.parts[-3]), default=None):
        return newest.parent
    raise RuntimeError("PostgreSQL is not installed. On Debian: apt-get install postgresql")


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def main(command):
    if not command:
        return __doc__
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    with server() as url:
        return subprocess.call(command, env={**os.environ, VARIABLE: url})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
