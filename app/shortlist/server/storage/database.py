"""Opening the database, on SQLite or PostgreSQL, and the two ways to use it."""

import math
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import URL, Connection, Table, create_engine, event, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from shortlist.server.storage.addresses import libpq_url
from shortlist.server.storage.failures import StorageError
from shortlist.server.storage.files import DatabaseFiles, configure
from shortlist.server.storage.scratch import delete_abandoned
from shortlist.server.storage.tables import facts

MIGRATION_LOCK = 0x5107_7115
PING_AFTER_SECONDS = 0.05


class NewerDatabase(StorageError):
    """The database was last migrated by a later release."""


class Database:
    """A migrated database: the SQLite file in `folder`, unless `url` names a PostgreSQL one."""

    def __init__(self, folder: Path, url: str | None = None, *, pool_size: int = 20) -> None:
        self.folder = folder
        self.postgres_url = url
        self.libpq_url = libpq_url(url) if url else ""
        """For the connections to PostgreSQL that SQLAlchemy does not make."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._files = None if url else DatabaseFiles(folder)
        file = str(self._files.path) if self._files else None
        self.engine = create_engine(
            URL.create("sqlite" if file else "postgresql+psycopg", database=file),
            connect_args=conninfo_to_dict(self.libpq_url),
            isolation_level="AUTOCOMMIT",  # Reads need no transaction, and write() opens its own.
            pool_size=pool_size,
            max_overflow=0,  # Under load, these would be opened and closed again and again.
            pool_use_lifo=True,  # So the calls of a batch take the same connection in turn.
            hide_parameters=True,  # They may be résumés, which must not reach a log.
        )
        if self._files:
            event.listen(self.engine, "connect", configure)
        else:
            event.listen(self.engine, "checkin", _note_return)
            event.listen(self.engine, "checkout", _ping_if_idle)
        try:
            self._migrate()
            self.name = self.fact("name", lambda: secrets.token_hex(4))
        except BaseException:
            self.close()
            raise

    def read(self) -> Connection:
        """A connection for a `with` block, in which each statement sees the latest commit.

        Never ask for a second while holding one: in an empty pool, all would wait for ever.
        """
        if self._files:
            self._files.check()
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, on disk by the time that the block ends."""
        with ExitStack() as stack:
            if self._files:
                stack.enter_context(self._files.sole_writer())
            connection = stack.enter_context(self.read())
            if self._files:
                raw = connection.connection.cursor()
                raw.execute("PRAGMA query_only = OFF")
                stack.callback(raw.execute, "PRAGMA query_only = ON")
            # IMMEDIATE waits for the write lock; upgrading a read lock would fail instead.
            connection.exec_driver_sql("BEGIN" if self.postgres_url else "BEGIN IMMEDIATE")
            try:
                yield connection
            except BaseException:
                connection.rollback()
                raise
            connection.commit()
        if self._files:
            self._files.check()

    def check(self) -> None:
        """Raise one of `failures.UNAVAILABLE` unless the database can be read."""
        with self.read() as connection:
            connection.execute(select(facts.c.name).limit(1)).all()

    def erase_deleted(self) -> None:
        """SQLite's log keeps what has been deleted, and so does a copy that a backup left."""
        delete_abandoned(self.folder)
        if self._files:
            self._files.empty_log()

    def fact(self, name: str, first_value: Callable[[], str]) -> str:
        """A value that the first process to ask makes up, and all then share."""
        lookup = select(facts.c.value).where(facts.c.name == name)
        with self.write() as connection:
            row = {"name": name, "value": first_value()}
            connection.execute(upsert(connection, facts).on_conflict_do_nothing(), row)
            return str(connection.scalar(lookup))

    def close(self) -> None:
        self.engine.dispose()
        if self._files:
            self._files.close()

    def _migrate(self) -> None:
        config = _migrations()
        with self.write() as connection:
            if self.postgres_url:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            check_revision(MigrationContext.configure(connection).get_current_revision())
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _note_return(_connection: object, entry: ConnectionPoolEntry) -> None:
    entry.info["returned"] = time.monotonic()


def _ping_if_idle(connection: psycopg.Connection, entry: ConnectionPoolEntry, _: object) -> None:
    """A restart of PostgreSQL ends every pooled connection, and takes longer than this wait."""
    if time.monotonic() > entry.info.get("returned", math.inf) + PING_AFTER_SECONDS:
        try:
            connection.execute("")
        except psycopg.OperationalError as error:
            raise DisconnectionError from error


def check_revision(revision: str | None) -> None:
    """Refuse a database that has had a migration which this release lacks."""
    scripts = ScriptDirectory.from_config(_migrations()).walk_revisions()
    if revision and revision not in {script.revision for script in scripts}:
        raise NewerDatabase(
            f"The database (format {revision}) is from a newer release. Upgrade Shortlist."
        )


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can take ON CONFLICT, in the connection's dialect."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def _migrations() -> Config:
    config = Config()
    config.set_main_option("script_location", f"{__package__}:migrations")
    return config
