import subprocess
import sys
from contextlib import closing

import pytest
from alembic import op
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import create_engine, insert, inspect, select

from shortlist.server.storage.database import Database, NewerDatabase
from shortlist.server.storage.tables import facts, metadata


def test_the_migrations_make_the_tables_that_the_code_describes(database):
    def described(name, _kind, _parents):
        return not (name or "").startswith("job_index")

    with database.read() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": described})
        assert compare_metadata(context, metadata) == []


def test_a_failed_migration_leaves_nothing(tmp_path, database_url, monkeypatch):
    def fail(*_, **__):
        raise OSError("disk full")

    with monkeypatch.context() as patch:
        patch.setattr(op, "execute", fail)  # The last step, after every table has been made.
        with pytest.raises(OSError, match="disk full"):
            Database(tmp_path, database_url)

    engine = create_engine(database_url or f"sqlite:///{tmp_path}/shortlist.db")
    assert inspect(engine).get_table_names() == []
    engine.dispose()
    with closing(Database(tmp_path, database_url)) as database:
        assert database.name


def test_a_database_from_a_newer_release_is_refused(database):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(NewerDatabase, match="Upgrade Shortlist"):
        Database(database.folder, database.postgres_url)


def test_a_failed_write_leaves_nothing(database):
    def write():
        with database.write() as connection:
            connection.execute(insert(facts).values(name="half", value="done"))
            raise KeyError

    with pytest.raises(KeyError):
        write()
    with database.read() as connection:
        assert "half" not in connection.scalars(select(facts.c.name)).all()


def test_processes_that_start_at_once_share_one_database(tmp_path, database_url):
    script = """if True:
        import pathlib, sys
        from shortlist.server.storage.database import Database
        print("ready", flush=True)
        input()
        print(Database(pathlib.Path(sys.argv[1]), sys.argv[2]).name)
    """
    command = [sys.executable, "-c", script, tmp_path / "data", database_url or ""]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        for process in one, other:
            process.stdout.readline()
        for process in one, other:
            process.stdin.write(b"\n")
        names = {process.stdout.read() for process in (one, other)}
    assert (one.returncode, other.returncode) == (0, 0)
    assert len(names) == 1
