"""A visitor's record: their résumé, their key's version, and whether they have been deleted."""

import hashlib
from dataclasses import dataclass, replace

from sqlalchemy import Connection, bindparam, delete, func, select, update

from shortlist.server.matching.sample import SAMPLE_RESUME
from shortlist.server.storage.announcements import retract
from shortlist.server.storage.database import Database, upsert
from shortlist.server.storage.tables import ranking_requests, rankings, scores, visitors
from shortlist.server.visitors import searches
from shortlist.server.visitors.tokens import Identity, is_later

_LOOKUP = select(*visitors.c["resume_key", "key_version", "retired"]).where(
    visitors.c.id == bindparam("id")
)


def _resume_key(owner: str, resume: str) -> str:
    return hashlib.sha256(f"{owner}:{resume}".encode()).hexdigest()[:32]


# Everyone without a résumé shares these scores. Other keys include their visitor's id, so that
# nobody can learn from a ready score that someone else has the same résumé.
SAMPLE_KEY = _resume_key("", SAMPLE_RESUME)


@dataclass(frozen=True)
class Visitor:
    id: str
    resume_key: str = SAMPLE_KEY
    key_version: str = ""

    @property
    def has_resume(self) -> bool:
        return self.resume_key != SAMPLE_KEY


class Retired(Exception):
    """The visitor has deleted their data."""


class KeyReplaced(Exception):
    """The visitor has another recovery key now."""


class ResumeChanged(Exception):
    """The saved résumé is not the one that a save meant to replace."""


def find(connection: Connection, visitor_id: str) -> Visitor | None:
    """The visitor, unless they are retired."""
    row = connection.execute(_LOOKUP, {"id": visitor_id}).first()
    if row is None:
        return Visitor(visitor_id)
    if row.retired:
        return None
    return Visitor(visitor_id, row.resume_key or SAMPLE_KEY, row.key_version or "")


def lock(connection: Connection, visitor_id: str) -> Visitor | None:
    """As `find`, and no other transaction writes for this visitor until this one ends."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtext(visitor_id))))
    return find(connection, visitor_id)


def recover(database: Database, key: Identity) -> Visitor:
    """The visitor whose key this is. The first use of a new key ends their earlier ones."""
    with database.read() as connection:
        visitor = find(connection, key.id)
    if visitor and is_later(key.version, visitor.key_version):
        with database.write() as connection:
            visitor = lock(connection, key.id)
            if visitor and is_later(key.version, visitor.key_version):
                _store(connection, key.id, key_version=key.version, retired=False)
                visitor = replace(visitor, key_version=key.version)
    if visitor is None:
        raise Retired
    if visitor.key_version != key.version:
        raise KeyReplaced
    return visitor


def resume(connection: Connection, resume_key: str) -> str | None:
    if resume_key == SAMPLE_KEY:
        return SAMPLE_RESUME
    text: str | None = connection.scalar(select(visitors.c.resume).filter_by(resume_key=resume_key))
    return text


def save_resume(database: Database, visitor_id: str, text: str, replaces: str = "") -> Visitor:
    """Keep `text`, or go back to the sample if it is empty. The old résumé's scores go.

    `replaces`, if given, must be the old résumé's key.
    """
    key = _resume_key(visitor_id, text) if text else None
    with database.write() as connection:
        visitor = lock(connection, visitor_id)
        if visitor is None:
            raise Retired
        saved = replace(visitor, resume_key=key or SAMPLE_KEY)
        if saved != visitor:
            if replaces and replaces != visitor.resume_key:
                raise ResumeChanged
            _replace(connection, visitor, resume=text or None, resume_key=key, retired=False)
            searches.note_visit(connection, visitor_id)
    if visitor.has_resume:
        database.erase_deleted()
    return saved


def retire(connection: Connection, visitor: Visitor) -> None:
    """Delete all of the record but the id, which stays so that late reports and old keys fail."""
    _replace(connection, visitor, resume=None, resume_key=None, retired=True)
    asked = (scores.c.state == "pending") & (scores.c.asker == visitor.id)
    connection.execute(update(scores).where(asked).values(asker=None))


def _store(connection: Connection, visitor_id: str, **values: object) -> None:
    row = upsert(connection, visitors).values(id=visitor_id, **values)
    connection.execute(row.on_conflict_do_update(index_elements=["id"], set_=values))


def _replace(connection: Connection, visitor: Visitor, **values: object) -> None:
    _store(connection, visitor.id, **values)
    for table in (ranking_requests, rankings):
        connection.execute(delete(table).filter_by(visitor=visitor.id))
    if visitor.has_resume:
        connection.execute(delete(scores).where(scores.c.resume_key == visitor.resume_key))
        retract(connection, visitor.resume_key)
