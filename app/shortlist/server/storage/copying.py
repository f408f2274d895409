"""Copying a SQLite database into an empty PostgreSQL one."""

from sqlalchemy import Connection, Table, delete, func, insert, select

from shortlist.server.storage.database import Database
from shortlist.server.storage.failures import StorageError
from shortlist.server.storage.tables import facts, metadata

ROWS_AT_ONCE = 500


class NotEmpty(StorageError):
    """The target already holds data."""


def copy_database(source: Database, target: Database) -> dict[str, int]:
    """Copy every table, or nothing, and say how many rows each had. `source` must be idle."""
    tables = metadata.sorted_tables
    with source.read() as reading, target.write() as writing:
        names = map(writing.dialect.identifier_preparer.format_table, tables)
        writing.exec_driver_sql(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
        for table in tables:
            if table is not facts and writing.execute(select(table).limit(1)).first():
                raise NotEmpty(f"The PostgreSQL database already holds data (in {table.name}).")
        # Opening a database makes up facts. Visitors' cookies are valid only under the old ones.
        writing.execute(delete(facts))
        return {table.name: _copy_table(table, reading, writing) for table in tables}


def _copy_table(table: Table, reading: Connection, writing: Connection) -> int:
    copied = 0
    with reading.execute(select(table)) as result:
        for rows in result.mappings().partitions(ROWS_AT_ONCE):
            writing.execute(insert(table), [dict(row) for row in rows])
            copied += len(rows)
    if (serial := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        writing.execute(select(func.setval(sequence, func.max(serial))))
    return copied
