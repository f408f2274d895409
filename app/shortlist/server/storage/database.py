"""Opening the database, on SQLite or PostgreSQL, and the two ways to use it."""

import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy import URL, Connection, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite

from shortlist.server.storage.tables import facts

MIGRATION_LOCK = 0x5107_7115


class NewerDatabase(RuntimeError):
    """The database was last migrated by a later release."""


class Database:
    """A migrated database: the SQLite file in `folder`, unless `url` names a PostgreSQL one."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.folder = folder
        self.postgres_url = url
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if url:
            address = make_url(url).set(drivername="postgresql+psycopg")
        else:
            file = folder / "shortlist.db"
            file.touch(mode=0o600)
            address = URL.create("sqlite", database=str(file))
        # Reads need no transaction, and write() opens its own.
        self.engine = create_engine(
            address, isolation_level="AUTOCOMMIT", pool_size=10, max_overflow=10
        )
        try:
            if not url:
                event.listen(self.engine, "connect", _prepare_sqlite)
                # The file remembers its mode. Of two that set it at once, one would fail, not wait.
                with FileLock(folder / "start.lock", mode=0o600), self.read() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL").close()
            self._migrate()
            self.name = self.fact("name", lambda: secrets.token_hex(4))
        except BaseException:
            self.close()
            raise

    @property
    def libpq_url(self) -> str:
        """PostgreSQL's address, for connections that SQLAlchemy does not make."""
        return self.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)

    def read(self) -> Connection:
        """A connection for a `with` block, in which each statement sees the latest commit."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, on disk by the time that the block ends."""
        with self.engine.connect() as connection:
            # IMMEDIATE waits for the write lock; upgrading a read lock would fail instead.
            connection.exec_driver_sql("BEGIN" if self.postgres_url else "BEGIN IMMEDIATE")
            try:
                yield connection
            except BaseException:
                connection.rollback()
                raise
            connection.commit()

    def fact(self, name: str, first_value: Callable[[], str]) -> str:
        """A value that the first process to ask makes up, and all then share."""
        lookup = select(facts.c.value).where(facts.c.name == name)
        with self.write() as connection:
            row = {"name": name, "value": first_value()}
            connection.execute(upsert(connection, facts).on_conflict_do_nothing(), row)
            return str(connection.scalar(lookup))

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", f"{__package__}:migrations")
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        with self.write() as connection:
            if self.postgres_url:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            current = MigrationContext.configure(connection).get_current_revision()
            if current and current not in known:
                raise NewerDatabase(
                    f"The database (format {current}) is from a newer release. Upgrade Shortlist."
                )
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can take ON CONFLICT, in the connection's dialect."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.executescript(
        """
        PRAGMA busy_timeout = 15000;
        PRAGMA synchronous = FULL;
        PRAGMA foreign_keys = ON;
        PRAGMA secure_delete = ON;
        """
    )
