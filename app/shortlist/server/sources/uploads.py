"""A file that the operator uploads in parts, kept in the database until it is imported."""

from pathlib import Path

from sqlalchemy import Connection, delete, func, select

from shortlist.server.catalogue.storing import put
from shortlist.server.storage.tables import upload_parts

PART_BYTES = 512 * 1024  # Well within what proxies allow by default.
MAX_BYTES = 500_000_000
MAX_PARTS = -(-MAX_BYTES // PART_BYTES)


def put_part(connection: Connection, source: int, part: int, content: bytes) -> None:
    row = {"source": source, "part": part, "content": content}
    put(connection, upload_parts, ["source", "part"], [row])


def size(connection: Connection, source: int) -> int:
    total = select(func.sum(func.length(upload_parts.c.content))).filter_by(source=source)
    return connection.scalar(total) or 0


def write_out(connection: Connection, source: int, path: Path) -> None:
    parts = select(upload_parts.c.part).filter_by(source=source).order_by(upload_parts.c.part)
    with path.open("wb") as file:
        for part in connection.scalars(parts).all():
            content = select(upload_parts.c.content).filter_by(source=source, part=part)
            file.write(connection.scalar(content) or b"")


def discard(connection: Connection, source: int) -> None:
    connection.execute(delete(upload_parts).filter_by(source=source))
